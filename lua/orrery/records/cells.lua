-- Cuts a line of a record into cells.
local cells = {}

--- Stands for any run of blanks and tabs, as a separator.
cells.BLANKS = " "

---@param line string
---@param separator string
---@param into string[]
---@return integer count
local function split_quoted(line, separator, into)
  local count, at = 0, 1
  local gap, stop = separator == "\t" and "^ *()" or "^%s*()", separator == cells.BLANKS and "%s" or separator
  while at <= #line + 1 do
    at = line:match(gap, at)
    local close = line:byte(at) == 34 and line:find('"', at + 1, true)
    while close and line:byte(close + 1) == 34 do
      close = line:find('"', close + 2, true)
    end
    local after = line:find(stop, close or at) or #line + 1
    local is_whole = close and not line:sub(close + 1, after - 1):find "%S"
    local cell = is_whole and line:sub(at + 1, close - 1):gsub('""', '"') or line:sub(at, after - 1)
    count, at = count + 1, after + 1
    into[count] = cell:match "^%s*(.*%S)" or ""
  end
  return count
end

local PATTERNS = { [cells.BLANKS] = "%S+", [","] = "([^,]*),", [";"] = "([^;]*);", ["\t"] = "([^\t]*)\t" }

--- Fills a list with the cells, unquoted and trimmed, and returns their count without the empty ones at the end.
---@param line string
---@param separator string
---@param into string[] what lies past the count is left over
---@return integer count
function cells.split(line, separator, into)
  local count = 0
  if line:find('"', 1, true) then
    count = split_quoted(line, separator, into)
  else
    local is_padded = separator ~= cells.BLANKS and line:find(separator == "\t" and " " or "%s")
    for cell in (line .. separator):gmatch(PATTERNS[separator]) do
      count = count + 1
      into[count] = is_padded and (cell:match "^%s*(.*%S)" or "") or cell
    end
  end
  while into[count] == "" do
    count = count - 1
  end
  return count
end

---@param line string
---@param separator string
---@return string[]
function cells.of(line, separator)
  local all = {}
  return table.move(all, 1, cells.split(line, separator, all), 1, {})
end

--- A line of data without a remark after it.
---@param line string
---@return string
function cells.without_remark(line)
  local remark = line:find("#", 1, true) and line:find "%s#%s"
  return remark and line:sub(1, remark - 1) or line
end

return cells
