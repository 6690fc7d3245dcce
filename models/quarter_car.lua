-- One corner of a car crosses a bump. An active damper pushes against the body's own velocity ("skyhook"), through
-- an actuator that lags; that law is an LSE. Compare the body's motion with --set skyhook=0.
local o = require "orrery"

local p = o.params {
  speed = 10, -- m/s
  height = 0.05, -- m, of the bump
  length = 3, -- m
  skyhook = 3000, -- N s/m
  lag = 0.02, -- s
}
assert(p.speed > 0 and p.length > 0 and p.lag > 0, "speed, length and lag must be above 0")

local UP, crossing = { 0, 1, 0 }, p.length / p.speed
local m = o.Model "Quarter car"

m.road = o.PrescribedPosition {
  r_y = ("STEP5(TIME, 0.2, 0, %s, %s) - STEP5(TIME, %s, 0, %s, %s)"):format(
    0.2 + crossing / 2,
    p.height,
    0.2 + crossing / 2,
    0.2 + crossing,
    p.height
  ),
}
m.tyre = o.Prismatic { n = UP, c = 200e3, s_rel0 = 0.3 }
m.wheel = o.Body { m = 40 }
m.strut = o.Prismatic { n = UP, c = 20e3, d = 1000, s_rel0 = 0.5, f = "ARYVAL(3, 1)" }
m.body = o.BodyBox { r = { 0, 0.3, 0 }, width_dir = { 1, 0, 0 }, width = 1, height = 0.5, density = 2000 }
m:chain(m.road, m.tyre, m.wheel.frame_a, m.strut, m.body)

m:VARIABLE(1, { FUNCTION = m.body.v_0[2] })
m:ARRAY(1, { TYPE = "U", VARIABLES = { 1 } })
m:ARRAY(2, { TYPE = "X" })
m:ARRAY(3, { TYPE = "Y", LABEL = "actuator force" })
m:LSE(1, { U = 1, X = 2, Y = 3, A = { { -1 / p.lag } }, B = { { 1 / p.lag } }, C = { { -p.skyhook } } })

m:experiment {
  end_time = 3,
  print_interval = 0.005,
  outputs = { "road.r[2]", "body.r_0[2]", "body.a_0[2]", "strut.s", "strut.f", { "-road.frame_b.f[2]", as = "grip" } },
  measures = { "rms(body.a_0[2])", "peak(strut.f)", "min(-road.frame_b.f[2])" },
  setup = function(sim) sim:equilibrium() end,
}
return m
