require "orrery.busted"
local expect = require "spec.support.expect"
local models = require "spec.support.models"
local o = require "orrery"
local vec = require "spec.support.vec"

local G = models.G

--- Unit masses hang in a row from point 0, on springs of 100 N/m and 1 m.
local function hanging(count, fixed)
  local m, position, edges = o.Model(), { { 0, 0, 0 } }, {}
  for i = 1, count do
    position[i + 1], edges[i] = { 0, -i, 0 }, { i - 1, i }
  end
  m.mesh = o.MeshTopology { position = position, edges = edges }
  m.string = o.MechanicalObject { topology = m.mesh, fixed = fixed }
  m.springs = o.MeshSpringForceField { mstate = m.string, stiffness = 100 }
  return m
end

describe("a grid", function()
  it("numbers its points i + nx (j + ny k), and finds those in a box", function()
    local m = o.Model()
    m.grid = o.RegularGridTopology { n = { 3, 2, 1 }, min = { 0, 0, 5 }, max = { 0.2, 1, 9 } }
    m.set = o.MechanicalObject { topology = m.grid }
    assert.same({ 1, 2, 4, 5 }, m.grid:box({ 0.1, 0, 0 }, { 1, 1, 5 }))
    assert.same({ 3 }, m.set:box({ 0, 1, 5 }, { 0, 1, 5 }))
    assert.close({ 0.1, 1, 5 }, m:start():get "set.point[4].position", 1e-15)
  end)

  it("has a spring between each pair of points that share a cell, once", function()
    local m = models.weightless()
    m.grid = o.RegularGridTopology { n = { 3, 2, 2 }, min = { 0, 0, 0 }, max = { 2, 1, 1 } }
    m.set = o.MechanicalObject { topology = m.grid }
    m.springs = o.MeshSpringForceField { mstate = m.set, stiffness = 2 }
    local sim <close> = m:start()
    local doubled = sim:get "set.position"
    for i, point in ipairs(doubled) do
      doubled[i] = vec.scale(2, point)
    end
    sim:set("set.position", doubled) -- a spring at twice its length holds stiffness * length / 2
    assert.close(20 + 22 * 2 ^ 0.5 + 8 * 3 ^ 0.5, sim:get "world.energy", 1e-12)
  end)
end)

describe("a hanging point", function()
  local function height(options)
    options.end_time, options.outputs = options.end_time or 1, "string.point[1].position[2]"
    return hanging(1, { 0 }):simulate(options), options.outputs
  end

  for _, method in ipairs { "rk", "radau", "bdf", "rk4" } do
    it("bobs harmonically under " .. method, function()
      local r, name = height { method = method, step = 1e-3, tolerance = 1e-10 }
      assert.follows(r, name, function(t) return -1 - G / 100 * (1 - math.cos(10 * t)) end, 1e-7)
    end)
  end

  it("takes the steps of symplectic Euler, and of implicit Euler with Rayleigh damping", function()
    local h, rM, rK = 0.05, 0.3, 0.02
    for method, change in pairs {
      euler = function(f) return h * f end,
      implicit_euler = function(f, v)
        return h * (f - (h + rK) * 100 * v - rM * v) / (1 + h * rM + h * (h + rK) * 100)
      end,
    } do
      local y, v = -1, 0
      local r, name =
        height { method = method, step = h, print_interval = h, rayleighMass = rM, rayleighStiffness = rK }
      for _, found in ipairs(r:column(name)) do
        assert.close(y, found, 1e-12)
        v = v + change(-G - 100 * (y + 1), v)
        y = y + h * v
      end
    end
  end)

  it("stops the run, with advice, when an explicit step is too long", function()
    expect.error(function() height { method = "euler", step = 0.5, end_time = 1000 } end, "step", "implicit_euler")
  end)
end)

describe("a point set", function()
  it("finds its equilibrium, with each spring under the weight below it", function()
    local sim <close> = hanging(2000, { 0 }):start { outputs = {} }
    sim:equilibrium()
    assert.close(-2000 - G / 100 * 2000 * 2001 / 2, sim:get "string.point[2000].position[2]", 1e-3)
  end)

  it("has the modes of a chain", function()
    local m = hanging(2, { 0 })
    local sim <close> = m:start()
    sim:equilibrium()
    local modes = sim:modes()
    assert.close(5 * (5 ^ 0.5 + 1), 2 * math.pi * modes[#modes].frequency, 1e-6)
  end)

  it("warns once when the conjugate gradients fall short", function()
    local options = { method = "implicit_euler", step = 0.1, cg_iterations = 2, end_time = 1 }
    assert.matches("^[^\n]*cg_iterations[^\n]*$", expect.warnings(function() hanging(20, { 0 }):simulate(options) end))
  end)

  it("comes to rest in a plane by its weight over the stiffness", function()
    local m = o.Model()
    m.set = o.MechanicalObject { position = { { 0, 1, 0 }, { 1, 2, 0 } }, vertexMass = { 1, 3 } }
    m.floor = o.PlaneForceField { mstate = m.set }
    local sim <close> = m:start { method = "implicit_euler", step = 0.01 }
    sim:simulate { end_time = 20 }
    assert.close({ { 0, -G / 500, 0 }, { 1, -3 * G / 500, 0 } }, sim:get "set.position", 1e-6)
  end)

  for _, method in ipairs { "rk", "euler", "implicit_euler" } do
    it("moves alike on both kernels, as a sheet, under " .. method, function()
      local m, ends = o.Model(), {}
      m.grid = o.RegularGridTopology { n = { 13, 1, 7 }, min = { 0, 0, 0 }, max = { 2, 0, 1 } }
      m.sheet = o.MechanicalObject { topology = m.grid, totalMass = 1, fixed = { 0, 12 } }
      m.springs = o.MeshSpringForceField { mstate = m.sheet, stiffness = 20, damping = 0.01 }
      m.wind = o.ConstantForceField { topology = m.grid, totalForce = { 1, 0, 2 } }
      for i, kernel in ipairs(expect.KERNELS) do
        local sim <close> = kernel.start(m, { method = method, step = 1e-3, outputs = {} })
        sim:simulate { end_time = 0.2 }
        ends[i] = sim:get "sheet.position"
      end
      assert.close(ends[1], ends[2], 1e-9)
      assert.close(-G * 0.02, ends[1][85][2], 0.01) -- the far edge is still falling freely
    end)
  end

  it("of rigid bodies obeys Euler's equations", function()
    local m = models.weightless()
    m.tops =
      o.MechanicalObject { template = "Rigid3d", size = 1, inertia = { 1, 1, 1.5 }, velocity = { 0, 0, 0, 1, 0, 4 } }
    local sim <close> = m:start { tolerance = 1e-10, outputs = "world.energy" }
    assert.conserves(sim:simulate { end_time = 1 }, "world.energy", 1e-7)
    local w = vec.turn({ 1, 0, 4 }, vec.unit { 1, 0, 6 }, 37 ^ 0.5)
    assert.close({ 0, 0, 0, w[1], w[2], w[3] }, sim:get "tops.point[0].velocity", 1e-7)
  end)
end)

describe("a point as a frame", function()
  for method, tolerance in pairs { rk = 1e-5, euler = 0.05, implicit_euler = 0.05 } do
    it("hangs from a driver, which feels the load, under " .. method, function()
      local m = hanging(1)
      m.hoist = o.PrescribedAcceleration { a_y = 2 }
      m:connect(m.hoist.frame_b, m.string.point[0])
      local r = m:simulate { method = method, step = 1e-4, end_time = 0.5, outputs = "hoist.frame_b.f[2]" }
      assert.follows(r, "hoist.frame_b.f[2]", function(t) return -(G + 2) * (2 - math.cos(10 * t)) end, tolerance)
    end)

    it("carries a body, whose mass it gains, under " .. method, function()
      local m = hanging(1, { 0 })
      m.weight = o.Body { m = 3 }
      m:connect(m.string.point[1], m.weight.frame_a)
      local r = m:simulate { method = method, step = 1e-4, end_time = 0.5 }
      assert.follows(r, "weight.r_0[2]", function(t) return -1 - G / 25 * (1 - math.cos(5 * t)) end, tolerance / 100)
    end)
  end

  for template, position in pairs { Rigid3 = { 0, 0, 0, 0, 0, 0, 1 }, Rigid2 = { 0, 0, 0 } } do
    it("is welded as a " .. template, function()
      local m = models.weightless()
      m.set = o.MechanicalObject { template = template, position = position, vertexMass = 2 }
      m.hinge = o.Revolute { tau = 6 }
      m:chain(m.world, m.hinge)
      m:connect(m.hinge.frame_b, m.set.point[0])
      local sim <close> = m:start()
      assert.follows(sim:simulate { end_time = 1 }, "hinge.phi", function(t) return 1.5 * t * t end, 1e-7)
      assert.close(3, table.remove(sim:get "set.point[0].velocity"), 1e-7)
    end)
  end
end)

it("every point of a large set falls as semi-implicit Euler has it", function()
  local m = o.Model()
  m.world = o.World { g = 10 }
  m.dust = o.MechanicalObject { size = 70001, totalMass = 2 }
  m.load = o.ConstantForceField { mstate = m.dust, totalForce = { 4, 0, 6 } }
  local sim <close> = m:start { method = "euler", step = 0.1, outputs = {} }
  sim:simulate { end_time = 0.4 }
  for _, point in ipairs { 0, 32767, 32768, 65535, 65536, 70000 } do
    assert.close({ 0.2, -1, 0.3 }, sim:get(("dust.point[%d].position"):format(point)), 1e-12) -- a h^2 n (n + 1) / 2
  end
end)
