-- Notes the files that a script and its model read, through any of Lua's own ways to read one.
local process = require "orrery.cli.process"

local sources = {}

local open_unwatched = io.open

--- Wraps the functions that open a file. `notice` hears of each path first, and whether it will be written.
---@param notice fun(path: string, writing: boolean)
function sources.watch(notice)
  local function watch(library, name, takes_mode)
    local open = library[name]
    library[name] = function(...)
      local path, mode = ...
      if type(path) == "string" then notice(path, takes_mode and tostring(mode):find "[wa+]" ~= nil) end
      return open(...)
    end
  end
  watch(io, "open", true)
  watch(io, "lines", false)
  watch(io, "input", false)
  watch(_G, "loadfile", false)
  watch(_G, "dofile", false)

  for place, search in ipairs(package.searchers) do
    package.searchers[place] = function(name)
      local found, path = search(name)
      if type(path) == "string" and not name:find "^orrery%f[.\0]" then notice(path, false) end
      return found, path
    end
  end
end

--- Seconds since a file's last change, after which another is sure to give it a later time, even by a server's clock.
local SETTLING = 60

--- The digests of settled files, by their identity, size and time of change.
---@type table<string, string>
local settled = {}

--- The digest of a file's contents. What is absent, or is a device or a pipe, counts as empty.
---@param path string
---@return string
local function digest(path)
  local about = require("lfs").attributes(path)
  if not about or about.mode ~= "file" then return process.digest "" end
  local stamp = string.pack("jjjj", about.dev, about.ino, about.size, about.change)
  if settled[stamp] then return settled[stamp] end
  local file <close> = open_unwatched(path, "rb")
  local found = process.digest(file or "")
  settled[stamp] = file and about.change < os.time() - SETTLING and found or nil
  return found
end

--- Returns a function, each call of which starts a table that gathers the digest of each file that is read and not
--- written.
---@return fun(): table<string, string>
function sources.recorder()
  local digests, written = {}, {}
  sources.watch(function(path, writing)
    written[path] = written[path] or writing
    digests[path] = not written[path] and (digests[path] or digest(path)) or nil
  end)
  return function()
    digests, written = {}, {}
    return digests
  end
end

--- Returns a function that names a file which is no longer as recorded, if there is one. It reads each file once.
---@return fun(recorded: table<string, string>): string?
function sources.checker()
  local present = {}
  return function(recorded)
    for _, path in ipairs(require("orrery.base.errors").sorted_keys(recorded)) do
      present[path] = present[path] or digest(path)
      if present[path] ~= recorded[path] then return path end
    end
  end
end

return sources
