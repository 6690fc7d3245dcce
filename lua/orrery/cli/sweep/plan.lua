-- Settles what a sweep will measure, and refuses one that could not work, before any run starts.
local console = require "orrery.cli.console"
local errors = require "orrery.base.errors"
local experiment = require "orrery.cli.experiment"
local grid = require "orrery.cli.sweep.grid"
local trial = require "orrery.cli.sweep.trial"
local workers = require "orrery.cli.sweep.workers"

local plan = {}

--- A combination may fail by its own values, so up to this many are tried, spread from the first to the last.
local PROBES = 7

---@param path string
---@return string
local function read_file(path)
  local file <close>, why = io.open(path, "rb")
  return file and file:read "a" or errors.fail("cannot read %s", why or path .. ": it is a folder")
end

--- The answer of the first probe that starts, with its worker, or if none does, of the most telling one.
---@param sweep orrery.Sweep
---@return orrery.Probe
---@return orrery.Worker?
local function probe(sweep)
  local count, best = sweep.grid.count, nil
  local tries = math.min(PROBES, count)
  for try = 0, tries - 1 do
    local index = 1 + try * (count - 1) // math.max(tries - 1, 1)
    local answer, worker = workers.first(function() return trial.scout(sweep) end, index)
    if answer and answer.measures then return answer, worker end
    if worker then workers.dismiss(worker) end
    if answer and (not best or answer.final and not best.final) then best = answer end
  end
  return best or { failure = sweep.options.script .. ": the script ends the program before its model starts" }
end

---@param options orrery.CommandLine
---@return orrery.Sweep
---@return orrery.Worker? idle one that is ready for its runs
function plan.make(options)
  local sweep = { options = options, grid = grid.parse(options.set), measures = options.measure }
  sweep.text = read_file(options.script)
  sweep.deck = options.commands and read_file(options.commands)
  require "orrery" -- before the first worker is copied from this process
  local answer, idle = probe(sweep)
  if not answer.measures and (answer.final or #sweep.measures == 0) then error(answer.failure, 0) end
  trial.adopt(sweep, answer)
  if #sweep.measures == 0 then console.wrong_usage "there is nothing to measure: give --measure 'peak(NAME)'" end
  if sweep.kind == "simulation" then
    local reason = options.script .. " returns a simulation, not a model"
    experiment.refuse_flags(options, { "commands", table.unpack(experiment.FLAGS) }, reason)
  end
  return sweep, idle
end

return plan
