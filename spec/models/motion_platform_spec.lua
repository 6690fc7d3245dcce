require "orrery.busted"
local o = require "orrery"
local shell = require "spec.support.shell"

local MODEL = shell.root .. "/models/motion_platform.lua"
local G, W = 9.80665, math.pi
local M_DECK, M_CABIN = 500 * math.pi * 0.8 ^ 2 * 0.05, 400

describe("the motion platform", function()
  it("makes the motion that its legs' lengths were worked out from", function()
    local results = o.load(MODEL):simulate { num_step = 40, outputs = { "deck.r_0", "deck.w_0" } }
    assert.follows(
      results,
      "deck.r_0",
      function(t) return { 0.15 * math.sin(W * t), 1.2 + 0.08 * math.sin(2 * W * t), 0 } end,
      1e-7
    )
    assert.follows(results, "deck.w_0", function(t) return { 0, 0, 0.2 * W * math.cos(W * t) } end, 1e-7)
  end)

  it("shares a heaving load equally among six light legs", function()
    local results = o.load(MODEL, { surge = 0, pitch = 0, leg_density = 0 }):simulate { num_step = 40 }
    local spread = 1.1 ^ 2 + 0.7 ^ 2 - 2 * 1.1 * 0.7 * math.cos(math.rad(40)) -- a leg's level reach, squared
    for i = 1, 6 do
      assert.follows(results, "leg" .. i .. ".ram.effort", function(t)
        local heave = 0.08 * math.sin(2 * W * t)
        local lift = (M_DECK + M_CABIN) * (G - 4 * W * W * heave) / 6
        return lift * math.sqrt(spread + (1.2 + heave) ^ 2) / (1.2 + heave)
      end, 1e-4)
    end
  end)

  it("gains the energy that its actuators put in", function()
    local powers = {}
    for i = 1, 6 do
      powers[i] = ("leg%d.ram.effort * leg%d.ram.v"):format(i, i)
    end
    local outputs = { "world.energy", { table.concat(powers, " + "), as = "power" } }
    local results = o.load(MODEL):simulate { end_time = 0.3, print_interval = 0.005, outputs = outputs }
    local power, work = results:column "power", 0
    for row = 2, #power, 2 do
      work = work + 0.005 / 3 * (power[row - 1] + 4 * power[row] + power[row + 1])
    end -- Simpson
    assert.close(work, results:last "world.energy" - results:at(0, "world.energy"), 1e-3)
  end)
end)
