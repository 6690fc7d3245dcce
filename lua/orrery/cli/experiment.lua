-- A model's experiment as the command line changes it: shared by `run` and by each run of a sweep.
local console = require "orrery.cli.console"
local literals = require "orrery.cli.literals"
local simulation = require "orrery.simulation"

local experiment = {}

--- Refuses the first of some flags that was given.
---@param options orrery.CommandLine
---@param keys string[]
---@param reason string
function experiment.refuse_flags(options, keys, reason)
  for _, key in ipairs(keys) do
    local value = options[key]
    if value and (type(value) ~= "table" or #value > 0) then
      console.wrong_usage("%s cannot apply: %s", key == "output" and "-o" or "--" .. key:gsub("_", "-"), reason)
    end
  end
end

---@param options orrery.CommandLine
---@return table
function experiment.start_options(options)
  local outputs
  for _, list in ipairs(options.outputs or {}) do
    local names = literals.split(list, ",")
    outputs = table.move(names, 1, #names, #(outputs or {}) + 1, outputs or {})
  end
  return { method = options.method, tolerance = options.tolerance, step = options.step, outputs = outputs }
end

--- Applies the deck, if there is one, and returns whether it simulated.
---@param sim table
---@param options orrery.CommandLine
---@return boolean
function experiment.apply_deck(sim, options)
  if not options.commands then return false end
  local simulated = require("orrery.commands.deck").run(simulation.run_of(sim), options.commands)
  if simulated then
    experiment.refuse_flags(options, { "end_time", "print_interval" }, options.commands .. " has its own Simulate")
  end
  return simulated
end

--- Takes a simulation that has just started to its end.
---@param sim table
---@param options orrery.CommandLine
function experiment.perform(sim, options)
  if experiment.apply_deck(sim, options) then return end
  sim:simulate { end_time = options.end_time, print_interval = options.print_interval }
end

return experiment
