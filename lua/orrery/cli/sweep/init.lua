-- `orrery sweep`: this task does its share of the runs, and writes the table if it finds all of them done.
local console = require "orrery.cli.console"
local core = require "orrery.core"
local interrupts = require "orrery.cli.interrupts"
local journal = require "orrery.cli.sweep.journal"
local launcher = require "orrery.cli.sweep.launcher"
local outputs = require "orrery.cli.outputs"
local plan = require "orrery.cli.sweep.plan"
local process = require "orrery.cli.process"
local sources = require "orrery.cli.sources"
local tabulate = require "orrery.cli.sweep.tabulate"
local trial = require "orrery.cli.sweep.trial"
local workers = require "orrery.cli.sweep.workers"

local command = {}

--- So many failures, and as many warnings, are printed.
local MESSAGES = 5

--- The others may never come, as in a shell that srun started, so this is said even under -q.
local UNFINISHED = "orrery: %s, and %s is not written: it waits for %s of other tasks. "
  .. "If none runs this same sweep, give --alone"

--- The runs of this task's share that no earlier process has finished.
---@param sweep orrery.Sweep
---@param parts orrery.Journal
---@return integer[]
local function runs_left(sweep, parts)
  local done, left = {}, {}
  parts:read_others(function(outcome) done[outcome.index] = true end)
  for index = parts.task.rank + 1, sweep.grid.count, parts.task.size do
    if not done[index] then left[#left + 1] = index end
  end
  return left
end

--- A crash is entered last, because whatever kills the whole sweep may reach a run before it reaches this process.
---@param sweep orrery.Sweep
---@param parts orrery.Journal
---@param left integer[]
---@param idle orrery.Worker?
local function do_share(sweep, parts, left, idle)
  local options, started, ended, crashes = sweep.options, 0, 0, {}
  local bar = not options.quiet and parts.task.size == 1 and console.progress_bar()
  local function next_index()
    started = started + 1
    return left[started]
  end
  local function receive(index, outcome, ending)
    if outcome then
      parts:add(outcome)
    else
      crashes[#crashes + 1] = { index = index, failure = "the run ended with " .. ending, warnings = {}, sources = {} }
    end
    ended = ended + 1
    if bar then bar(ended / #left, ("%d of %d runs"):format(ended, #left)) end
  end
  local jobs = options.jobs or parts.task.cores or process.cores()
  for _, name in ipairs((jobs > 1 or not idle) and sweep.modules or {}) do
    require(name) -- once here, and not again in every new worker
  end
  workers.run(next_index, jobs, function() return trial.runner(sweep) end, receive, idle)
  for _, crash in ipairs(crashes) do
    parts:add(crash)
  end
  console.erase_bar()
end

--- Every finished run, by its number, and how many are missing.
---@param sweep orrery.Sweep
---@param parts orrery.Journal
---@return table<integer, orrery.Outcome>
---@return integer missing
local function gather(sweep, parts)
  local outcomes, missing, changed = {}, sweep.grid.count, sources.checker()
  local function receive(outcome)
    if not outcomes[outcome.index] then missing = missing - 1 end
    outcomes[outcome.index], outcome.sources = outcome, nil
  end
  parts:read_others(receive)
  parts:read_own(function(outcome)
    local path = changed(outcome.sources)
    if path then table.insert(outcome.warnings, path .. " changed during the sweep: its runs may not agree") end
    receive(outcome)
  end)
  return outcomes, missing
end

--- Prints the first few different warnings and failures, and returns the count of failed runs.
---@param sweep orrery.Sweep
---@param outcomes orrery.Outcome[]
---@return integer
local function report_trouble(sweep, outcomes)
  local failed, warned, seen = 0, 0, {}
  for index, outcome in ipairs(outcomes) do
    for _, message in ipairs(outcome.warnings) do
      if not seen[message] then warned = warned + 1 end
      if not seen[message] and warned <= MESSAGES then console.say("warning: " .. message) end
      seen[message] = true
    end
    if outcome.failure then failed = failed + 1 end
    if outcome.failure and failed <= MESSAGES then
      local settings = select(2, sweep.grid:at(index))
      for i, name in ipairs(sweep.grid.names) do
        settings[i] = name .. "=" .. settings[i]
      end
      console.say(("orrery: with %s: %s"):format(table.concat(settings, ", "), outcome.failure))
    end
  end
  if warned > MESSAGES then console.say(("warning: and %d more"):format(warned - MESSAGES)) end
  if failed > 0 then console.say(("orrery: %d of %s failed"):format(failed, console.count(#outcomes, "run"))) end
  return failed
end

--- Writes the table, if it is complete and no other task has.
---@param sweep orrery.Sweep
---@param parts orrery.Journal
---@param output orrery.Output
---@return integer status
---@return string news
local function conclude(sweep, parts, output)
  local outcomes, missing = gather(sweep, parts)
  if missing == 0 and not parts:is_claimed() then
    output:write(function(file) tabulate[output.format](sweep, outcomes, file) end)
    if parts:claim() then
      local news = ("Wrote %s to %s"):format(console.count(#outcomes, "row"), output.path)
      return report_trouble(sweep, outcomes) > 0 and 1 or 0, news
    end
  end
  local news = ("Task %d of %d has done its share"):format(parts.task.rank + 1, parts.task.size)
  if missing > 0 then console.say(UNFINISHED:format(news:lower(), output.path, console.count(missing, "run"))) end
  return 0, news
end

---@param options orrery.CommandLine
---@param state { parts: orrery.Journal? }
---@return integer status
local function perform(options, state)
  local began, task = core.clock(), launcher.task(options.alone)
  local output = outputs.open(options.output or "-", { "csv", "html" })
  local is_file = not (output.stream or require("orrery.base.files").is_stream(output.path))
  if task.size > 1 and not is_file then
    console.wrong_usage "under a launcher, a sweep needs -o FILE in a shared folder, or else --alone"
  end
  local sweep, idle = plan.make(options)
  for _, path in ipairs(sweep.reads) do
    output:spare(path)
  end
  local parts = journal.open(sweep, task, is_file and output.path or nil)
  state.parts = parts
  local left = runs_left(sweep, parts)
  do_share(sweep, parts, left, idle)
  local status, news = conclude(sweep, parts, output)
  parts:leave()
  if not options.quiet then
    print(("%s: %s in %.2f s"):format(news, console.count(#left, "run"), core.clock() - began))
  end
  return status
end

---@param options orrery.CommandLine
---@return integer status
function command.main(options)
  local state = {}
  local ok, result = interrupts.pcall(perform, options, state)
  if ok then return result end
  local status = console.report(result)
  if state.parts and state.parts.folder then
    console.say(("orrery: the finished runs are kept in %s; the same command resumes"):format(state.parts.folder))
  end
  return status
end

return command
