-- What results keep of a run. Its lists only grow, so a count of each is enough, and taking one costs little.
local core = require "orrery.core"
local definitions = require "orrery.model.definition"
local measures = require "orrery.simulation.measures"
local values = require "orrery.base.values"

local recording = {}

---@class orrery.Taken
---@field title string?
---@field start_time number
---@field columns orrery.Columns
---@field rows any
---@field count integer
---@field measures orrery.Measure[]
---@field stats table without its restarts
---@field [string] any

--- A recording in full, as the writers read it.
---@class orrery.Recording
---@field title string?
---@field names string[]
---@field units string[]
---@field sources string[]
---@field plots (string|table)[]
---@field rows any
---@field count integer
---@field column fun(index: integer): number[]
---@field measures orrery.Measure[]
---@field stats table
---@field restarts number[]
---@field warnings string[]
---@field parameters { path: string, value: any, unit: string? }[]
---@field verification orrery.Verification?
---@field revision orrery.Revision? what the parameters were before
---@field components orrery.Listed[]
---@field history orrery.History
---@field last_command orrery.Command?
---@field failure orrery.Failure?
---@field animation { scene: table, fields: orrery.FieldState?, count: integer, frame: fun(index: integer): number[] }?

--- A component as results saw it.
---@class orrery.Listed
---@field path string
---@field definition orrery.Kind
---@field given table
---@field p orrery.Parameters
---@field inputs table<string, orrery.GivenInput>

---@param run orrery.Run
---@return table
local function counts_of(run)
  local facts, stats = run.core:facts(), {}
  stats.steps, stats.rejected, stats.evaluations, stats.method, stats.wall_time, stats.readings = run.core:work()
  stats.kernel, stats.dof, stats.redundant_constraints = facts.kernel, facts.dof, facts.redundant_constraints
  stats.tree_kernel = facts.tree_kernel
  return stats
end

---@param run orrery.Run
---@return table
function recording.stats(run)
  local stats = counts_of(run)
  stats.restarts = values.copy(run.timetable.reached)
  return stats
end

--- What results keep of each component, end to end in one list. A table for each would cost a large model as much as
--- ten evaluations, and few results are ever asked for them.
---@param run orrery.Run
---@return any[]
local function pack_components(run) return core.gather(run.instances, "path", "definition", "given", "p", "inputs") end

---@param packed any[]
---@return orrery.Listed[]
local function unpack_components(packed)
  local components = {}
  for n = 0, #packed - 1, 5 do
    local path, definition, given, p, inputs = table.unpack(packed, n + 1, n + 5)
    components[#components + 1] = { path = path, definition = definition, given = given, p = p, inputs = inputs }
  end
  return components
end

---@param run orrery.Run
---@return orrery.Taken
function recording.take(run)
  run.parameters = run.parameters or pack_components(run)
  return {
    title = run.title,
    start_time = run.options.start_time,
    columns = run.outputs.columns,
    rows = run.rows,
    count = run.rows:count(),
    measures = measures.so_far(run),
    stats = counts_of(run),
    parameters = run.parameters,
    revision = run.revision,
    restarts = run.timetable.reached,
    restart_count = #run.timetable.reached,
    warnings = run.warnings,
    warning_count = #run.warnings,
    plots = run.outputs.plots,
    history = { scripts = run.scripts, experiment = run.declared, options = run.options, span = run.last_options },
    last_command = run.last_command,
    failure = run.failure,
    scene = run.outputs.sketch and run.outputs.sketch.scene,
    fields = run.fields,
    frames = run.frames,
    frame_count = run.frames and run.frames:count(),
  }
end

---@param components orrery.Listed[]
---@return table[]
local function list_parameters(components)
  local list = {}
  for _, listed in ipairs(components) do
    for _, spec in ipairs(listed.definition.parameters) do
      local value = listed.p[spec[1]]
      if value ~= nil then
        list[#list + 1] = { path = listed.path .. "." .. spec[1], value = value, unit = definitions.unit(listed, spec) }
      end
    end
  end
  return list
end

---@param taken orrery.Taken
---@return orrery.Recording
function recording.expand(taken)
  local stats = values.copy(taken.stats)
  stats.restarts = table.move(taken.restarts, 1, taken.restart_count, 1, {})
  return setmetatable({
    title = taken.title,
    names = taken.columns.names,
    units = taken.columns.units,
    sources = taken.columns.sources,
    plots = taken.plots,
    history = taken.history,
    last_command = taken.last_command,
    failure = taken.failure,
    rows = taken.rows,
    count = taken.count,
    measures = taken.measures,
    revision = taken.revision,
    verification = taken.verification,
    stats = stats,
    restarts = stats.restarts,
    warnings = table.move(taken.warnings, 1, taken.warning_count, 1, {}),
    column = function(index) return taken.rows:column(index, taken.count) end,
    animation = taken.frames and {
      scene = taken.scene,
      fields = taken.fields,
      count = taken.frame_count,
      frame = function(index) return taken.frames:row(index) end,
    },
  }, {
    __index = function(record, key)
      if key == "components" then return unpack_components(taken.parameters) end
      return key == "parameters" and list_parameters(record.components) or nil
    end,
  })
end

return recording
