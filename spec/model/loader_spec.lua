require "orrery.busted"
local expect = require "spec.support.expect"
local o = require "orrery"
local shell = require "spec.support.shell"

local SCRIPT = [[
local o = require "orrery"
local p = o.params { c = 4 }
local m = o.Model()
m.slide = o.Prismatic { n = { 1, 0, 0 }, c = p.c, s_start = require "start" }
m.block = o.Body { m = 1 }
m:chain(m.world, m.slide, m.block)
m:experiment { end_time = 1 }
return m
]]

describe("a script", function()
  local path = shell.folder { ["model.lua"] = SCRIPT, ["start.lua"] = "return 0.5" } .. "/model.lua"

  it("takes overrides of its params and parameters, and finds modules beside it", function()
    assert.close(0.5 * math.cos(2), o.load(path):simulate():last "slide.s", 1e-7)
    assert.close(0.5 * math.cos(3), o.load(path, { c = 18, ["block.m"] = 2 }):simulate():last "slide.s", 1e-7)
  end)

  it("refuses an override that matches nothing, or does not fit", function()
    assert.error_matches(function() o.load(path, { ["block.mas"] = 2 }) end, "block.mas")
    assert.error_matches(function() o.load(path, { cc = 2 }) end, "cc")
    expect.error(function() o.load(path, { c = "stiff" }) end, "override of c")
  end)

  it("reads the same with a byte-order mark, CRLF, and accents and blanks in its path", function()
    local name = "modèle d'été.lua"
    local folder = shell.folder { [name] = "\u{FEFF}" .. SCRIPT:gsub("\n", "\r\n"), ["start.lua"] = "return 1\r\n" }
    assert.close(math.cos(2), o.load(folder .. "/" .. name):simulate():last "slide.s", 1e-7)
  end)

  it("names its own file and line in an error that the start finds", function()
    local folder = shell.folder { ["loose.lua"] = SCRIPT:gsub("m:chain[^\n]*", ""), ["start.lua"] = "return 1" }
    expect.error(function() o.load(folder .. "/loose.lua"):start() end, "loose.lua:4:", "slide")
  end)
end)
