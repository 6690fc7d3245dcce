-- Notes the files that a script and its model read, through any of Lua's own ways to read one.
local sources = {}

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

return sources
