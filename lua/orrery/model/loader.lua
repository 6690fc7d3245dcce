-- Runs model scripts: `o.load`, `o.params`, and `require` from a script's own folder.
local errors = require "orrery.base.errors"
local limits = require "orrery.base.limits"
local model = require "orrery.model"
local overrides = require "orrery.model.overrides"
local paths = require "orrery.base.paths"
local values = require "orrery.base.values"

---@class orrery.Loader
---@field start_options table? what the program adds to every start
---@field before_start fun(run: orrery.Run)? called before a model is compiled
---@field on_start fun(run: orrery.Run)? called before an experiment's setup
---@field on_results fun(results: table)? called with those of each `simulate`
---@field on_close fun(run: orrery.Run)? called while its results can still be taken
local loader = {}

--- A script that is running.
---@class orrery.Load
---@field path string
---@field text string?
---@field overrides orrery.Override[]
---@field params string[] the names that it has declared
---@field values table<string, any> of those params
---@field modules string[] those that came from its folder

--- The outermost is first.
---@type orrery.Load[]
local loads = {}

--- The script's folder, for each script and each module that came from there.
---@type table<string, string>
local folders = {}

--- The script that was compiled last, since a sweep or a fit runs the same one again and again.
---@type { path: string?, text: string?, chunk: function?, code: string? }
local last = {}

---@param name string
---@return function|string? loader or where it looked
---@return string? path
local function search_script_folder(name)
  local folder = not name:find "^orrery%f[.\0]" and folders[select(2, errors.where())]
  if not folder then return nil end
  local stem = folder .. name:gsub("%.", "/")
  local path, missing = package.searchpath(stem, "?.lua;?/init.lua", "")
  if not path then return missing end
  local chunk, why = loadfile(path, "t")
  if not chunk then error(why, 0) end
  folders[path] = folder
  if loads[1] then table.insert(loads[#loads].modules, name) end
  return chunk, path
end

local has_searcher = false

--- Lets `require` look in the folder of the script that calls it.
function loader.install_searcher()
  if not has_searcher then table.insert(package.searchers, 2, search_script_folder) end
  has_searcher = true
end

--- Another folder may hold another module of the same name, so a script's own do not outlast it.
local Load = {
  __close = function(load)
    loads[#loads] = nil
    for _, name in ipairs(load.modules) do
      package.loaded[name] = nil
    end
  end,
}

---@param given any
---@return orrery.Override[]
local function read_overrides(given)
  if given ~= nil and type(given) ~= "table" then
    errors.fail("overrides are a table of names and values, not %s", errors.show(given))
  end
  local list, folder = {}, paths.folder(select(2, errors.where()))
  for i, name in ipairs(errors.sorted_keys(given or {})) do
    if type(name) ~= "string" then errors.fail("an override needs a name, not %s", errors.show(name)) end
    list[i] = { name = name, value = given[name], folder = paths.origins[given[name]] or folder }
  end
  return list
end

---@param path string
---@return string
local function read_script(path)
  local file <close>, why = io.open(path, "rb")
  if not file then return errors.fail("cannot open %s", why) end
  local text, problem = file:read "a"
  return text or errors.fail("cannot read %s: %s", path, problem)
end

---@param path string
---@param text string
---@return function
local function compile(path, text)
  if path:lower():find "%.urdf$" or path:lower():find "%.xacro$" then
    return function() return require("orrery.urdf").standing(path, text) end
  end
  if last.path == path and last.text == text then
    last.code = last.code or string.dump(last.chunk)
    return assert(load(last.code, "@" .. path, "b"))
  end
  local chunk, why = load((text:gsub("^\u{FEFF}", ""):gsub("^#", "--")), "@" .. path, "t")
  if chunk then
    last = { path = path, text = text, chunk = chunk }
    return chunk
  end
  ---@cast why string
  if text:find "^[\xEF\xBB\xBF%s]*<" then
    errors.fail("%s is XML, not a Lua script; a URDF's name ends in .urdf", path)
  end
  if why:find "^attempt " then errors.fail("%s: %s", path, why) end
  error(why, 0)
end

--- Runs a script, and returns what it returned.
---@param path string from the working folder
---@param given table<string, any>? overrides
---@param text string? the script's, if it has been read already
---@return any
function loader.run(path, given, text)
  if #loads == limits.load_depth then
    errors.fail("scripts load each other more than %d deep, the limit (load_depth)", limits.load_depth)
  end
  text = text or read_script(path)
  local list, chunk = read_overrides(given), compile(path, text)
  loader.install_searcher()
  folders[path] = paths.folder(path)

  local running <close> =
    setmetatable({ path = path, text = text, overrides = list, params = {}, values = {}, modules = {} }, Load)
  loads[#loads + 1] = running
  local _ <close> = overrides.note_origins(list)
  local result = errors.run_script(path, chunk)

  local record = model.record(result)
  if record then
    overrides.apply(record, list)
    record.params = running.values
    record.overrides = values.append(record.overrides or {}, list)
    record.scripts = values.append({ running }, record.scripts or {})
  end
  for _, override in ipairs(list) do
    if not override.used then
      errors.raise(
        path,
        "the override %s matches nothing%s",
        errors.show(override.name),
        override.hint or errors.suggest(override.name, running.params)
      )
    end
  end
  return result
end

--- The scripts that are running, the outermost first.
---@return orrery.Load[]
function loader.running() return values.append({}, loads) end

--- `o.load(path, [overrides])`
---@param path any
---@param given any
---@return any
function loader.load(path, given)
  if type(path) ~= "string" then errors.fail("load takes a file name, not %s", errors.show(path)) end
  return loader.run(paths.resolve(path), given)
end

--- Applies the overrides of the scripts that are running to a model that is about to start. The outermost wins.
---@param record orrery.Model
function loader.override(record)
  for i = #loads, 1, -1 do
    overrides.apply(record, loads[i].overrides)
  end
  if record.imposed then overrides.apply(record, record.imposed) end
end

--- An override has its default's type; a default of false stands for any.
---@param override orrery.Override
---@param default any
---@return any
local function checked(override, default)
  local value = override.value
  if type(default) == "string" and math.type(value) == "integer" then return tostring(value) end
  local is_infinite = type(value) == "number" and not values.is_finite(value)
  if default and value and type(value) ~= type(default) or is_infinite then
    local wanted = is_infinite and "a finite number" or ("like its default, %s"):format(errors.show(default))
    errors.fail("the override of %s must be %s, not %s", override.name, wanted, errors.show(value))
  end
  return value
end

--- `o.params { name = default, ... }`
---@param defaults any
---@return table
function loader.params(defaults)
  if type(defaults) ~= "table" then errors.fail("params takes a table of defaults, not %s", errors.show(defaults)) end
  local params, names, running = {}, errors.sorted_keys(defaults), loads[#loads]
  for _, name in ipairs(names) do
    if type(name) ~= "string" then errors.fail("a param needs a name, not %s", errors.show(name)) end
    params[name] = defaults[name]
  end
  for _, override in ipairs(running and running.overrides or {}) do
    if defaults[override.name] ~= nil then
      params[override.name], override.used = checked(override, defaults[override.name]), true
      override.before = { value = defaults[override.name] }
    end
  end
  for _, name in ipairs(running and names or {}) do
    running.params[#running.params + 1], running.values[name] = name, params[name]
  end
  return setmetatable(params, {
    __index = function(_, key) errors.fail("there is no param %s%s", errors.show(key), errors.suggest(key, names)) end,
  })
end

return loader
