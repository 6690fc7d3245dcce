-- What `orrery run` prints of its results.
local console = require "orrery.cli.console"

local summary = {}

local STATS_ORDER =
  { "steps", "rejected", "evaluations", "restarts", "method", "kernel", "dof", "redundant_constraints", "wall_time" }

--- Rows of cells as lines, with the columns lined up.
---@param rows string[][]
---@return string[]
function summary.align(rows)
  local widths, lines = {}, {}
  local function width(cell) return utf8.len(cell) or #cell end
  for _, row in ipairs(rows) do
    for i, cell in ipairs(row) do widths[i] = math.max(widths[i] or 0, width(cell)) end
  end
  for r, row in ipairs(rows) do
    local cells = {}
    for i, cell in ipairs(row) do cells[i] = cell .. (" "):rep(widths[i] - width(cell)) end
    lines[r] = ("  " .. table.concat(cells, "  ")):gsub(" +$", "")
  end
  return lines
end

--- A number with its unit, if it has one.
---@param number number
---@param unit string?
---@return string
function summary.quantity(number, unit)
  return ("%.7g"):format(number + 0.0) .. (unit and unit ~= "" and unit ~= "1" and " " .. unit or "")
end

--- The count of rows and their span, as "501 rows from 0 to 5 s".
---@param results table
---@return string
function summary.rows(results)
  if #results == 0 then return "no rows" end
  local times = results:column "time"
  return ("%s from %.9g to %.9g s"):format(console.count(#results, "row"), times[1], times[#times])
end

--- The title, the rows, the work done and the measures.
---@param results table
---@return string
function summary.text(results)
  local record = require("orrery.results").record_of(results)
  local measures = {}
  for i, measure in ipairs(record.measures) do
    measures[i] = { measure.text, summary.quantity(measure.value, measure.unit) }
  end
  local lines, stats = summary.align(measures), record.stats
  table.insert(lines, 1, ("%s: %s; %s of %s in %.1f ms"):format(record.title or "Results", summary.rows(results),
    console.count(stats.steps, "step"), stats.method, 1e3 * stats.wall_time))
  return table.concat(lines, "\n")
end

--- The statistics as one line of JSON.
---@param results table
---@return string
function summary.stats(results)
  local stats = require("orrery.results").record_of(results).stats
  return require("dkjson").encode(stats, { keyorder = STATS_ORDER }) --[[@as string]]
end

return summary
