require "orrery.busted"
local plot = require "orrery.results.plot"

--- The lines of a plot of `f(row)` over `count` rows, a second apart.
local function lines_of(count, f)
  local columns, lines = { {}, {} }, {}
  for row = 1, count do
    columns[1][row], columns[2][row] = row - 1, f(row)
  end
  local record = { names = { "time", "load" }, units = { "s", "N" }, column = function(i) return columns[i] end }
  for line in plot.render(record, { "load" }):gmatch "[^\n]+" do
    lines[#lines + 1] = line
  end
  return lines
end

--- The places of a line's Braille characters, counted from the axis.
local function marks(line)
  local places, place = {}, -12
  for _, code in utf8.codes(line) do
    if code > 0x2800 then places[#places + 1] = place end
    place = place + 1
  end
  return places
end

describe("a terminal plot", function()
  it("names its column and both axes, with units and ranges, within 80 characters", function()
    local lines = lines_of(9, function(row) return row * 10 - 30 end)
    local text = table.concat(lines, "\n")
    assert.matches("load %[N%]\n +60 ┤.*\n +0 ┤.*\n +%-20 ┤.*\n +0 +2 +4 +6 +8\n +time %[s%]", text)
    for _, line in ipairs(lines) do
      assert.is_true(utf8.len(line) <= 80)
    end
  end)

  it("shows a peak and a dip one row wide among 100,000, where they happen", function()
    local lines = lines_of(100001, function(row) return row == 26001 and 7 or row == 76001 and -3 or 0 end)
    assert.matches("^ +7 ┤", lines[2])
    assert.same({ 17 }, marks(lines[2])) -- 26% of 64 characters
    assert.matches("^ +%-3 ┤", lines[11])
    assert.same({ 49 }, marks(lines[11]))
  end)

  it("draws a constant as a level line, and a single row as a dot", function()
    assert.equal(64, #marks(lines_of(2, function() return 5 end)[7]))
    assert.equal(1, #marks(lines_of(1, function() return 5 end)[7]))
  end)

  it("leaves a gap for a value that is not finite", function()
    local lines = lines_of(5, function(row) return row == 3 and 0 / 0 or 1 end)
    assert.close(32, #marks(lines[7]), 2)
  end)
end)
