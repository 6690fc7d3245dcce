-- Gathers typed lines until they make a whole: a Lua chunk, or a command for the simulation.
local reader = {}

---@param text string
---@return "xml"|"call"|nil
local function deck_form(text)
  if text:find "^%s*<" then return "xml" end
  local name = text:match "^%s*(%u+)%s*%("
  return (name == "ARRAY" or name == "VARIABLE" or name == "SIMULATE" or name == "STOP") and "call" or nil
end

---@param text string
---@param pattern string
---@return integer
local function count(text, pattern) return select(2, text:gsub(pattern, "")) end

---@param text string
---@param form string
---@return boolean
local function deck_is_open(text, form)
  if form == "call" then
    text = text:gsub('"[^"\n]*"', ""):gsub("'[^'\n]*'", ""):gsub("#[^\n]*", "")
    return count(text, "%(") > count(text, "%)")
  end
  text = text:gsub("<!%-%-.-%-%->", ""):gsub("<%?.-%?>", "")
  return text:find "<[^>]*$" ~= nil or count(text, "<%a") > count(text, "</") + count(text, "/>")
end

--- An entry's own locals would end with it, so a leading `local` is dropped: lines pasted from a script then work.
---@param text string
---@param first_line integer
---@param globals table
---@return function? chunk
---@return string? why
local function compile(text, first_line, globals)
  local padding = ("\n"):rep(first_line - 1)
  -- A variable to be closed rules out a tail call, which would lose the line.
  local chunk = load(padding .. "local _ <close> = nil return " .. text, "=stdin", "t", globals)
    or load(padding .. text:gsub("^%s*local%s+", ""), "=stdin", "t", globals)
  if chunk then return chunk end
  return load(padding .. text, "=stdin", "t", globals)
end

--- What some lines amount to. All is nil while they are unfinished.
---@param text string
---@param first_line integer
---@param globals table
---@return function|string? entry a chunk, or the text of a command
---@return string? why it is neither
function reader.parse(text, first_line, globals)
  local form = deck_form(text)
  if form then return not deck_is_open(text, form) and text or nil end
  local chunk, why = compile(text, first_line, globals)
  if chunk then return chunk end
  ---@cast why string
  local _, as_expression = load("return " .. text)
  local is_bare = text:find "^%s*[%w_.]+%s*$"
  if not is_bare and (why:find "<eof>$" or (as_expression or ""):find "<eof>$") then return nil end
  return nil, why
end

return reader
