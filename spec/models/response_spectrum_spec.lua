require "orrery.busted"
local o = require "orrery"
local ode = require "spec.support.ode"
local shell = require "spec.support.shell"

describe("the response spectrum", function()
  for _, period in ipairs { 0.3, 2 } do
    it("is the peak displacement of an oscillator of period " .. period, function()
      local w = 2 * math.pi / period
      local state, peak = ode.shaken_stack { { m = 1, c = w * w, d = 0.1 * w } }, 0
      for step = 1, 12000 do
        peak = math.max(peak, math.abs(state(step / 1000)[1]))
      end
      local results = o.load(shell.root .. "/models/response_spectrum.lua", { period = period }):simulate()
      -- Looking every millisecond misses the crest by at most (w h / 2)^2 / 2 of its height.
      assert.close(peak, results:measure "peak(storey.s)", 1e-4 * peak)
    end)
  end
end)
