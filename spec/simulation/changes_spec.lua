require "orrery.busted"
local expect = require "spec.support.expect"
local models = require "spec.support.models"
local o = require "orrery"

describe("get", function()
  it("reads variables, parameters, inputs and expressions, as fresh values", function()
    local sim <close> = models.slider({ c = 4, s_start = 1, f = 3 }):start()
    assert.same({ -1, 4, 3, 8 }, { sim:get "slide.a", sim:get "slide.c", sim:get "slide.f", sim:get "2*slide.c" })
    sim:get("slide.n")[1] = 5
    assert.same({ 1, 0, 0 }, sim:get "slide.n")
    assert.same(
      { 2, 0, 2 },
      { sim:get "world.potential_energy", sim:get "world.kinetic_energy", sim:get "world.energy" }
    )
    expect.error(function() sim:get "slid.s" end, 'did you mean "slide')
    expect.error(function() sim:get "block.r_0[4]" end, "block.r_0", "4")
  end)
end)

describe("set", function()
  it("changes a parameter in mid-run, and the state stays continuous", function()
    local sim <close> = models.oscillator():start()
    sim:simulate { end_time = math.pi / 4 }
    sim:set("block.m", 4)
    assert.close(-2 * math.sin(1), sim:simulate({ duration = 1 }):last "slide.s", 1e-7)
  end)

  it("moves one joint of a loop, and the others follow", function()
    local sim <close> = models.parallelogram({}):start()
    sim:set("c.phi", 0.4)
    sim:set("d.w", 2)
    assert.close({ 0.4, 2 }, { sim:get "a.phi", sim:get "a.w" }, 1e-10)
  end)

  it("moves a free body", function()
    local m = models.weightless()
    m.ball = o.Body {}
    local sim <close> = m:start()
    sim:set("ball.r_0", { 1, 2, 3 })
    sim:set("ball.v_0[2]", 4)
    sim:set("ball.w_0", { 0, 0, 1 })
    sim:simulate { end_time = 1 }
    assert.close({ { 1, 6, 3 }, { 0, 0, 1 } }, { sim:get "ball.r_0", sim:get "ball.w_0" }, 1e-12)
  end)

  it("takes a start value at once before the run, and at a reset after it", function()
    local sim <close> = models.oscillator():start()
    sim:set("slide.s_start", 2)
    assert.close(2 * math.cos(2), sim:simulate({ end_time = 1 }):last "slide.s", 1e-7)
    sim:set("slide.s_start", 3)
    assert.close(2 * math.cos(2), sim:get "slide.s", 1e-7)
    sim:reset()
    assert.equal(3, sim:get "slide.s")
  end)

  it("changes nothing when it is refused", function()
    local sim <close>, swing = models.parallelogram({ phi_start = 0.5 }):start(), models.swing(0.5)
    sim:simulate { end_time = 0.3 }
    expect.error(function() sim:set("bar.m", -1) end, "bar")
    expect.error(function() sim:set("mount.r", { 9, 0, 0 }) end, "close")
    expect.error(function() sim:set("a.a", 1) end, "a.a", "computed")
    expect.error(function() sim:set("a.position", 1) end, "structural")
    expect.error(function() sim:set("a.tau", "a.a") end, "a.tau")
    assert.follows(sim:simulate { end_time = 1 }, "a.phi", function(t) return swing(t)[1] end, 1e-7)
  end)
end)

describe("a command that is refused only once it has been tried", function()
  --- A mass hangs still on a rod that is as long as it starts, and a state has no rate once the mass is above it.
  local function hanging()
    local m = o.Model()
    m.rod, m.bob = o.SphericalSpherical {}, o.PointMass { r_start = { 0, -1, 0 } }
    m:chain(m.world, m.rod, m.bob)
    m:DIFF(1, { FUNCTION = "SQRT(-bob.r_0[2])" })
    return m:start()
  end

  for name, value in pairs { ["rod.length"] = 3, ["bob.r_start"] = { 0, 3, 0 } } do
    it("leaves a measured rod as long as it was, after " .. name, function()
      local sim <close> = hanging()
      expect.error(function() sim:set(name, value) end)
      assert.equal(1, sim:get "rod.length")
      assert.close({ 0, -1, 0 }, sim:simulate({ end_time = 1 }):last "bob.r_0", 1e-12)
    end)
  end

  it("seeds no state from an IC array", function()
    local m = o.Model()
    m:ARRAY(1, { TYPE = "IC", NUMBERS = { 0 } })
    m:ARRAY(2, { TYPE = "X" })
    m:LSE(1, { X = 2, IC = 1, A = { { -1 } } })
    m.base = o.PrescribedPosition { r_x = "IF(TIME - 1: 0, 0, ARYVAL(1, 1))" }
    local sim <close> = m:start()
    expect.error(function() sim:ARRAY(1, { NUMBERS = { 5 } }) end, "base.r_x", "jumps")
    assert.equal(0, sim:ARYVAL(2, 1))
  end)

  it("leaves points and states where they were, if it is a reset", function()
    local m = o.Model()
    m.dust = o.MechanicalObject { size = 1 }
    m:ARRAY(1, { TYPE = "IC", NUMBERS = { 0 } })
    m:DIFF(1, { FUNCTION = "1 + 0*SQRT(DIF(1) - ARYVAL(1, 1))" })
    local sim <close> = m:start()
    sim:simulate { end_time = 2 }
    sim:ARRAY(1, { NUMBERS = { 1 } })
    expect.error(function() sim:reset() end, "DIFF 1", "not finite")
    sim:simulate { end_time = 3 }
    assert.close(3, sim:get "DIF(1)", 1e-12)
    assert.close({ 0, -9.80665 * 3 ^ 2 / 2, 0 }, sim:get "dust.point[0].position", 1e-11)
  end)
end)
