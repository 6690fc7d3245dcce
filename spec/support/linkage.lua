-- Random linkages in a plane with laws on their hinges, both as models and for an independent solver.
local between = require("spec.support.random").between
local o = require "orrery"

local linkage = {}
local G = 9.80665

local LAWS = {
  Friction = function() return { limit = between(0.5, 8) } end,
  Bilinear = function() return { c = between(20, 80), yield = between(1, 4), hardening = between(0, 0.3) } end,
  BoucWen = function() return { c = between(20, 80), yield = between(1, 4), hardening = 0.1, exponent = 2 } end,
  Stop = function() return { min = -between(0.05, 0.4), max = between(0.05, 0.4) } end,
  Cushion = function() return { min = -between(0.05, 0.3), max = between(0.05, 0.3), c = 500, dissipation = 0.3 } end,
}

--- Each link has a point mass at its tip, and a hinge at its parent's; every angle starts at 0.
--- `tie` is "rod", which joins the last tip to the ground, or "gear", which couples two hinges.
function linkage.random(seed, tie, kinds)
  math.randomseed(seed)
  local plan = { laws = {}, tie = tie, ratio = between(0.5, 2), anchor = { between(1, 2), between(1, 2) } }
  for i = 1, math.random(3, 4) do
    local length, angle = between(0.4, 1), between(-2.5, -0.6)
    plan[i] = { r = { length * math.cos(angle), length * math.sin(angle) }, m = between(0.5, 2) }
    plan[i].parent = (tie == "rod" or math.random(3) > 1) and i - 1 or math.random(0, i - 1)
    for _ = 1, math.random(2) do
      local kind = kinds[math.random(#kinds)]
      table.insert(plan.laws, { kind = kind, hinge = i, p = LAWS[kind]() })
    end
  end
  return plan
end

--- For each tip: its place, its velocity for a unit rate of each hinge, and its acceleration at steady rates.
local function tips_of(plan, q, u)
  local tips = { [0] = { x = 0, y = 0, angle = 0, w = 0, ax = 0, ay = 0 } }
  for i, link in ipairs(plan) do
    local from = tips[link.parent]
    local angle, w = from.angle + q[i], from.w + u[i]
    local cos, sin = math.cos(angle), math.sin(angle)
    local x, y = cos * link.r[1] - sin * link.r[2], sin * link.r[1] + cos * link.r[2]
    local tip = { x = from.x + x, y = from.y + y, angle = angle, w = w, jx = {}, jy = {} }
    tip.ax, tip.ay, tips[i] = from.ax - w * w * x, from.ay - w * w * y, tip
    for k = 1, #plan do
      tip.jx[k], tip.jy[k] = 0, 0
    end
    local k = i
    while k > 0 do
      local pivot = tips[plan[k].parent]
      tip.jx[k], tip.jy[k], k = pivot.y - tip.y, tip.x - pivot.x, plan[k].parent
    end
  end
  return tips
end

local function zeros(plan) return table.move({ 0, 0, 0, 0 }, 1, #plan, 1, {}) end

local function reach(plan, tip) return math.sqrt((tip.x - plan.anchor[1]) ^ 2 + (tip.y - plan.anchor[2]) ^ 2) end

local function rod_length(plan) return reach(plan, tips_of(plan, zeros(plan), zeros(plan))[#plan]) end

--- The hinges are `hinge1` and so on, and the laws `law1`.
function linkage.model(plan)
  local m = o.Model()
  for i, link in ipairs(plan) do
    local hinge, rod = o.Revolute { phi_start = 0 }, o.FixedTranslation { r = { link.r[1], link.r[2], 0 } }
    m["hinge" .. i], m["rod" .. i], m["bob" .. i] = hinge, rod, o.PointMass { m = link.m }
    m:chain(link.parent == 0 and m.world or m["rod" .. link.parent], hinge, rod, m["bob" .. i])
  end
  for i, law in ipairs(plan.laws) do
    law.p.on = m["hinge" .. law.hinge].phi
    m["law" .. i] = o[law.kind == "Cushion" and "Stop" or law.kind](law.p)
  end
  if plan.tie == "rod" then
    m.anchor = o.Fixed { r = { plan.anchor[1], plan.anchor[2], 0 } }
    m.tie = o.SphericalSpherical {}
    m:chain(m.anchor, m.tie, m["rod" .. #plan].frame_b)
  elseif plan.tie == "gear" then
    m.tie = o.Coupler { on = { m.hinge1.phi, m.hinge3.phi }, ratios = { plan.ratio, 1 } }
  end
  return m
end

local function dot(a, b)
  local sum = 0
  for k = 1, #a do
    sum = sum + a[k] * b[k]
  end
  return sum
end

--- By Gauss and Jordan, in place.
local function invert(a)
  for p, pivot in ipairs(a) do
    local scale = 1 / pivot[p]
    pivot[p] = 1
    for k = 1, #a do
      pivot[k] = pivot[k] * scale
    end
    for i, row in ipairs(a) do
      local factor = i == p and 0 or row[p]
      row[p] = row[p] - factor
      for k = 1, #a do
        row[k] = row[k] - factor * pivot[k]
      end
    end
  end
  return a
end

--- The inverse of the mass matrix, and the torques of gravity and of the motion.
local function dynamics(plan, tips)
  local mass, torques = {}, zeros(plan)
  for i = 1, #plan do
    mass[i] = zeros(plan)
    for t, link in ipairs(plan) do
      local tip = tips[t]
      torques[i] = torques[i] - link.m * (tip.jx[i] * tip.ax + tip.jy[i] * (tip.ay + G))
      for k = 1, #plan do
        mass[i][k] = mass[i][k] + link.m * (tip.jx[i] * tip.jx[k] + tip.jy[i] * tip.jy[k])
      end
    end
  end
  return invert(mass), torques
end

local function clamp(x, bound) return math.max(-bound, math.min(bound, x)) end

--- What a law that gives resists with, after a move of dx. It keeps its own state in `z`.
local function resistance(law, z, x, v, dx)
  local p = law.p
  if law.kind == "Bilinear" then
    z[law] = clamp((z[law] or 0) + (1 - p.hardening) * p.c * dx, (1 - p.hardening) * p.yield)
    return p.hardening * p.c * x + z[law]
  elseif law.kind == "BoucWen" then
    local was = z[law] or 0
    z[law] = was + p.c / p.yield * dx * (1 - (dx * was > 0 and was * was or 0))
    return p.hardening * p.c * x + (1 - p.hardening) * p.yield * z[law]
  elseif law.kind == "Cushion" then
    local sign = x > 0 and 1 or -1
    local depth = math.max(x - p.max, p.min - x, 0)
    return sign * p.c * depth * math.max(0, 1 + p.dissipation * sign * v)
  end
  return 0
end

--- Each row asks for along . u = rate, with an impulse between low and high.
local function rows_of(plan, tips, q, h, length)
  local rows = {}
  for _, law in ipairs(plan.laws) do
    local along, p, x = zeros(plan), law.p, q[law.hinge]
    along[law.hinge] = 1
    if law.kind == "Friction" then
      rows[#rows + 1] = { along = along, rate = 0, low = -h * p.limit, high = h * p.limit }
    elseif law.kind == "Stop" then
      rows[#rows + 1] = { along = along, rate = (p.min - x) / h, low = 0 }
      rows[#rows + 1] = { along = along, rate = (p.max - x) / h, high = 0 }
    end
  end
  local along, tip = zeros(plan), tips[#plan]
  if plan.tie == "gear" then
    along[1], along[3] = plan.ratio, 1
    rows[#rows + 1] = { along = along, rate = 0 }
  elseif plan.tie == "rod" then
    for k = 1, #plan do
      along[k] = (tip.jx[k] * (tip.x - plan.anchor[1]) + tip.jy[k] * (tip.y - plan.anchor[2])) / length
    end
    rows[#rows + 1] = { along = along, rate = (length - reach(plan, tip)) / h }
  end
  return rows
end

--- Projected Gauss-Seidel, from the last step's impulses.
local function apply_impulses(rows, inverse, u, impulses)
  local function push(row, impulse)
    for k = 1, #u do
      u[k] = u[k] + row.response[k] * impulse
    end
  end
  for r, row in ipairs(rows) do
    row.response, impulses[r] = {}, impulses[r] or 0
    for k = 1, #u do
      row.response[k] = dot(inverse[k], row.along)
    end
    row.mass = 1 / dot(row.along, row.response)
    push(row, impulses[r])
  end
  for _ = 1, 2000 do
    local change = 0
    for r, row in ipairs(rows) do
      local wanted = impulses[r] + row.mass * (row.rate - dot(row.along, u))
      local step = math.max(row.low or -math.huge, math.min(row.high or math.huge, wanted)) - impulses[r]
      push(row, step)
      impulses[r], change = impulses[r] + step, change + math.abs(step)
    end
    if change < 1e-8 then break end
  end
end

--- The angles after a time, by Moreau's time-stepping scheme, which is of first order. Stops do not bounce.
function linkage.solve(plan, duration, h)
  local q, u, z, impulses, length = zeros(plan), zeros(plan), {}, {}, rod_length(plan)
  for _ = 1, math.floor(duration / h + 0.5) do
    local tips = tips_of(plan, q, u)
    local inverse, torques = dynamics(plan, tips)
    for _, law in ipairs(plan.laws) do
      local i = law.hinge
      torques[i] = torques[i] - resistance(law, z, q[i], u[i], h * u[i])
    end
    for i = 1, #u do
      u[i] = u[i] + h * dot(inverse[i], torques)
    end
    apply_impulses(rows_of(plan, tips, q, h, length), inverse, u, impulses)
    for i = 1, #u do
      q[i] = q[i] + h * u[i]
    end
  end
  return q
end

return linkage
