-- A sled test: a seat at 50 km/h is stopped in 80 ms, and a shoulder belt catches an occupant hinged at hip and neck.
-- Gives the belt's load, the head's acceleration and how far each hinge turns.
local o = require "orrery"

local p = o.params {
  speed = 13.9, -- m/s
  slack = 0.025, -- m of belt that pays out before it pulls
  belt_stiffness = 8e4, -- N/m
}

local m = o.Model "Crash sled"

-- A trapezoid, whose area is the speed.
m.pulse = o.Table { time = { 0, 0.02, 0.06, 0.08 }, values = { 0, -1, -1, 0 }, scale = p.speed / 0.06 }
m.sled = o.PrescribedAcceleration { a_x = m.pulse.y, v_start = { p.speed, 0, 0 } }

local GREY = { 0.55, 0.58, 0.62 }
m.rear = o.FixedTranslation { r = { -0.2, -0.1, 0 }, render = false }
m.seat = o.BodyBox { r = { 0.7, 0, 0 }, width = 0.06, height = 0.45, density = 300, color = GREY }
m.back = o.BodyBox { r = { 0, 0.6, 0 }, width = 0.06, height = 0.45, density = 300, color = GREY }
m:chain(m.sled, m.rear, m.seat)
m:chain(m.rear, m.back)

-- Both angles are positive forwards. On the rebound the seat's back stops the torso upright.
m.hip = o.Revolute { n = { 0, 0, -1 }, d = 10, tau = "IMPACT(hip.phi, hip.w, 0, 2e4, 1, 300, 0.01)" }
m.torso = o.BodyShape { r = { 0, 0.5, 0 }, m = 30, I_11 = 0.9, I_22 = 0.4, I_33 = 0.8 }
m.neck = o.Revolute { n = { 0, 0, -1 }, c = 250, d = 4 }
m.head = o.Body { m = 5, r_cm = { 0, 0.16, 0 }, I_11 = 0.02, I_22 = 0.02, I_33 = 0.02 }
m:chain(m.sled, m.hip, m.torso, m.neck, m.head)
m.centre = o.FixedTranslation { r = m.head.r_cm, render = false }
m:chain(m.neck, m.centre)

-- The belt runs from the top of the seat to the shoulder, 0.2 m ahead, and can only pull.
m:ARRAY(1, { TYPE = "IC", LABEL = "belt length and stiffness", NUMBERS = { 0.2 + p.slack, p.belt_stiffness } })
m.belt = o.LineForce { tension = "IMPACT(-belt.s, -belt.v, -ARYVAL(1, 1), ARYVAL(1, 2), 1, 600, 0.01)" }
m:chain(m.back, m.belt)
m:connect(m.belt.frame_b, m.torso.frame_b)

local HEAD_ACCELERATION = "SQRT(centre.frame_b.a_0[1]**2 + centre.frame_b.a_0[2]**2) / world.g"
m:experiment {
  end_time = 0.25,
  print_interval = 0.0005,
  outputs = { "sled.a[1]", "belt.tension", "hip.phi", "neck.phi", { HEAD_ACCELERATION, as = "head_g" } },
  measures = { "peak(belt.tension)", "max(hip.phi)", "max(neck.phi)" },
}
return m
