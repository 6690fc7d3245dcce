require "orrery.busted"
local o = require "orrery"
local shell = require "spec.support.shell"

describe("the flag", function()
  it("and its mast gain the momentum that the wind and the ground give them", function()
    local m = o.load(shell.root .. "/models/flag.lua")
    local sim <close> = m:start { outputs = { "ground.frame_b.f[1]", "ground.frame_b.f[3]" } }
    local r, step = sim:simulate { end_time = 0.5, print_interval = 1e-4 }, 1e-4
    local given = { 12 * 0.5, 0 }
    for k, name in ipairs { "ground.frame_b.f[1]", "ground.frame_b.f[3]" } do
      local f = r:column(name)
      for i = 2, #f do
        given[k] = given[k] - step * (f[i - 1] + f[i]) / 2
      end
    end
    local mast = 2700 * 3 * math.pi * (0.05 ^ 2 - 0.044 ^ 2) / 4
    local gained = { 0, mast * sim:get "mast.v_0[3] + 1.5 * bend.w * COS(bend.phi)" }
    for _, v in ipairs(sim:get "cloth.velocity") do
      gained = { gained[1] + 0.3 / 117 * v[1], gained[2] + 0.3 / 117 * v[3] }
    end
    assert.close(given, gained, 1e-4)
  end)
end)
