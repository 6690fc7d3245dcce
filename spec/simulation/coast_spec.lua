-- Between rows that are far apart the method coasts. Rows at every sample keep it from that, and may change nothing.
require "orrery.busted"
local between = require("spec.support.random").between
local expect = require "spec.support.expect"
local o = require "orrery"

local SEEDS = 40
local DT, LENGTH = 0.02, 6

local function one_of(list) return list[math.random(#list)] end

--- A burst that dies away, with a jump now and then.
local function burst(start, step)
  local times, values, time = {}, {}, start
  for i = 1, 4 // step do
    times[i], values[i] = time, between(-3, 3) * math.exp(-((time - start - 1) ^ 2))
    time = time + ((i % 2 == 0 and math.random(30) == 1) and 0 or step)
  end
  return o.Table { time = times, values = values, outside = one_of { "zero", "hold", "periodic" } }
end

local LAWS = {
  function(on) return o.Bilinear { on = on, c = between(50, 200), yield = between(0.05, 1), hardening = 0.05 } end,
  function(on) return o.Friction { on = on, limit = between(0.01, 0.5) } end,
  function(on) return o.Stop { on = on, min = -between(0.002, 0.02), max = between(0.002, 0.02), c = 900 } end,
  function() end,
}

local function building(seed)
  math.randomseed(seed)
  local m, start, measures = o.Model(), one_of { 0, 0, -3, 1e6 }, {}
  m.quake, m.gust = burst(start, DT), burst(start, one_of { DT, 0.03 })
  m.ground = o.PrescribedAcceleration { a_x = m.quake.y }
  local below = m.ground
  for i = 1, math.random(6) do
    local name, floor = "storey" .. i, o.Body { m = between(0.5, 2) }
    m[name] = o.Prismatic { n = { 1, 0, 0 }, c = between(20, 200), d = between(0, 1), f = i == 2 and m.gust.y or 0 }
    m["floor" .. i] = floor
    m:chain(below, m[name], floor)
    below = floor.frame_a
    local law = one_of(LAWS)(m[name].s)
    if law then m["law" .. i] = law end
    local part = one_of { "s", "v" }
    local measure = ("%s(%s.%s)"):format(one_of { "peak", "min", "max", "last", "time_of_peak" }, name, part)
    local from = start + between(0, 4)
    measures[i] = math.random(2) == 1 and { measure } or { measure, from = from, to = from + between(0.1, 1.9) }
    measures[i].as = "measure" .. i
  end
  table.insert(measures, { "rms(1e-9 * sin(300 * (time - " .. start .. ")))", from = start + 5.51, as = "ripple" })
  return m, start, measures
end

for _, kernel in ipairs(expect.KERNELS) do
  it(("a shaken building moves alike with few rows and with many, on the %s kernel"):format(kernel.name), function()
    for seed = 1, SEEDS do
      local runs = {}
      for i, rows in ipairs { 1, 2 * LENGTH // DT } do
        local m, start, measures = building(seed)
        local sim <close> = kernel.start(m, { start_time = start, measures = measures, outputs = {} })
        local results = sim:simulate { end_time = start + LENGTH, num_step = rows }
        runs[i] = { state = { sim:get "storey1.s", sim:get "storey1.v", sim:stats().steps }, measures = {} }
        for k, measure in ipairs(measures) do
          runs[i].measures[k] = results:measure(measure.as) * (measure.as == "ripple" and 1e9 or 1)
        end
      end
      assert.same(runs[2].state, runs[1].state)
      assert.close(runs[2].measures, runs[1].measures, 1e-9)
    end
  end)
end
