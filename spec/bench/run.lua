-- `make bench`: how cost grows with the work, and what an input and a sweep cost. Each figure is the best of three.
local clock = require("orrery.core").clock
local shell = require "spec.support.shell"

local folder = shell.folder()

--- A record of 1,000 samples a second.
local function write_record(count)
  local file <close> = assert(io.open(("%s/%d.csv"):format(folder, count), "w"))
  file:write "time (s),acceleration (g)\n"
  for i = 0, count do
    file:write(("%.3f,%.5f\n"):format(i / 1000, 0.1 * math.sin(i / 97) + 0.02 * math.sin(i * i % 1009)))
  end
end

local function measure(name, size)
  local command = "%s run spec/bench/workloads.lua -q --set name=%s --set size=%d --set folder=%s"
  local best
  for _ = 1, 3 do
    local figures = {}
    for text in shell.must(command:format(shell.program, name, size, folder)):gmatch "%S+" do
      table.insert(figures, tonumber(text))
    end
    if not best or figures[1] < best[1] then best = figures end
  end
  return { cpu = best[1], megabytes = best[2], run = best[3], evaluations = best[4] }
end

local function growth()
  print "Ten times the work, for the whole process (at most 15 times the cost)"
  for _, case in ipairs {
    { "links", 1000 },
    { "loops", 100 },
    { "samples", 100000 },
    { "points", 100000 },
    { "rows", 100000 },
    { "arrays", 1000 },
  } do
    local small, large = measure(case[1], case[2]), measure(case[1], 10 * case[2])
    local cpu = ("%6.3f s to %6.3f s, %4.1fx"):format(small.cpu, large.cpu, large.cpu / small.cpu)
    local memory = ("%5.1f MB to %5.1f MB, %4.1fx"):format(
      small.megabytes,
      large.megabytes,
      large.megabytes / small.megabytes
    )
    print(("  %7d %-8s %s   %s"):format(case[2], case[1], cpu, memory))
  end
end

local function inputs()
  print "One evaluation of an oscillator with feedback"
  for _, name in ipairs { "expression", "lua_input" } do
    local figures = measure(name, 500000)
    print(("  %-10s %4.0f ns"):format(name, 1e9 * figures.run / figures.evaluations))
  end
  local building = measure("building", 100000)
  print(
    ("The shaken building under 100,000 samples: %.2f s, %d evaluations"):format(building.run, building.evaluations)
  )
end

local function sweep()
  local command =
    "%s sweep models/response_spectrum.lua --set period=0.05:5:200:log --set damping=0.02,0.05,0.1 -o %s -j %d"
  local seconds = { math.huge, math.huge }
  for _ = 1, 3 do
    for jobs = 1, 2 do
      local began = clock()
      shell.must(command:format(shell.program, folder .. "/spectrum.csv", jobs))
      seconds[jobs] = math.min(seconds[jobs], clock() - began)
    end
  end
  print(
    ("A spectrum of 600 runs: %.2f s on one core, %.2f s on two, %.2fx"):format(
      seconds[1],
      seconds[2],
      seconds[1] / seconds[2]
    )
  )
end

write_record(100000)
write_record(1000000)
growth()
inputs()
sweep()
