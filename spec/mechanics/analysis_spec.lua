require "orrery.busted"
local expect = require "spec.support.expect"
local models = require "spec.support.models"
local o = require "orrery"

local G = models.G

local function frequencies(sim)
  local list = {}
  for i, mode in ipairs(sim:modes()) do
    list[i] = 2 * math.pi * mode.frequency
  end
  return list
end

describe("modes", function()
  it("of a hanging double pendulum are at g (2 -+ sqrt 2), with the lower link sqrt 2 as far", function()
    local m = models.pendulum()
    m.knee, m.shin, m.foot = o.Revolute {}, o.FixedTranslation { r = { 0, -1, 0 } }, o.PointMass {}
    m:chain(m.rod, m.knee, m.shin, m.foot)
    local sim <close> = m:start()
    assert.close({ math.sqrt(G * (2 - 2 ^ 0.5)), math.sqrt(G * (2 + 2 ^ 0.5)) }, frequencies(sim), 1e-7)
    local shape = sim:modes()[1].shape
    assert.close(2 ^ 0.5, 1 + shape["knee.phi"] / shape["hinge.phi"], 1e-6)
  end)

  it("of a shear building are sines, damped in proportion, with the ground's motion left out", function()
    local m, expected = o.Model(), {}
    m.ground = o.PrescribedAcceleration { a_x = "SIN(TIME)" }
    local below = m.ground
    for i = 1, 12 do
      m["storey" .. i], m["floor" .. i] =
        o.Prismatic { n = { 1, 0, 0 }, c = 4e6, d = 8e3 }, o.BodyShape { m = 1e4, r = { 0, 3, 0 } }
      m:chain(below, m["storey" .. i], m["floor" .. i])
      below, expected[i] = m["floor" .. i], 40 * math.sin((2 * i - 1) * math.pi / 50)
    end
    local sim <close> = m:start()
    assert.close(expected, frequencies(sim), 1e-6)
    for i, mode in ipairs(sim:modes()) do
      assert.close(expected[i] / 1000, mode.damping_ratio, 1e-7)
    end
  end)

  it(
    "of a parallelogram are a simple pendulum's one",
    function() assert.close({ math.sqrt(G) }, frequencies(models.parallelogram({}):start()), 1e-7) end
  )

  it("of a body on a ball joint swing both ways, and spin freely", function()
    local m = o.Model()
    m.ball, m.bob = o.Spherical {}, o.Body { r_cm = { 0, -1, 0 }, I_11 = 1, I_22 = 2, I_33 = 3 }
    m:chain(m.world, m.ball, m.bob)
    local list = frequencies(m:start())
    assert.close({ 0, math.sqrt(G / 4), math.sqrt(G / 2) }, { list[1], list[#list - 1], list[#list] }, 1e-6)
  end)

  it("list each real root, of an inverted pendulum and of a DIFF", function()
    local m = models.pendulum { phi_start = math.pi }
    m:DIFF(1, { FUNCTION = "-20*DIF(1)" })
    local roots = {}
    for i, mode in ipairs(m:start():modes()) do
      roots[i] = mode.eigenvalue.re
    end
    table.sort(roots)
    assert.close({ -20, -math.sqrt(G), math.sqrt(G) }, roots, 1e-6)
  end)
end)

describe("equilibrium", function()
  it("tilts a pendulum until its weight balances a torque, and stops it", function()
    local sim <close> = models.pendulum({ tau = G / 2, w_start = 1 }):start()
    sim:equilibrium()
    assert.close({ math.pi / 6, 0, 0 }, { sim:get "hinge.phi", sim:get "hinge.w", sim:get "time" }, 1e-8)
  end)

  it("lets a pendulum fall from the level, rather than stand it up", function()
    local sim <close> = models.pendulum({ phi_start = 1.6 }):start()
    sim:equilibrium()
    assert.close(1, math.cos(sim:get "hinge.phi"), 1e-12)
  end)

  it("keeps a loop closed", function()
    local sim <close> = models.parallelogram({ tau = G, phi_start = 0.1 }):start()
    sim:equilibrium()
    assert.close({ math.pi / 6, math.pi / 6 }, { sim:get "a.phi", sim:get "d.phi" }, 1e-8)
  end)

  it("hangs a free body beneath its spring", function()
    local m = o.Model()
    m.spring = o.Spring { c = 100, s_unstretched = 1 }
    m.bob = o.Body { m = 2, r_cm = { 0.1, 0, 0.1 }, r_start = { 0.3, -1, 0.2 } }
    m:chain(m.world, m.spring, m.bob)
    local sim <close> = m:start()
    sim:equilibrium()
    assert.close({ 0, -1 - 0.02 * G - math.sqrt(0.02), 0 }, sim:get "bob.r_cm_0", 1e-6)
  end)

  it("settles the states of equations too", function()
    local m = models.slider { c = 2, f = "DIF(1)" }
    m:DIFF(1, { FUNCTION = "6 - 2*DIF(1)" })
    local sim <close> = m:start()
    sim:equilibrium()
    assert.close(1.5, sim:get "slide.s", 1e-8)
  end)

  it("is an error where there is none, and leaves the state as it was", function()
    local sim <close> = models.pendulum({ tau = 2 * G, phi_start = 0.25, w_start = 1 }):start()
    expect.error(function() sim:equilibrium() end, "equilibrium")
    assert.same({ 0.25, 1 }, { sim:get "hinge.phi", sim:get "hinge.w" })
  end)
end)
