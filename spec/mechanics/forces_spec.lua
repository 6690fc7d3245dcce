require "orrery.busted"
local expect = require "spec.support.expect"
local models = require "spec.support.models"
local o = require "orrery"
local vec = require "spec.support.vec"

--- A unit point mass at x = 1.5, tied to the origin.
local function tied(force, start)
  local m = models.weightless()
  m.tie, m.bob = force, o.PointMass(start or { r_start = { 1.5, 0, 0 } })
  m:chain(m.world, m.tie, m.bob)
  return m
end

local function ringing(t)
  local w = math.sqrt(8.91)
  return 1 + 0.5 * math.exp(-0.3 * t) * (math.cos(w * t) + 0.3 / w * math.sin(w * t))
end

describe("a force along a line", function()
  it("rings down as a damped oscillator", function()
    for _, force in ipairs {
      o.SpringDamperParallel { c = 9, d = 0.6, s_unstretched = 1 },
      o.LineForce { tension = "9*(tie.s - 1) + 0.6*tie.v" },
    } do
      local r = tied(force):simulate { end_time = 4, outputs = { "tie.s", "tie.tension", "tie.frame_b.f" } }
      assert.follows(r, "tie.s", ringing, 1e-7)
      assert.close({ 4.5, 4.5 }, { r:at(0, "tie.tension"), r:at(0, "tie.frame_b.f[1]") }, 1e-12)
    end
  end)

  it("brakes exponentially as a damper", function()
    local m = tied(o.Damper { d = 2 }, { r_start = { 0, 1, 0 }, v_start = { 0, 3, 0 } })
    assert.follows(
      m:simulate { end_time = 2, outputs = "tie.v" },
      "tie.v",
      function(t) return 3 * math.exp(-2 * t) end,
      1e-7
    )
  end)

  it("passes through zero length if that is its free length, and keeps its energy", function()
    local r = tied(o.Spring { c = 4 }):simulate { end_time = 4 }
    assert.follows(r, "bob.r_0[1]", function(t) return 1.5 * math.cos(2 * t) end, 1e-7)
    assert.follows(r, "world.energy", function() return 4.5 end, 1e-6)
  end)

  it("settles under implicit Euler as a spring far too stiff for the step", function()
    local r =
      tied(o.Spring { c = 1e8, s_unstretched = 1 }):simulate { method = "implicit_euler", step = 0.01, end_time = 1 }
    assert.close({ 1, 0, 0 }, r:last "bob.r_0", 1e-9)
  end)

  it("is an error where it has a load but no direction", function()
    expect.error(function() tied(o.Spring { s_unstretched = 1 }, {}):simulate { end_time = 1 } end, "tie")
  end)
end)

describe("an applied load", function()
  --- Two free bodies 1 m apart, each turned a quarter: `a` about x, `b` about z.
  local function pair(load)
    local m = models.weightless()
    m.a = o.Body { I_11 = 1, I_22 = 1, I_33 = 1, angles_start = { math.pi / 2, 0, 0 } }
    m.b = o.Body { I_11 = 1, I_22 = 1, I_33 = 1, angles_start = { 0, 0, math.pi / 2 }, r_start = { 1, 0, 0 } }
    m.load = load
    m:connect(m.load.frame_b, m.b.frame_a)
    return m
  end

  for frame, expected in pairs { world = { 0, 2, 0 }, frame_a = { 0, 0, 2 }, frame_b = { -2, 0, 0 } } do
    it("is resolved in " .. frame .. ", and balanced on the other side", function()
      local m = pair(o.Force { force_y = 2, resolve_in_frame = frame })
      m:connect(m.load.frame_a, m.a.frame_a)
      local sim <close> = m:start()
      assert.close({ expected, vec.scale(-1, expected) }, { sim:get "b.a_0", sim:get "a.a_0" }, 1e-12)
      local tau = vec.out_of(sim:get "a.frame_a.R", sim:get "a.frame_a.tau")
      assert.close(vec.cross(expected, { 1, 0, 0 }), tau, 1e-12)

      m = pair(o.Torque { torque_y = 2, resolve_in_frame = frame })
      m:connect(m.load.frame_a, m.a.frame_a)
      local r = m:simulate { end_time = 0.5, outputs = { "a.w_0", "b.w_0" } }
      assert.close({ vec.scale(0.5, expected), vec.scale(-0.5, expected) }, { r:last "b.w_0", r:last "a.w_0" }, 1e-8)
    end)
  end

  it("acts from the world, in its axes or the frame's", function()
    assert.close({ 0, 2, 0 }, pair(o.WorldForce { force_y = 2 }):start():get "b.a_0", 1e-12)
    local m = pair(o.WorldTorque { torque_y = 2, resolve_in_frame = "frame_b" })
    assert.close({ -2, 0, 0 }, m:simulate({ end_time = 1, outputs = "b.w_0" }):last "b.w_0", 1e-8)
  end)
end)
