require "orrery.busted"
local o = require "orrery"
local shell = require "spec.support.shell"
local ode = require "spec.support.ode"

describe("the quarter car", function()
  it("crosses the bump as two masses and a lagging actuator do", function()
    local function rise(u) return u <= 0 and 0 or u >= 1 and 1 or u ^ 3 * (10 - 15 * u + 6 * u * u) end
    local state = ode.solution(function(t, y)
      local wheel, body, wheel_rate, body_rate, sensed = table.unpack(y)
      local tyre = 200e3 * (0.05 * (rise((t - 0.2) / 0.15) - rise((t - 0.35) / 0.15)) - wheel)
      local strut = 20e3 * (wheel - body) + 1000 * (wheel_rate - body_rate) - 3000 * sensed
      return { wheel_rate, body_rate, (tyre - strut) / 40, strut / 300, (body_rate - sensed) / 0.02 }
    end, { 0, 0, 0, 0, 0 }, 2.5e-4)
    local at_rest = 0.8 - 340 * 9.80665 / 200e3 - 300 * 9.80665 / 20e3
    local r = o.load(shell.root .. "/models/quarter_car.lua"):simulate { end_time = 1.5 }
    assert.follows(r, "body.r_0[2]", function(t) return at_rest + state(t)[2] end, 1e-7)
  end)
end)
