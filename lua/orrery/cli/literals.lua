-- Values as they are typed on the command line. They are read, never run.
local console = require "orrery.cli.console"
local errors = require "orrery.errors"
local paths = require "orrery.paths"

local literals = {}

local BRACKETS = { ["("] = "^%b()", ["["] = "^%b[]", ["{"] = "^%b{}", ['"'] = '^%b""' }

---@param text string
local function trim(text)
  return text:match "^%s*(.*%S)" or ""
end

--- Cuts text at each separator that stands outside brackets and double quotes, and trims the pieces.
---@param text string
---@param separator string one character
---@return string[]
function literals.split(text, separator)
  local pieces, first, at = {}, 1, 1
  while at <= #text do
    local character = text:sub(at, at)
    if character == separator then
      pieces[#pieces + 1], first = trim(text:sub(first, at - 1)), at + 1
    elseif BRACKETS[character] then
      at = select(2, text:find(BRACKETS[character], at)) or at
    end
    at = at + 1
  end
  pieces[#pieces + 1] = trim(text:sub(first))
  return pieces
end

---@param text string with its braces
---@return any[]
local function list(text)
  if not text:find "^%b{}$" then console.wrong_usage("--set: the braces of %s do not match", errors.show(text)) end
  local items = literals.split(text:sub(2, -2), ",")
  if items[#items] == "" then items[#items] = nil end
  local values = {}
  for i, item in ipairs(items) do
    if item == "" then console.wrong_usage("--set: item %d of %s is empty", i, errors.show(text)) end
    values[i] = literals.value(item)
  end
  return values
end

--- A number, true, false, a list in braces, or else text. Quotes keep anything as text.
---@param text string
---@return any
function literals.value(text)
  if text == "true" or text == "false" then return text == "true" end
  if text:sub(1, 1) == "{" then return list(text) end
  local value = tonumber(text) or text:match '^"(.*)"$' or text:match "^'(.*)'$" or text
  if type(value) == "string" then paths.from_command_line[value] = true end
  return value
end

--- The two sides of NAME=VALUE.
---@param text string
---@return string name
---@return string value
function literals.assignment(text)
  local name, value = text:match "^([^=]*)=(.*)$"
  if not name or trim(name) == "" then console.wrong_usage("--set takes NAME=VALUE, not %s", errors.show(text)) end
  return trim(name), trim(value)
end

--- The overrides that some --set flags ask for. The last one for a name holds.
---@param assignments string[]
---@return table<string, any>
function literals.overrides(assignments)
  local overrides = {}
  for _, text in ipairs(assignments) do
    local name, value = literals.assignment(text)
    overrides[name] = literals.value(value)
  end
  return overrides
end

return literals
