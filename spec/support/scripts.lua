-- Scripts for specs that run the program.
local scripts = {}

--- slide.s = cos(sqrt(c) t). `extra` is more Lua, on line 7.
function scripts.oscillator(extra)
  return ([[
local o = require "orrery"
local p = o.params { c = 4 }
local m = o.Model "Oscillator"
m.slide, m.block = o.Prismatic { n = { 1, 0, 0 }, c = p.c, s_start = 1 }, o.Body {}
m:chain(m.world, m.slide, m.block)
m:experiment { end_time = 1, print_interval = 0.5, outputs = { "slide.s" }, measures = { "last(slide.s)" } }
%s
return m
]]):format(extra or "")
end

--- The numbers in the last line of a text.
function scripts.last_row(text)
  local numbers = {}
  for cell in text:match("([^\n]*)\n$"):gmatch "[^,]+" do
    numbers[#numbers + 1] = tonumber(cell)
  end
  return numbers
end

return scripts
