require "orrery.busted"
local o = require "orrery"
local ode = require "spec.support.ode"
local shell = require "spec.support.shell"

local sin, cos, G, SPEED = math.sin, math.cos, 9.80665, 13.9

local function deceleration(t) return SPEED / 0.06 * math.max(0, math.min(t / 0.02, 1, (0.08 - t) / 0.02)) end

--- A one-sided spring whose damping grows smoothly over the first 0.01 of its depth.
local function contact(depth, rate, stiffness, damping)
  local u = math.min(depth / 0.01, 1)
  return depth > 0 and math.max(0, stiffness * depth + damping * u * u * (3 - 2 * u) * rate) or 0
end

--- Lagrange's equations in the sled's frame, for the torso's and the head's angles from upright.
local function occupant(t, y)
  local torso, head, w_torso, w_head = table.unpack(y)
  local dx, dy = 0.5 * sin(torso) + 0.2, 0.5 * cos(torso) - 0.5
  local length = math.sqrt(dx * dx + dy * dy)
  local lever = 0.5 * (dx * cos(torso) - dy * sin(torso)) / length
  local belt = contact(length - 0.225, lever * w_torso, 8e4, 600)
  local neck = 250 * (head - torso) + 4 * (w_head - w_torso)
  local hip = contact(-torso, -w_torso, 2e4, 300) - 10 * w_torso

  local a, coupling = deceleration(t), 5 * 0.5 * 0.16
  local m11, m12, m22 = 0.8 + 30 * 0.25 ^ 2 + 5 * 0.5 ^ 2, coupling * cos(head - torso), 0.02 + 5 * 0.16 ^ 2
  local q1 = (30 * 0.25 + 5 * 0.5) * (a * cos(torso) + G * sin(torso))
    + hip
    + neck
    - belt * lever
    + coupling * sin(head - torso) * w_head ^ 2
  local q2 = 5 * 0.16 * (a * cos(head) + G * sin(head)) - neck - coupling * sin(head - torso) * w_torso ^ 2
  local determinant = m11 * m22 - m12 * m12
  return { w_torso, w_head, (m22 * q1 - m12 * q2) / determinant, (m11 * q2 - m12 * q1) / determinant }
end

describe("the crash sled", function()
  local model = o.load(shell.root .. "/models/crash_sled.lua")

  it("stops in the distance of a symmetric pulse", function()
    local results = model:simulate { outputs = { "sled.r", "sled.v" } }
    assert.close({ SPEED * 0.04, 0, 0 }, results:last "sled.r", 1e-8)
    assert.close({ 0, 0, 0 }, results:last "sled.v", 1e-8)
  end)

  it("throws its occupant as Lagrange's equations do", function()
    local results, state = model:simulate(), ode.solution(occupant, { 0, 0, 0, 0 }, 2e-5)
    for _, t in ipairs(results:column "time") do
      local y = state(t)
      assert.close({ y[1], y[2] - y[1] }, { results:at(t, "hip.phi"), results:at(t, "neck.phi") }, 1e-5)
    end
  end)
end)
