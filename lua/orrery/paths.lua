-- File names: a relative one starts from the folder of the Lua file that wrote it.
local errors = require "orrery.errors"

local paths = {}

--- Texts that came from the command line, which start from the working folder wherever they end up.
---@type table<string, true>
paths.from_command_line = {}

---@param file string?
---@return string folder with its closing slash, or empty
function paths.folder(file)
  return file and file:match "^(.*/)" or ""
end

--- Resolves a name that was written in `file`; by default, in the user's code that is running.
---@param name string
---@param file string?
---@return string
function paths.resolve(name, file)
  if name:sub(1, 1) == "/" or paths.from_command_line[name] then return name end
  return paths.folder(file or select(2, errors.where())) .. name
end

return paths
