-- Equilibrium and modes keep their digits at any size.
require "orrery.busted"
local between = require("spec.support.random").between
local expect = require "spec.support.expect"
local models = require "spec.support.models"
local o = require "orrery"

local SCALES = { 1e-9, 1e-6, 1e-3, 1e3, 1e6 }

local function analysed(model, names)
  local sim <close> = model:start { outputs = {} }
  local found = {}
  assert.equal(
    "",
    expect.warnings(function()
      sim:equilibrium()
      for i, name in ipairs(names) do
        found[i] = sim:get(name)
      end
      found.w = {}
      for i, mode in ipairs(sim:modes()) do
        found.w[i] = 2 * math.pi * mode.frequency
      end
    end)
  )
  return found
end

--- A cart carries a double pendulum, whose foot is tied to the ground by a spring and repelled by a wall. All its
--- lengths, and so all its accelerations, are `length` times those of the first, and all its masses `mass` times.
local function crane(seed, length, mass)
  math.randomseed(seed)
  local function point() return { between(-0.5, 0.5) * length, between(-1, -0.5) * length, 0 } end
  local m, force = o.Model(), mass * length
  m.world = o.World { g = between(5, 15) * length }
  m.slide = o.Prismatic { n = { 1, 0.2, 0 }, c = between(50, 90) * mass, d = mass }
  m.slide.f = ("%.17g / (%.17g - slide.s) ** 2"):format(between(1, 4) * force * length ^ 2, length)
  local moment = 0.01 * mass * length ^ 2
  local above = m.slide
  m:chain(m.world, m.slide)
  for i = 1, 2 do
    m["hinge" .. i] = o.Revolute { tau = between(-1, 1) * force * length }
    m["link" .. i] = o.BodyShape { m = mass, r = point(), r_cm = point(), I_11 = moment, I_22 = moment, I_33 = moment }
    m:chain(above, m["hinge" .. i], m["link" .. i])
    above = m["link" .. i]
  end
  m.spring, m.post = o.Spring { c = between(2, 9) * mass, s_unstretched = length }, o.Fixed { r = { 2 * length, 0, 0 } }
  m:chain(above, m.spring)
  m:connect(m.spring.frame_b, m.post.frame_b)
  return m
end

describe("a random model", function()
  it("rests at the same angles and has the same modes, when its lengths or masses are scaled", function()
    local names = { "slide.s", "hinge1.phi", "hinge2.phi" }
    for seed = 1, 8 do
      local plain = analysed(crane(seed, 1, 1), names)
      for _, scale in ipairs(SCALES) do
        for _, factors in ipairs { { scale, 1 }, { 1, scale }, { scale, scale ^ 3 } } do
          local scaled = analysed(crane(seed, table.unpack(factors)), names)
          assert.close({ plain[1], plain[2], plain[3] }, { scaled[1] / factors[1], scaled[2], scaled[3] }, 1e-9)
          assert.close(plain.w, scaled.w, 1e-7)
        end
      end
    end
  end)

  it("deflects in proportion to its loads, if its springs are linear", function()
    for seed = 1, 8 do
      for _, scale in ipairs(SCALES) do
        math.randomseed(seed)
        local m, names, expected = o.Model(), {}, {}
        local below = m.world
        for i = 1, 4 do
          local c, f = 10 ^ between(0, 9), between(-1, 1) * scale
          m["slide" .. i] = o.Prismatic { n = { 1, 0, i }, c = c, f = f }
          m["block" .. i] = o.BodyShape { m = 10 ^ between(0, 3) }
          m:chain(below, m["slide" .. i], m["block" .. i])
          below, names[i], expected[i] = m["block" .. i], "slide" .. i .. ".s", f / c
        end
        for i, deflection in ipairs(analysed(m, names)) do
          assert.close(1, deflection / expected[i], 1e-9)
        end
      end
    end
  end)
end)

describe("an electrostatic plate", function()
  it("closes a fifth of any gap, and is half as stiff there, beside a pendulum of a metre", function()
    for _, gap in ipairs { 2e-11, 2e-8, 2e-5, 2, 2e6 } do
      local m = models.pendulum { tau = models.G / 2 }
      m.slide = o.Prismatic { n = { 1, 0, 0 }, c = 200 }
      m.slide.f = ("%.17g / (%.17g - slide.s) ** 2"):format(25.6 * gap ^ 3, gap)
      m.plate = o.Body {}
      m:chain(m.world, m.slide, m.plate)
      local found = analysed(m, { "slide.s", "hinge.phi" })
      assert.close({ 0.2, math.pi / 6, 10 }, { found[1] / gap, found[2], found.w[2] }, 1e-7)
    end
  end)
end)

describe("a mass on a stiff stop", function()
  for name, law in pairs {
    expression = function(c) return ("IMPACT(slide.s, slide.v, 0, %g, 1, 0, 1e-4)"):format(c) end,
    ["Lua function"] = function(c)
      return function(_, s) return math.max(0, -c * s:get "slide.s") end
    end,
  } do
    it("has the stop's whole stiffness however little it is pressed in, as a " .. name, function()
      for _, c in ipairs { 1e3, 1e6, 1e9, 1e12 } do
        local m = o.Model()
        m.slide, m.block = o.Prismatic { n = { 0, 1, 0 }, f = law(c), s_start = 0.01 }, o.Body {}
        m:chain(m.world, m.slide, m.block)
        local found = analysed(m, { "slide.s" })
        assert.close({ 1, 1 }, { -found[1] * c / models.G, found.w[1] / math.sqrt(c) }, 1e-7)
      end
    end)
  end
end)

describe("a linear model", function()
  it("feels an input of a newton beside loads of 1e12", function()
    local m = models.slider { c = 1e12, f = 1e12 }
    local sim <close> = m:start()
    sim:equilibrium()
    assert.close(1, sim:linearize({ inputs = "slide.f" }).B[2][1], 1e-9)
  end)
end)
