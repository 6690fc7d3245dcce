-- Kapitza's pendulum stands upside down when its pivot is shaken up and down fast enough:
-- (amplitude * 2 pi frequency)^2 > 2 g length, which here is above 18 Hz. Try --set frequency=15.
local o = require "orrery"

local p = o.params {
  length = 0.25, -- m
  amplitude = 0.02, -- m
  frequency = 30, -- Hz
  tilt = 0.3, -- rad from upright, at the start
  friction = 2e-3, -- N m s/rad
}

local w = 2 * math.pi * p.frequency

local m = o.Model "Kapitza's pendulum"
m.pivot = o.PrescribedPosition {
  r_y = function(t)
    local r = p.amplitude * math.cos(w * t)
    return r, -p.amplitude * w * math.sin(w * t), -w * w * r
  end,
}
m.hinge = o.Revolute { phi_start = p.tilt, d = p.friction }
m.rod = o.FixedTranslation { r = { 0, p.length, 0 } }
m.bob = o.PointMass { m = 0.1 }
m:chain(m.pivot, m.hinge, m.rod, m.bob)

m:experiment {
  end_time = 3,
  print_interval = 0.002,
  outputs = { "hinge.phi", "pivot.r[2]", "pivot.frame_b.f[2]" },
  measures = { "peak(hinge.phi)" },
}
return m
