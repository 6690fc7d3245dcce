-- A pendulum that stands on a cart, for control_loop.c to balance. The host sets track.f and wind.force_x.
local o = require "orrery"

local m = o.Model "Cart and pole"
m.track = o.Prismatic { n = { 1, 0, 0 } }
m.cart = o.Body { m = 1 }
m.hinge = o.Revolute { phi_start = 0.2 }
m.pole = o.FixedTranslation { r = { 0, 0.5, 0 } }
m.tip = o.PointMass { m = 0.2 }
m.wind = o.WorldForce {}
m:chain(m.world, m.track, m.hinge, m.pole, m.tip)
m:connect(m.track.frame_b, m.cart.frame_a)
m:connect(m.tip.frame_a, m.wind.frame_b)
return m
