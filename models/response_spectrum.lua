-- One oscillator on shaken ground. Its peak displacement, over a range of periods, is the record's response spectrum:
--
--   orrery sweep models/response_spectrum.lua --set period=0.05:5:200:log --set damping=0.02,0.05,0.1 \
--     --measure 'peak(storey.s)' -o spectrum.csv
local o = require "orrery"

local p = o.params {
  record = "records/synthetic.csv", -- the ground's acceleration
  column = false, -- these three are for a file that does not say
  unit = false,
  dt = false,
  period = 1.0, -- s
  damping = 0.05, -- of critical
}
assert(p.period > 0, "period must be above 0")

local w = 2 * math.pi / p.period

local m = o.Model "Response spectrum"
m.quake = o.Record { file = p.record, column = p.column or nil, unit = p.unit or nil, dt = p.dt or nil }
m.ground = o.PrescribedAcceleration { a_x = m.quake.y }
m.storey = o.Prismatic { n = { 1, 0, 0 }, c = w * w, d = 2 * p.damping * w }
m.roof = o.Body { m = 1, r_cm = { 0, 0.3, 0 } }
m:chain(m.ground, m.storey, m.roof)

m:experiment {
  end_time = m.quake.duration + p.period, -- a slow oscillator may peak after the ground has stopped
  num_step = 1000,
  outputs = { "ground.a[1]", "storey.s" },
  measures = { "peak(storey.s)" },
}
return m
