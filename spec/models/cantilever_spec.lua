require "orrery.busted"
local o = require "orrery"
local shell = require "spec.support.shell"

describe("the cantilever", function()
  local function start(load) return o.load(shell.root .. "/models/cantilever.lua", { load = load }):start() end

  it("stores half of a small load's work, as Clapeyron's theorem says", function()
    local sim <close> = start(0.01)
    sim:equilibrium()
    local work = -sim:get "tip.potential_energy"
    assert.close(0.5, (sim:get "world.energy" + work) / work, 1e-4)
  end)

  it("settles where its clamp bears the whole load and its moment", function()
    local sim <close> = start(40)
    sim:simulate { end_time = 15 }
    local x, shear, moment, arm = sim:get "beam.position", 0, 0, 0
    for i, f in ipairs(sim:get "beam.force") do
      if i % 11 == 1 then
        shear, moment = shear + f[2], moment - x[i][2] * f[1]
      end
      if i % 11 == 0 then arm = arm + x[i][1] / 9 end
    end
    assert.close({ -40, -40 * arm }, { shear, moment }, 1e-3)
  end)
end)
