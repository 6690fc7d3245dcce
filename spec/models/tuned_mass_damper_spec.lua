require "orrery.busted"
local o = require "orrery"
local ode = require "spec.support.ode"
local shell = require "spec.support.shell"

local MODEL = shell.root .. "/models/tuned_mass_damper.lua"

describe("the tuned mass damper", function()
  it("moves, on one storey, as Den Hartog's two masses do", function()
    local mass, ratio, w = 300 * 3.2 * 12 * 8, 0.05, 2 * math.pi / 0.7
    local tuned, zeta = w / (1 + ratio), math.sqrt(3 * ratio / (8 * (1 + ratio)))
    local state = ode.shaken_stack {
      { m = mass, c = mass * w ^ 2, d = 2 * 0.02 * mass * w },
      { m = ratio * mass, c = ratio * mass * tuned ^ 2, d = 2 * zeta * ratio * mass * tuned },
    }
    assert.follows(o.load(MODEL, { storeys = 1 }):simulate { end_time = 6 }, "tuner.s", function(t)
      local y = state(t)
      return y[2] - y[1]
    end, 1e-6)
  end)

  it("splits the first mode into two that share the damper's damping", function()
    local sim <close> = o.load(MODEL, { damping = 0 }):start()
    local damped = {}
    for _, mode in ipairs(sim:modes()) do
      if mode.damping_ratio > 0.03 then table.insert(damped, mode) end
    end
    assert.equal(2, #damped)
    assert.is_true(damped[1].frequency < 1 / 0.7 and damped[2].frequency > 1 / 0.7)
    -- To first order in the mass ratio, the two ratios add up to the damper's own.
    assert.close(math.sqrt(3 * 0.05 / 8.4), damped[1].damping_ratio + damped[2].damping_ratio, 0.01)
  end)
end)
