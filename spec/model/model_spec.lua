require "orrery.busted"
local expect = require "spec.support.expect"
local models = require "spec.support.models"
local o = require "orrery"

describe("a component", function()
  for fault, case in pairs {
    ["a misspelt key"] = { function() o.Body { r_cn = { 0, 0, 0 } } end, "r_cn", 'did you mean "r_cm"' },
    ["a key in the wrong case"] = { function() o.Body { i_11 = 1 } end, '"I_11"' },
    ["a negative mass"] = { function() o.Body { m = -1 } end, "m ", "-1" },
    ["an inertia that no body has"] = { function() o.Body { I_11 = 1, I_22 = 1, I_33 = 3 } end, "inertia" },
    ["a zero axis"] = { function() o.Revolute { n = { 0, 0, 0 } } end, "n " },
    ["a short vector"] = { function() o.Fixed { r = { 1, 2 } } end, "r ", "3" },
    ["a NaN"] = { function() o.Spring { c = 0 / 0 } end, "c ", "NaN" },
    ["text for a number"] = { function() o.Spring { c = "5" } end, "c " },
    ["a broken expression"] = { function() o.Revolute { tau = "2 +* 3" } end, "tau", "column 4" },
    ["a hole wider than its box"] = { function() o.BodyBox { width = 1, inner_width = 2 } end, "inner_width" },
    ["a misspelt kind"] = { function() o.Revolut {} end, 'did you mean "Revolute"' },
  } do
    it(
      "with " .. fault .. " is refused at once, at its line",
      function() expect.error(case[1], "model_spec.lua:", table.unpack(case, 2)) end
    )
  end

  it("reads and takes parameters, and the defaults derived from them follow", function()
    local m = o.Model()
    m.link = o.BodyShape { r = { 2, 0, 0 } }
    m.link.r = { 0, 6, 0 }
    assert.same({ 0, 3, 0 }, m.link.r_cm)
    expect.error(function() m.link.m = -2 end, "link")
    expect.error(function() return m.link.mas end, "link", "mas")
    assert.equal(1, m.link.m)
  end)
end)

describe("a model", function()
  it("runs with no components", function() assert.equal(501, #o.Model():simulate { end_time = 1 }) end)

  it("refuses a name that is taken, reserved or no identifier", function()
    local m = models.pendulum()
    for _, name in ipairs { "bob", "time", "connect", "a b", "end" } do
      expect.error(function() m[name] = o.Body {} end, name)
    end
    expect.error(function() m.twin = m.bob end, "twin", "bob")
    expect.error(function() return m.hing end, 'did you mean "hinge"')
  end)

  it("refuses to connect what does not fit", function()
    local m = models.pendulum()
    expect.error(function() m:connect(m.hinge, m.bob.frame_a) end, "hinge", "frame_a")
    expect.error(function() m:connect(m.hinge.phi, m.bob.frame_a) end, "bob.frame_a")
    expect.error(function() m:chain(m.bob, m.rod) end, "bob", "frame_b")
    expect.error(function() m.connect(m.rod.frame_a, m.bob.frame_a) end, "colon")
    m:connect(m.bob.frame_a, o.Body({}).frame_a)
    expect.error(function() m:start() end, "Body")
  end)

  it("starts simulations that know nothing of each other, or of later changes", function()
    local m = models.oscillator()
    local first <close>, second = m:start(), m:start()
    second:set("slide.c", 9)
    m.slide.c = 1
    assert.close(math.cos(2), first:simulate({ end_time = 1 }):last "slide.s", 1e-7)
    assert.close(math.cos(3), second:simulate({ end_time = 1 }):last "slide.s", 1e-7)
    assert.close(math.cos(1), m:simulate({ end_time = 1 }):last "slide.s", 1e-7)
  end)
end)

describe("a sub-assembly", function()
  local function sprung(c)
    local sub = o.Model()
    sub.frame_a = o.Frame {}
    sub.slide = o.Prismatic { n = { 1, 0, 0 }, s_start = 1, f = "-ARYVAL(102, 1) * slide.s" }
    sub.block = o.Body {}
    sub:ARRAY(102, { TYPE = "IC", NUMBERS = { c } })
    sub:chain(sub.frame_a, sub.slide, sub.block)
    return sub
  end

  it("has names and ids of its own, which the simulation reaches by path", function()
    local m = o.Model()
    m.front, m.rear = sprung(4), sprung(1)
    m:connect(m.world.frame_b, m.front.frame_a, m.rear.frame_a)
    local sim <close> = m:start { outputs = { "*.slide.s" } }
    sim:ARRAY("rear.102", { NUMBERS = { 9 } })
    local r = sim:simulate { end_time = 1 }
    assert.close({ math.cos(2), math.cos(3) }, { r:last "front.slide.s", r:last "rear.slide.s" }, 1e-7)
  end)

  it("cannot hold the model that holds it", function()
    local outer, inner = o.Model(), o.Model()
    outer.inner, inner.outer = inner, outer
    expect.error(function() outer:start() end, "itself")
  end)
end)
