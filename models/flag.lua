-- A flag of points and springs streams in a steady wind, tied to a mast whose foot is shaken across it.
-- Gives the force and the overturning moment at the foot.
local o = require "orrery"

local p = o.params {
  wind = 12, -- N on the whole flag, along x
  shake = 4, -- m/s^2, along z
  frequency = 1.5, -- Hz
}

local ACROSS, UP, LENGTH, DROP, FOOT = 13, 9, 1.5, 1, 2 -- points, then m

local m = o.Model "Flag on a shaken mast"
m.ground = o.PrescribedAcceleration { a_z = ("%s * COS(2*PI*%s*TIME)"):format(p.shake, p.frequency) }
m.bend = o.Revolute { n = { 1, 0, 0 }, c = 20e3, d = 100 }
m.mast = o.BodyCylinder { r = { 0, FOOT + DROP, 0 }, diameter = 0.05, inner_diameter = 0.044, density = 2700 }
m:chain(m.ground, m.bend, m.mast)

m.grid = o.RegularGridTopology { n = { ACROSS, UP, 1 }, min = { 0, FOOT, 0 }, max = { LENGTH, FOOT + DROP, 0 } }
m.cloth = o.MechanicalObject { topology = m.grid, totalMass = 0.3, color = { 0.8, 0.2, 0.2 } }
m.weave = o.MeshSpringForceField { mstate = m.cloth, stiffness = 20, damping = 0.01 }
m.wind = o.ConstantForceField { mstate = m.cloth, totalForce = { p.wind, 0, 0 } }

for row = 0, UP - 1 do
  local tie = o.FixedTranslation { r = { 0, FOOT + DROP * row / (UP - 1), 0 }, render = false }
  m["tie" .. row] = tie
  m:connect(m.mast.frame_a, tie.frame_a)
  m:connect(tie.frame_b, m.cloth.point[row * ACROSS])
end

m:experiment {
  end_time = 4,
  print_interval = 0.01,
  tolerance = 1e-6,
  outputs = { "ground.a[3]", "bend.phi", "ground.frame_b.f", "ground.frame_b.tau" },
  measures = { "peak(ground.frame_b.f)", "peak(ground.frame_b.tau)" },
}
return m
