require "orrery.busted"
local o = require "orrery"
local shell = require "spec.support.shell"

local G, W, CRANK, ROD, LOAD = 9.80665, 20 * math.pi, 0.06, 0.22, 400
local M_CRANK, M_ROD, I_ROD, M_PISTON = 0.8, 0.5, 2e-3, 7700 * math.pi * 0.03 ^ 2 * 0.05

--- Newton's and Euler's laws on the closed-form motion, from the piston back to the motor.
local function loads(t)
  local x, y = CRANK * math.cos(W * t), CRANK * math.sin(W * t) -- the crank pin
  local run = math.sqrt(ROD ^ 2 - y ^ 2) -- the rod spans { run, -y }
  local w_rod = -W * x / run
  local a_rod = (W * W - w_rod ^ 2) * y / run
  local a_piston = -W * W * x + a_rod * y - w_rod ^ 2 * run
  local ax, ay = (a_piston - W * W * x) / 2, -W * W * y / 2 -- the rod's centre

  local wrist_x = M_PISTON * a_piston + LOAD -- from the rod on the piston
  local pin_x = wrist_x + M_ROD * ax -- from the crank on the rod
  local wrist_y = -(2 * I_ROD * a_rod + y * (wrist_x + pin_x) + run * M_ROD * (ay + G)) / (2 * run)
  local pin_y = wrist_y + M_ROD * (ay + G)
  return {
    ["bore.s"] = x + run,
    ["motor.effort"] = x * pin_y - y * pin_x + M_CRANK * G * x / 2,
    main_bearing_x = pin_x - M_CRANK * W * W * x / 2,
    main_bearing_y = pin_y + M_CRANK * (G - W * W * y / 2),
    side_thrust = M_PISTON * G - wrist_y,
  }
end

describe("the slider-crank", function()
  it("needs the torque and bears the loads that Newton and Euler give, none of them indeterminate", function()
    local sim <close> = o.load(shell.root .. "/models/slider_crank.lua"):start()
    local results = sim:simulate()
    for name in pairs(loads(0)) do
      assert.follows(results, name, function(t) return loads(t)[name] end, 1e-5)
    end
    assert.same({}, sim:warnings())
  end)
end)
