-- What the parser and the analysis know of each function. Their values are in runtime/signals/functions.c.

---@class orrery.Function
---@field least integer arguments
---@field most number? when it takes more
---@field continuity integer? how many of its value and slope are continuous where it switches; nil if it never does
---@field switch integer? the argument that makes it switch; if nil, any does, and at no single place
---@field at integer[]? the arguments that this one is compared with; 0 stands for the number 0

local ANY = math.huge

---@type table<string, orrery.Function>
local functions = {
  ATAN2 = { least = 2 },
  ABS = { least = 1, continuity = 1, switch = 1, at = { 0 } },
  MIN = { least = 2, most = ANY, continuity = 1, switch = 1, at = { 2 } },
  MAX = { least = 2, most = ANY, continuity = 1, switch = 1, at = { 2 } },
  DIM = { least = 2, continuity = 1, switch = 1, at = { 2 } },
  SIGN = { least = 2, continuity = 0 },
  MOD = { least = 2, continuity = 0 },
  AINT = { least = 1, continuity = 0 },
  ANINT = { least = 1, continuity = 0 },
  IF = { least = 4, continuity = 0, switch = 1, at = { 0 } },
  STEP = { least = 5, continuity = 2, switch = 1, at = { 2, 4 } },
  STEP5 = { least = 5, continuity = 2, switch = 1, at = { 2, 4 } },
  HAVSIN = { least = 5, continuity = 2, switch = 1, at = { 2, 4 } },
  IMPACT = { least = 7, continuity = 1 },
  BISTOP = { least = 8, continuity = 1 },
  POLY = { least = 3, most = ANY },
  CHEBY = { least = 3, most = ANY },
  SHF = { least = 6 },
  FORSIN = { least = 4, most = ANY },
  FORCOS = { least = 4, most = ANY },
  SWEEP = { least = 7, continuity = 2, switch = 1, at = { 0, 3, 5, 7 } },
}

for name in ("SQRT EXP LOG LOG10 SIN COS TAN ASIN ACOS ATAN SINH COSH TANH"):gmatch "%S+" do
  functions[name] = { least = 1 }
end

return functions
