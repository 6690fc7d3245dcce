require "orrery.busted"
local o = require "orrery"
local shell = require "spec.support.shell"

describe("the gantry crane", function()
  local function start() return o.load(shell.root .. "/models/gantry_crane.lua"):start() end
  local LEFT = "peak(IF(TIME - 15: 0, 0, sway.phi))"

  it("is left swaying by a plain move, as three steps in acceleration leave a linear pendulum", function()
    local r, w = start():simulate(), math.sqrt(9.80665 / 4)
    assert.close(0.25 * 6 ^ 2, r:last "trolley.r[1]", 1e-9)
    assert.close(0.25 / 9.80665 * 4 * math.sin(w * 3) ^ 2, r:measure(LEFT), 1e-4)
  end)

  it("arrives at the same place without sway, once the deck has shaped the move", function()
    local sim <close> = start()
    sim:commands(shell.root .. "/models/decks/shaped_move.xml")
    assert.close(9, sim:get "trolley.r[1]", 1e-9)
    assert.close(0, sim:results():measure(LEFT), 1e-4)
  end)
end)
