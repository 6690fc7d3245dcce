require "orrery.busted"
local between = require("spec.support.random").between
local expect = require "spec.support.expect"
local models = require "spec.support.models"
local o = require "orrery"
local vec = require "spec.support.vec"

local function triple(low, high) return { between(low, high), between(low, high), between(low, high) } end

--- Three free bodies in a ring of bushings, which join them away from their centres and at an angle.
local function ring(seed, damping)
  math.randomseed(seed)
  local m = models.weightless()
  for i = 1, 3 do
    m["body" .. i] = o.Body {
      m = between(1, 3),
      I_11 = between(0.2, 0.3),
      I_22 = between(0.2, 0.3),
      I_33 = between(0.2, 0.3),
      r_start = triple(-0.2, 0.2),
      angles_start = triple(-0.4, 0.4),
      v_start = triple(-1, 1),
      w_start = triple(-4, 4),
    }
  end
  for i = 1, 3 do
    local seat = o.FixedRotation { r = triple(-0.3, 0.3), n = triple(-1, 1), angle = between(-0.4, 0.4) }
    local rubber = o.Bushing {
      c = triple(10, 90),
      c_rot = triple(5, 25),
      d = triple(0, damping),
      d_rot = triple(0, damping / 4),
    }
    m["seat" .. i], m["rubber" .. i] = seat, rubber
    m:chain(m["body" .. i].frame_a, seat, rubber, m["body" .. i % 3 + 1])
  end
  return m
end

--- The momentum, and the angular momentum about the origin.
local function momenta(sim, m)
  local linear, angular = { 0, 0, 0 }, { 0, 0, 0 }
  for i = 1, 3 do
    local body = m["body" .. i]
    local own = vec.scale(body.m, sim:get(body.v_0))
    local spin = vec.inertia_times(body, sim:get(body.frame_a.R), sim:get(body.w_0))
    linear, angular = vec.add(linear, own), vec.add(angular, vec.add(spin, vec.cross(sim:get(body.r_0), own)))
  end
  return { linear, angular }
end

--- A body that one bushing holds to the world.
local function mounted(bushing, body)
  local m = models.weightless()
  m.rubber, m.block = o.Bushing(bushing), body
  m:chain(m.world, m.rubber, m.block)
  return m
end

describe("bushings between free bodies", function()
  for seed = 1, 5 do
    it("conserve energy and both momenta at large angles, for seed " .. seed, function()
      local m = ring(seed, 0)
      local sim <close> = m:start { tolerance = 1e-10, measures = { "peak(rubber1.angles)" } }
      local before, r = momenta(sim, m), sim:simulate { end_time = 3, num_step = 30 }
      assert.is_true(r:measure "peak(rubber1.angles)" > 0.5)
      assert.conserves(r, "world.energy", 1e-6)
      assert.close(before, momenta(sim, m), 1e-7)
    end)

    it("lose just the work of their dampers, and no momentum, for seed " .. seed, function()
      local m, terms = ring(seed, 2), {}
      for i = 1, 3 do
        for k = 1, 3 do
          terms[#terms + 1] = ("@.d[#] * @.v_rel[#]**2 + @.d_rot[#] * @.w_rel[#]**2"):gsub("[@#]", {
            ["@"] = "rubber" .. i,
            ["#"] = k,
          })
        end
      end
      local work = { "integral(" .. table.concat(terms, " + ") .. ")", as = "work" }
      local sim <close> = m:start { tolerance = 1e-10, measures = { work } }
      local before, r = momenta(sim, m), sim:simulate { end_time = 2, num_step = 100 }
      local energy = r:column "world.energy"
      for row = 2, #energy do
        assert.is_true(energy[row] < energy[row - 1])
      end
      assert.close(energy[1] - energy[#energy], r:measure "work", 1e-6)
      assert.close(before, momenta(sim, m), 1e-7)
    end)
  end
end)

describe("a bushing", function()
  local STIFFNESS = { c = { 8, 18, 32 }, c_rot = { 25, 36, 49 } }
  local function block(start) return o.Body { m = 2, I_11 = 1, I_22 = 1, I_33 = 1, w_start = start } end

  it("gives a body a mode along and about each axis", function()
    local sim <close> = mounted(STIFFNESS, block()):start()
    for i, mode in ipairs(sim:modes()) do
      assert.close(i + 1, 2 * math.pi * mode.frequency, 1e-6)
    end
    assert.equal(6, #sim:modes())
  end)

  it("stays linear about one axis, far from small angles", function()
    local r = mounted(STIFFNESS, block { 0, 0, 20 }):simulate { end_time = 1, outputs = { "rubber.*" } }
    assert.follows(r, "rubber.angles", function(t) return { 0, 0, 20 / 7 * math.sin(7 * t) } end, 1e-6)
    assert.follows(r, "rubber.w_rel", function(t) return { 0, 0, 20 * math.cos(7 * t) } end, 1e-5)
  end)

  it("gives the same digits for a twist of a nanoradian", function()
    local r = mounted(STIFFNESS, block { 0, 0, 7e-9 }):simulate { end_time = 1, outputs = { "rubber.angles[3]" } }
    assert.follows(r, "rubber.angles[3]", function(t) return 1e-9 * math.sin(7 * t) end, 1e-14)
    local sim <close> = mounted(STIFFNESS, block { 0, 1e-10, 0 }):start()
    assert.close({ 0, 1e-10, 0 }, sim:get "block.w_0", 1e-14)
  end)

  it("sags by weight over stiffness, and passes the weight and its moment on", function()
    local m = mounted({ c = 1e3, c_rot = 1e9 }, o.Body { m = 2, r_cm = { 0.5, 0, 0 } })
    m.world.g = 10
    local sim <close> = m:start()
    sim:equilibrium()
    assert.close({ 0, -0.02, 0 }, sim:get "rubber.r_rel", 1e-12)
    assert.close({ 0, 20, 0 }, sim:get "rubber.frame_a.f", 1e-7)
    assert.close({ 0, 0, 10 }, sim:get "rubber.frame_a.tau", 1e-6)
  end)

  it("lets implicit_euler take steps far longer than its periods", function()
    local m = mounted({ c = { 1e9, 2e9, 3e9 }, c_rot = 1e8 }, o.Body { m = 2, r_cm = { 0.5, 0, 0 } })
    m.world.g = 10
    local r = m:simulate { end_time = 1, method = "implicit_euler", step = 0.05, outputs = { "rubber.*" } }
    assert.close({ 0, -1e-8, 0 }, r:last "rubber.r_rel", 1e-12)
    assert.close({ 0, 0, -1e-7 }, r:last "rubber.angles", 1e-11)
  end)

  it("transmits the same on a base that travels for kilometres as on one that stays", function()
    local m, cruise = o.Model(), { 300, 0, 0 }
    m.base = o.PrescribedAcceleration { a_x = "SIN(10 * TIME)", v_start = cruise }
    m.rubber, m.block = o.Bushing { c = 1e6, d = 100 }, o.Body { v_start = cruise }
    m:chain(m.base, m.rubber, m.block)
    local r = m:simulate { end_time = 100, measures = { { "peak(block.a_0[1])", from = 50, as = "felt" } } }
    assert.close(1 / (1 - 100 / 1e6), r:measure "felt", 1e-3) -- rounding in a position of 30 km is 4e-6 of it
  end)

  it("carries a point mass, which cannot be given a torque later", function()
    local sim <close> = mounted({ c = 4 }, o.PointMass { v_start = { 0, 2, 0 } }):start()
    assert.follows(sim:simulate { end_time = 2 }, "block.r_0", function(t) return { 0, math.sin(2 * t), 0 } end, 1e-7)
    expect.error(function() sim:set("rubber.c_rot", 1) end, "rubber", "does not turn")
  end)

  it("stops the run near half a turn, unless nothing resists the turning", function()
    local sim <close> = mounted({ c_rot = 1e-3 }, block { 0, 0, 2 }):start()
    expect.error(function() sim:simulate { end_time = 10 } end, "rubber", "half a turn")
    assert.close(1.525, sim:get "time", 0.01)
    local r = mounted({ c = 1, d_rot = 0.1 }, block { 0, 0, 2 }):simulate { end_time = 10, outputs = { "block.w_0" } }
    assert.close({ 0, 0, 2 * math.exp(-1) }, r:last "block.w_0", 1e-7)
  end)

  it("stops it too where a drive spins it about an axis that it does not resist", function()
    local m = mounted({ c_rot = { 5, 5, 0 } }, block())
    m.hinge = o.Revolute { velocity = 100 }
    m:chain(m.world, m.hinge, m.block)
    expect.error(function() m:simulate { end_time = 100, num_step = 1 } end, "t = 0.0305 the bushing rubber")
  end)

  it("refuses a negative coefficient, and a list of the wrong length", function()
    expect.error(function() o.Bushing { c = { 1, -1, 1 } } end, "c has a wrong entry [2]")
    expect.error(function() o.Bushing { d_rot = { 1, 1 } } end, "d_rot must be a number, or a list")
  end)
end)
