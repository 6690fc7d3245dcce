-- One run of a sweep, and the look at the model that comes before all of them. Both happen in a worker.
local console = require "orrery.cli.console"
local errors = require "orrery.base.errors"
local experiment = require "orrery.cli.experiment"
local isolation = require "orrery.cli.sweep.isolation"
local loader = require "orrery.model.loader"
local sources = require "orrery.cli.sources"
local warnings = require "orrery.base.warnings"

local trial = {}

---@class orrery.Sweep
---@field options orrery.CommandLine
---@field grid orrery.Grid
---@field text string the script as it was when the sweep began
---@field deck string? likewise
---@field measures orrery.MeasureEntry[]
---@field headings string[] the names of those
---@field kind "model"|"simulation"
---@field reads string[] files that the model is known to read
---@field modules string[] those of orrery's own that it needs

--- Whether a combination starts. If not, `final` says that no other would do better.
---@class orrery.Probe
---@field kind "model"|"simulation"?
---@field measures orrery.MeasureEntry[]? those that its run would have had, if it started
---@field modules string[]?
---@field sources table<string, string>?
---@field failure string?
---@field final boolean?

---@class orrery.Outcome
---@field index integer
---@field values number[]? of the measures
---@field failure string?
---@field warnings string[]
---@field sources table<string, string> the digest of each file that the run read

---@param model table
---@param sweep orrery.Sweep
---@param measures orrery.MeasureEntry[]? instead of the experiment's
---@return table sim
local function start_model(model, sweep, measures)
  local options = experiment.start_options(sweep.options)
  options.measures = measures
  return model:start(options)
end

--- Runs the script for one combination, and starts its model if it returns one.
---@param sweep orrery.Sweep
---@param index integer
---@param measures orrery.MeasureEntry[]? instead of the experiment's
---@return table sim
local function start(sweep, index, measures)
  math.randomseed(index)
  if sweep.kind == "simulation" then loader.start_options = { measures = measures } end
  local subject, kind = experiment.load(sweep.options.script, sweep.grid:at(index), sweep.text)
  if kind ~= sweep.kind then errors.raise(sweep.options.script, "the script returns no %s", sweep.kind) end
  ---@cast subject table
  return kind == "simulation" and subject or start_model(subject, sweep, measures)
end

---@param sweep orrery.Sweep
---@param index integer
---@return number[]
local function measure(sweep, index)
  local sim <close> = start(sweep, index, sweep.measures)
  if sweep.kind == "model" then experiment.perform(sim, sweep.options) end
  local results, values = sim:results(), {}
  for i, text in ipairs(sweep.headings) do
    values[i] = results:measure(text)
  end
  return values
end

--- Readies this process for runs. Returns a function that starts the list of the files which the next one reads.
---@return fun(): table<string, string>
local function prepare()
  require("orrery.records.cache").enable()
  loader.install_searcher()
  return sources.recorder()
end

---@param sweep orrery.Sweep
---@param index integer
---@param digests table<string, string>
---@return orrery.Outcome
local function run(sweep, index, digests)
  local outcome = { index = index, warnings = {}, sources = digests }
  warnings.on_warning(function(message) table.insert(outcome.warnings, message) end)
  local ok, result = pcall(measure, sweep, index)
  if ok then
    outcome.values = result
  else
    outcome.failure = console.message(result)
  end
  return outcome
end

--- Readies this process, and returns the function that does one run in it.
---@param sweep orrery.Sweep
---@return fun(index: integer): orrery.Outcome
function trial.runner(sweep)
  local record_sources = prepare()
  return function(index) return run(sweep, index, record_sources()) end
end

--- A look at the model is no run, so what its script says is dropped.
local function look_quietly()
  warnings.on_warning(function() end)
  _G.print = function() end ---@diagnostic disable-line: duplicate-set-field
end

--- Goes as far as the start, and stops before the experiment's `setup`.
---@param begin fun(measures: string[]?)
---@param measures orrery.MeasureEntry[]?
---@return string[]? measures those that the run would have had, if it started
---@return string? failure
local function try_start(begin, measures)
  local found
  function loader.on_start(started)
    found = started.options.measures or {}
    error "started"
  end
  local _, failure = pcall(begin, measures)
  loader.on_start = nil
  return found, console.message(failure)
end

---@param sweep orrery.Sweep
---@param index integer
---@param digests table<string, string>
---@return orrery.Probe
local function probe(sweep, index, digests)
  look_quietly()
  math.randomseed(index)
  local answer = { modules = {}, sources = digests }
  local restore = isolation.checkpoint()
  local ok, result, kind = pcall(experiment.load, sweep.options.script, sweep.grid:at(index), sweep.text)
  if not ok then
    answer.failure = console.message(result)
  elseif kind == "nothing" then
    answer.failure, answer.final = sweep.options.script .. ": the script returns no model to sweep", true
  else
    ---@cast kind "model"|"simulation"
    sweep.kind, answer.kind = kind, kind
    local function begin(measures)
      if kind == "model" then return start_model(result --[[@as table]], sweep, measures) end
      restore()
      return start(sweep, index, measures)
    end
    answer.measures, answer.failure = try_start(begin, sweep.measures[1] and sweep.measures or nil)
    answer.final = not answer.measures and try_start(begin, {}) ~= nil
  end
  answer.final = answer.final or answer.failure:find("matches nothing", 1, true) ~= nil
  for _, name in ipairs(errors.sorted_keys(package.loaded)) do
    if tostring(name):find "^orrery%f[.\0]" then table.insert(answer.modules, name) end
  end
  return answer
end

--- Completes a sweep with what a probe has found.
---@param sweep orrery.Sweep
---@param answer orrery.Probe
function trial.adopt(sweep, answer)
  sweep.kind = answer.kind or "model"
  sweep.measures = sweep.measures[1] and sweep.measures or answer.measures or {}
  sweep.headings = {}
  for i, entry in ipairs(sweep.measures) do
    sweep.headings[i] = require("orrery.model.measures").name(entry)
  end
  sweep.reads, sweep.modules = errors.sorted_keys(answer.sources or {}), answer.modules or {}
end

--- As `trial.runner`, but the first piece is a probe. The runs that follow find its records read already.
---@param sweep orrery.Sweep
---@return fun(index: integer): orrery.Probe|orrery.Outcome
function trial.scout(sweep)
  local record_sources = prepare()
  return function(index)
    if sweep.headings then return run(sweep, index, record_sources()) end
    local answer = probe(sweep, index, record_sources())
    trial.adopt(sweep, answer)
    return answer
  end
end

--- What the sweep's page says of its model, from the start of one combination.
---@param sweep orrery.Sweep
---@param index integer
---@return orrery.SweepFacts
function trial.describe(sweep, index)
  local options, about = sweep.options, { units = {} }
  local deck = options.commands and { path = options.commands, text = sweep.deck }
  look_quietly()
  prepare()
  function loader.on_start(started)
    local record = require("orrery.results").record_of(started.sim:results())
    record.history.span = { end_time = options.end_time, print_interval = options.print_interval }
    about = require("orrery.report.sweep").about(record, (sweep.grid:at(index)), deck)
    error "started"
  end
  pcall(start, sweep, index, sweep.measures)
  return about
end

return trial
