-- A beam of points and springs, clamped at one end, takes a sudden load at its tip and settles.
-- It is stepped as SOFA would step it, by implicit Euler with Rayleigh damping.
local o = require "orrery"

local p = o.params { load = 40 } -- N, downwards

local m = o.Model "Cantilever"
m.world = o.World { g = 0 }
m.grid = o.RegularGridTopology { n = { 11, 3, 3 }, min = { 0, -0.1, -0.1 }, max = { 2, 0.1, 0.1 } }
m.beam = o.MechanicalObject { topology = m.grid, totalMass = 20, fixed = m.grid:box({ 0, -1, -1 }, { 0, 1, 1 }) }
m.springs = o.MeshSpringForceField { mstate = m.beam, stiffness = 5000 }
m.tip = o.ConstantForceField {
  mstate = m.beam,
  indices = m.grid:box({ 2, -1, -1 }, { 2, 1, 1 }),
  totalForce = { 0, -p.load, 0 },
  showArrowSize = 0.05,
}

local middle = m.grid:box({ 2, -0.01, -0.01 }, { 2, 0.01, 0.01 })[1]
local deflection = ("beam.point[%d].position[2]"):format(middle)
m:experiment {
  method = "implicit_euler",
  step = 0.005,
  rayleighMass = 2,
  rayleighStiffness = 0.005,
  end_time = 6,
  print_interval = 0.02,
  outputs = { { deflection, as = "deflection" }, "world.energy" },
  measures = { "min(" .. deflection .. ")", "last(" .. deflection .. ")" },
}
return m
