require "orrery.busted"
local o = require "orrery"
local ode = require "spec.support.ode"
local shell = require "spec.support.shell"

local MODEL = shell.root .. "/models/kapitza_pendulum.lua"
local G, LENGTH, AMPLITUDE = 9.80665, 0.25, 0.02

describe("Kapitza's pendulum", function()
  it("obeys the pendulum's equation with the pivot's acceleration added to gravity", function()
    local w = 2 * math.pi * 30
    local state = ode.solution(
      function(t, y) return { y[2], (G - AMPLITUDE * w * w * math.cos(w * t)) / LENGTH * math.sin(y[1]) } end,
      { 0.3, 0 },
      1e-4
    )
    local results = o.load(MODEL, { friction = 0 }):simulate { end_time = 1 }
    assert.follows(results, "hinge.phi", function(t) return state(t)[1] end, 1e-5)
  end)

  it("stands just above Kapitza's frequency and falls just below it", function()
    local critical = math.sqrt(2 * G * LENGTH) / AMPLITUDE / (2 * math.pi)
    local function swing(frequency)
      return o.load(MODEL, { frequency = frequency, tilt = 0.05 }):simulate():measure "peak(hinge.phi)"
    end
    assert.is_true(swing(1.05 * critical) < 0.1)
    assert.is_true(swing(0.95 * critical) > math.pi / 2)
  end)
end)
