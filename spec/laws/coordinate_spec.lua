require "orrery.busted"
local expect = require "spec.support.expect"
local models = require "spec.support.models"
local o = require "orrery"

local G = models.G

--- Each method, and how near it comes.
local METHODS = {
  { 1e-6, method = "auto" },
  { 1e-6, method = "rk" },
  { 1e-6, method = "radau" },
  { 1e-5, method = "bdf" },
  { 2e-3, method = "rk4", step = 1e-4 },
  { 2e-3, method = "euler", step = 1e-4 },
  { 2e-3, method = "implicit_euler", step = 1e-4 },
}

--- A unit mass on `slide`, with the component `law` on it.
local function slider(slide, kind, law)
  local m = models.slider(slide)
  law.on = m.slide.s
  m.law = o[kind](law)
  return m
end

local function after(m, end_time, options)
  local sim = m:start(options and { method = options.method, step = options.step })
  sim:simulate { end_time = end_time, num_step = 1 }
  return sim
end

for _, options in ipairs(METHODS) do
  local near = options[1]
  describe("under " .. options.method, function()
    it("a Coulomb oscillator loses 2 L / c in each half swing, and stays where it stops", function()
      local sim <close> = after(slider({ c = 100, s_start = 1 }, "Friction", { limit = 7 }), 3, options)
      assert.close(-0.02, sim:get "slide.s", 10 * near)
      assert.same({ 0, 1 }, { sim:get "slide.v", sim:get "law.stuck" })
      assert.close(-100 * sim:get "slide.s", sim:get "law.f", 1e-12)
    end)

    it("a mass thrown at a spring that yields leaves its energy as permanent set", function()
      local sim <close> = after(slider({ v_start = 2 }, "Bilinear", { c = 100, yield = 5 }), 1, options)
      assert.close((2 - 0.125) / 5, sim:get "slide.s" - sim:get "law.f" / 100, near)
    end)

    it("a ball on a rigid stop bounces by its restitution, and then rests on it", function()
      local m = slider({ s_start = 1, f = -2 }, "Stop", { min = 0, restitution = 0.5 })
      local sim <close> = after(m, 1.5, options)
      assert.close({ 0.25, 0 }, { sim:get "slide.s", sim:get "slide.v" }, near)
      sim:simulate { end_time = 4, num_step = 1 }
      assert.close({ 0, -2 }, { sim:get "slide.s", sim:get "law.f" }, near ^ 2)
    end)

    it("a rack gives a mass the inertia of its pinion", function()
      local m = models.slider { f = 3 }
      m.axle, m.pinion = o.Revolute {}, o.Body { I_11 = 0.02, I_22 = 0.02, I_33 = 0.02 }
      m:chain(m.world, m.axle, m.pinion)
      m.rack = o.Coupler { on = { m.slide.s, m.axle.phi }, ratios = { 1, -0.1 } }
      local sim <close> = after(m, 1, options)
      assert.close({ 0.5, 5, 2 }, { sim:get "slide.s", sim:get "axle.phi", sim:get "rack.f" }, near)
    end)
  end)
end

describe("friction", function()
  it("holds up to its breakaway load, and then slides against less", function()
    local sim <close> = after(slider({ f = "TIME" }, "Friction", { limit = 2, breakaway = 1.5 }), 2.999)
    assert.equal(0, sim:get "slide.s")
    sim:simulate { end_time = 4, num_step = 1 }
    assert.close(1.5, sim:get "slide.v", 1e-9)
  end)

  it("holds on a slope up to tan = mu, with the load that the joint carries", function()
    for _, case in ipairs { { 0.499, 0 }, { 0.6, 0.1 * G / math.sqrt(1.36) } } do
      local m = slider({}, "Friction", { mu = 0.5 })
      m.world.g, m.world.n = G, { case[1], -0.6, 0.8 }
      local sim <close> = after(m, 1)
      assert.close(case[2], sim:get "slide.v", 1e-9)
    end
  end)

  it("is shared in proportion to the limits, and shows in a drive's effort", function()
    local m = slider({ f = 2 }, "Friction", { limit = 1 })
    m.other = o.Friction { on = m.slide.s, limit = 3 }
    local sim <close> = after(m, 1)
    assert.close({ 0.5, 1.5 }, { sim:get "law.f", sim:get "other.f" }, 1e-12)
    local driven <close> = after(slider({ velocity = -2 }, "Friction", { limit = 3 }), 1)
    assert.close(-3, driven:get "slide.effort", 1e-12)
  end)

  it("lets go when its limit is set lower, and holds again after a restore", function()
    local sim <close> = after(slider({ f = 2 }, "Friction", { limit = 3 }), 1)
    local saved = sim:snapshot()
    sim:set("law.limit", 0.5)
    sim:simulate { end_time = 2, num_step = 1 }
    assert.close(1.5, sim:get "slide.v", 1e-12)
    sim:restore(saved)
    sim:simulate { end_time = 2, num_step = 1 }
    assert.same({ 0, 1 }, { sim:get "slide.s", sim:get "law.stuck" })
  end)

  it("costs nothing in accuracy after a day of quiet", function()
    local m = slider({ f = "STEP(TIME, 86400, 0, 86400.5, 4)" }, "Friction", { limit = 2 })
    local sim <close> = after(m, 86400.5)
    assert.close(0.3125, sim:get "slide.v", 1e-8)
  end)
end)

describe("a law that yields", function()
  it("goes round a parallelogram, if it is Bilinear", function()
    local m = slider({ position = "0.3 * SIN(TIME)" }, "Bilinear", { c = 100, yield = 5, hardening = 0.1 })
    local cycle = { "integral(law.f * slide.v)", from = math.pi / 2, to = 2.5 * math.pi, as = "area" }
    local r = m:simulate { end_time = 8, measures = { cycle, "peak(law.f)" } }
    assert.close({ 4 * 4.5 * 0.25, 7.5 }, { r:measure "area", r:measure "peak(law.f)" }, 1e-7)
  end)

  it("nears its yield load exponentially, or as a tanh, if it is BoucWen", function()
    for exponent, z in ipairs { 1 - math.exp(-2), (math.exp(4) - 1) / (math.exp(4) + 1) } do
      local law = { c = 100, yield = 5, hardening = 0.1, exponent = exponent }
      local sim <close> = after(slider({ velocity = 0.1 }, "BoucWen", law), 1)
      assert.close({ z, 1 + 4.5 * z }, { sim:get "law.z", sim:get "law.f" }, 1e-7)
    end
  end)
end)

describe("a stop", function()
  it("keeps the momentum of all that it does not touch, if it is rigid", function()
    local m = slider({ v_start = 1 }, "Stop", { max = 0.5 })
    m.hinge, m.rod, m.bob = o.Revolute {}, o.FixedTranslation { r = { 0, -2, 0 } }, o.PointMass {}
    m:chain(m.slide, m.hinge, m.rod, m.bob)
    local sim <close> = after(m, 0.5 + 1e-9)
    assert.close({ 0.5, 0, 0.5 }, { sim:get "slide.s", sim:get "slide.v", sim:get "hinge.w" }, 1e-8)
  end)

  it("gives back the speed that Hunt and Crossley's law implies, if it gives", function()
    local m = slider({ v_start = 2 }, "Stop", { max = 1, c = 1e7, exponent = 1.5, dissipation = 0.3 })
    local sim <close> = after(m, 1)
    local function potential(v) return 0.3 * v - math.log(1 + 0.3 * v) end
    assert.close(potential(2), potential(sim:get "slide.v"), 1e-7)
    assert.is_true(sim:get "slide.v" < 0)
  end)
end)

describe("bad input to a law", function()
  it("is refused where it is written", function()
    local on = models.slider({}).slide.s
    expect.error(function() o.Friction { on = on, limit = -1 } end, "limit")
    expect.error(function() o.Friction { on = 3 } end, "a joint's coordinate")
    expect.error(function() o.Friction { on = models.pendulum().hinge.phi, mu = 0.1 } end, "radius")
    expect.error(function() o.Stop { on = on, min = 0, restitution = 1.1 } end, "restitution")
    expect.error(function() o.Stop { on = on, min = 1, max = 0 } end, "min = 1", "max = 0")
    expect.error(function() o.Stop { on = on } end, "min or max")
    expect.error(function() o.Coupler { on = { on }, ratios = { 1, 2 } } end, "1 coordinates", "2 numbers")
  end)

  it("names the stop, and the start value or the drive that passes it", function()
    expect.error(function() slider({ s_start = 2 }, "Stop", { max = 1 }):start() end, "law", "slide")
    expect.error(function() after(slider({ velocity = 2 }, "Stop", { max = 1 }), 1) end, "law", "slide", "t = 0.5")
  end)

  it("names couplers that contradict each other", function()
    local m = slider({}, "Friction", {})
    m.one = o.Coupler { on = { m.slide.s }, ratios = { 1 }, offset = 1 }
    m.two = o.Coupler { on = { m.slide.s }, ratios = { 1 }, offset = 2 }
    expect.error(function() m:start() end, "one", "two")
  end)

  it("names a joint that has jammed, as Painleve's rod does", function()
    local m = slider({ v_start = 1 }, "Friction", { mu = 5 })
    m.world.g, m.block.m = G, 0.01
    m.hinge, m.rod, m.bob = o.Revolute {}, o.FixedTranslation { r = { -1, 1, 0 } }, o.PointMass {}
    m:chain(m.slide, m.hinge, m.rod, m.bob)
    expect.error(function() after(m, 1) end, "slide", "jammed", "t = ")
  end)
end)

it("a geared weight goes on resting on its stop when a command moves it by no more than rounding", function()
  local m = o.Model()
  m.world = o.World { g = 10 }
  m.lower, m.cart = o.Prismatic { n = { 0, 1, 0 } }, o.Body { m = 1 }
  m.upper, m.load = o.Prismatic { n = { 0, 1, 0 } }, o.Body { m = 2 }
  m:chain(m.world, m.lower, m.cart)
  m:chain(m.cart.frame_a, m.upper, m.load)
  m.gear = o.Coupler { on = { m.lower.s, m.upper.s }, ratios = { 1, -1 } }
  m.stop = o.Stop { on = m.upper.s, min = -0.02 }
  local sim <close> = m:start { tolerance = 1e-11 }
  sim:simulate { end_time = 1 }
  sim:set("upper.s", -0.02 + 2e-14)
  assert.close({ 0, -50 }, { sim:get "upper.a", sim:get "stop.f" }, 1e-9) -- the load travels twice as far
end)

describe("a stack of blocks with one coefficient of friction, whose joints all reach their limits together,", function()
  local function slip(count, damping, start, method)
    local m, times, values = o.Model(), {}, {}
    for i = 1, 31 do
      times[i], values[i] = start + (i - 1) / 32, 3 * math.sin(i * i)
    end
    m.quake = o.Table { time = times, values = values }
    m.ground = o.PrescribedAcceleration { a_x = m.quake.y }
    local below = m.ground
    for i = 1, count do
      local joint, block = o.Prismatic { n = { 1, 0, 0 }, c = 160 * count, d = damping }, o.Body { m = 0.7 }
      m["joint" .. i], m["block" .. i] = joint, block
      m["rub" .. i] = o.Friction { on = joint.s, limit = 0.03 * 0.7 * G * (count - i + 1) }
      m:chain(below, joint, block)
      below = block.frame_a
    end
    local sim <close> = m:start { method = method, start_time = start, outputs = {} }
    sim:simulate { duration = 0.9, num_step = 1 }
    return sim:get "joint1.s"
  end

  for _, case in ipairs { { 29, 0 }, { 39, 0 }, { 12, 6 }, { 24, 12 } } do
    it(("moves alike early and late, by either method, with %d blocks"):format(case[1]), function()
      local early = slip(case[1], case[2], 0, "rk")
      assert.is_true(math.abs(early) > 1e-5)
      for _, run in ipairs { { 0, "auto" }, { 2 ^ 20, "auto" }, { 2 ^ 20, "rk" } } do
        assert.close(early, slip(case[1], case[2], run[1], run[2]), 1e-8)
      end
    end)
  end
end)
