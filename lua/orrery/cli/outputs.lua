-- The files that -o names.
local console = require "orrery.cli.console"
local core = require "orrery.core"
local errors = require "orrery.errors"
local process = require "orrery.cli.process"

local outputs = {}

---@class orrery.Output
---@field path string
---@field format string
---@field stream file*? standard output, for "-"
local Output = {}
Output.__index = Output

--- Makes sure that an output can be written, before any work is done for it.
---@param path string
---@param formats string[] the extensions that it may have; devices and pipes get CSV
---@return orrery.Output
function outputs.open(path, formats)
  if path == "-" then
    local stream, why = process.take_output()
    if not stream then errors.fail("cannot write %s", why) end
    return setmetatable({ path = "standard output", format = "csv", stream = stream }, Output)
  end
  local files = require "orrery.files"
  local extension = files.is_stream(path) and "csv" or path:lower():match "%.(%w+)$"
  for _, format in ipairs(formats) do
    if format == extension then
      files.check(path)
      return setmetatable({ path = path, format = format }, Output)
    end
  end
  return console.wrong_usage("-o %s: the name must end in .%s, or be -", path, table.concat(formats, ", ."))
end

--- Refuses an output that would replace a file which the model has read.
---@param inputs string[]
function Output:spare(inputs)
  local target = not self.stream and core.real_path(self.path)
  for _, input in ipairs(target and inputs or {}) do
    if core.real_path(input) == target then
      console.wrong_usage("-o %s would replace a file that the model reads", self.path)
    end
  end
end

---@param fill fun(file: file*)
function Output:write(fill)
  if not self.stream then return require("orrery.files").write(self.path, fill) end
  fill(self.stream)
  local flushed, why = core.flush_checked(self.stream)
  if not flushed then errors.fail("cannot write standard output: %s", why) end
end

return outputs
