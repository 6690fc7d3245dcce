-- A trolley carries a hanging load along a gantry. Its acceleration is a profile of two steps, kept in IC array 102:
-- a share at once, and the rest after a delay. With half of it half a swing later, the load arrives without swaying.
--
--   orrery run models/gantry_crane.lua
--   orrery run models/gantry_crane.lua --commands models/decks/shaped_move.xml
local o = require "orrery"

local m = o.Model "Gantry crane"
m:ARRAY(102, { TYPE = "IC", LABEL = "acceleration, its duration, first share, delay", NUMBERS = { 0.25, 6, 1, 0 } })

--- The plain move, delayed: speed up, then slow down for as long.
local function move(delay)
  local t = "TIME - " .. delay
  return (("IF(@: 0, 1, IF(@ - ARYVAL(102,2): 1, -1, IF(@ - 2*ARYVAL(102,2): -1, 0, 0)))"):gsub("@", t))
end
m:VARIABLE(1, { FUNCTION = move "0" })
m:VARIABLE(2, { FUNCTION = move "ARYVAL(102,4)" })

m.trolley = o.PrescribedAcceleration {
  a_x = "ARYVAL(102,1) * (ARYVAL(102,3)*VARVAL(1) + (1 - ARYVAL(102,3))*VARVAL(2))",
  r_start = { 0, 6, 0 },
}
m.sway = o.Revolute {}
m.rope = o.FixedTranslation { r = { 0, -4, 0 } }
m.load = o.PointMass { m = 2000 }
m:chain(m.trolley, m.sway, m.rope, m.load)

m:experiment {
  end_time = 24,
  print_interval = 0.05,
  outputs = { "trolley.a[1]", "trolley.r[1]", "sway.phi", { "trolley.frame_b.f[1]", as = "drag" } },
  measures = { "last(trolley.r[1])", "peak(sway.phi)", "peak(IF(TIME - 15: 0, 0, sway.phi))" },
}
return m
