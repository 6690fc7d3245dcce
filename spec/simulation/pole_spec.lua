require "orrery.busted"
local expect = require "spec.support.expect"
local models = require "spec.support.models"

local METHODS, STARTS = { "auto", "rk", "radau", "bdf" }, { 0, 1e4, 1.7e9 }

--- Forces whose impulse is infinite, as functions of the time left until their pole.
local POLES = {
  function(left) return 1 / left end,
  function(left) return 1 / math.abs(left) end,
  function(left) return 1 / left ^ 2 end,
  function(left) return 1 / left ^ 3 end,
  function(left) return math.tan(math.pi / 2 - left) end,
}

local function run(slide, options)
  local sim <close> = models.slider(slide):start(options)
  sim:simulate { end_time = options.start_time + 3, num_step = 3 }
  return sim:get "slide.v"
end

for _, method in ipairs(METHODS) do
  describe("under " .. method .. ",", function()
    local function each_setting(starts, check)
      for _, start in ipairs(starts) do
        for _, tolerance in ipairs { 1e-4, 1e-8 } do
          check { method = method, start_time = start, tolerance = tolerance }
        end
      end
    end

    it("no motion goes on through a pole in time", function()
      each_setting(STARTS, function(options)
        for _, force in ipairs(POLES) do
          for _, pole in ipairs { 0.9371, 1.3047, 1.7213 } do
            local function f(t) return force(pole - (t - options.start_time)) end
            expect.error(function() run({ f = f }, options) end, "slide")
          end
        end
      end)
    end)

    it("no mass falls through the centre that attracts it", function()
      each_setting(STARTS, function(options)
        for power = 1, 3 do
          local slide = { f = ("-1 / slide.s^%d"):format(power), s_start = 1 }
          expect.error(function() run(slide, options) end, "slide")
        end
      end)
    end)

    it("a pulse of a microsecond that rises as a pole does gives its whole impulse", function()
      each_setting({ 0 }, function(options)
        local impulse = math.atan(1.3e6) + math.atan(1.7e6)
        local v = run({ f = "1e-6 / ((TIME - 1.3)^2 + 1e-12)" }, options)
        assert.close(1, v / impulse, 100 * options.tolerance)
      end)
    end)

    it("a mass comes back from a micrometre off a centre that repels it, with its energy", function()
      each_setting({ 0 }, function(options)
        local v = run({ f = "5e-7 / slide.s^2", s_start = 1, v_start = -1 }, options)
        assert.close(math.sqrt(1 + 1e-6 - 1e-6 / 2), v, 1000 * options.tolerance)
      end)
    end)
  end)
end
