-- An independent method for a plan of mechanisms.lua: six coordinates for each body, joints as constraints on dot
-- products (Haug, Computer Aided Kinematics and Dynamics of Mechanical Systems), and one dense solve.
-- It takes the bodies' poses and velocities from a simulation, and nothing else. All is in world axes.
local vec = require "spec.support.vec"

local add, sub, scale, dot, cross = vec.add, vec.sub, vec.scale, vec.dot, vec.cross
local ZERO, AXES = { 0, 0, 0 }, { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }

local function read_bodies(plan, sim)
  local bodies = { [0] = { R = AXES, origin = ZERO, at = ZERO, x = ZERO, v = ZERO, w = ZERO } }
  for i, body in ipairs(plan.bodies) do
    local function get(key) return sim:get(("body%d.frame_a.%s"):format(i, key)) end
    local R, origin, w = get "R", get "r_0", get "w_0"
    local arm = vec.out_of(R, body.r_cm)
    local function inertia(u) return vec.inertia_times(body.I, R, u) end
    bodies[i] = { first = 6 * i - 6, m = body.m, inertia = inertia, R = R, origin = origin, at = body.at, w = w }
    bodies[i].x, bodies[i].v = add(origin, arm), add(get "v_0", cross(w, arm))
    bodies[i].f, bodies[i].tau = scale(body.m, plan.gravity), cross(inertia(w), w)
  end
  return bodies
end

--- The point of a body that the plan has at `at`. `pull` is the part of its acceleration that velocities give.
local function point_on(body, at)
  local x = add(body.origin, vec.out_of(body.R, sub(at, body.at)))
  local arm = sub(x, body.x)
  local swing = cross(body.w, arm)
  return { body = body, x = x, arm = arm, v = add(body.v, swing), pull = cross(body.w, swing) }
end

local function apply(p, f, tau)
  if not p.body.first then return end
  p.body.f, p.body.tau = add(p.body.f, f), add(p.body.tau, add(tau, cross(p.arm, f)))
end

-- A row is f . (acceleration of b - that of a) + tau . (the same, angular) = rate, for the two bodies' points at b.x.

--- u . (b.x - a.x) has the second derivative `wanted`, with u fixed in a.
local function along(a, b, u, wanted)
  local w, d = a.body.w, sub(b.x, a.x)
  local known = dot(u, sub(b.pull, a.pull)) + 2 * dot(cross(w, u), sub(b.v, a.v)) + dot(cross(w, cross(w, u)), d)
  return { a = a, b = b, f = u, tau = ZERO, rate = (wanted or 0) - known, error = not wanted and dot(u, d) }
end

--- u . v stays 0, with u fixed in a and v in b.
local function square(a, b, u, v)
  local wa, wb = a.body.w, b.body.w
  local known = dot(cross(wa, cross(wa, u)), v) + 2 * dot(cross(wa, u), cross(wb, v)) + dot(u, cross(wb, cross(wb, v)))
  return { a = a, b = b, f = ZERO, tau = cross(v, u), rate = -known, error = dot(u, v) }
end

--- Which of the axes n, p, q a joint keeps from sliding, and which pairs of them it keeps square.
local LOCKS = {
  Revolute = { "npq", "np nq" },
  Prismatic = { "pq", "np nq pq" },
  Cylindrical = { "pq", "np nq" },
  Universal = { "npq", "np" },
  Planar = { "n", "np nq" },
  Spherical = { "npq", "" },
  FreeMotion = { "", "" },
}

local function add_joint(joint, bodies, rows)
  local a, b = point_on(bodies[joint.a], joint.at), point_on(bodies[joint.b], joint.at)
  local axes = { n = joint.n }
  axes.p, axes.q = vec.across(joint.n)
  local function axis(side, key) return vec.out_of(side.body.R, vec.turn(axes[key], joint.turn, joint.angle)) end
  local own = { f = ZERO, tau = ZERO, frame = b }
  for key in LOCKS[joint.kind][1]:gmatch "." do
    table.insert(own, along(a, b, axis(a, key)))
  end
  for u, v in LOCKS[joint.kind][2]:gmatch "(%a)(%a)" do
    table.insert(own, square(a, b, axis(a, u), axis(b, v)))
  end
  local n, beside = axis(a, "n"), point_on(a.body, add(a.body.at, vec.into(a.body.R, sub(b.x, a.body.origin))))
  if joint.d and joint.kind == "Revolute" then
    own.tau = scale(joint.effort - joint.d * dot(n, sub(b.body.w, a.body.w)), n)
    own[#own + 1] = joint.drive and { a = a, b = b, f = ZERO, tau = n, rate = joint.drive }
  elseif joint.d then
    own.f = scale(joint.effort - joint.d * dot(n, sub(b.v, beside.v)), n)
    own[#own + 1] = joint.drive and along(a, b, n, joint.drive)
  end
  apply(b, own.f, own.tau)
  apply(beside, scale(-1, own.f), scale(-1, own.tau))
  table.move(own, 1, #own, #rows + 1, rows)
  return own
end

local function add_driver(driver, bodies, rows)
  local a, b = point_on(bodies[0], driver.at), point_on(bodies[driver.b], driver.at)
  local own = { f = ZERO, tau = ZERO, frame = b }
  for k = 1, 3 do
    table.insert(own, along(a, b, AXES[k], driver.a[k]))
    if driver.fixed then table.insert(own, square(a, b, AXES[k], b.body.R[k % 3 + 1])) end
  end
  table.move(own, 1, #own, #rows + 1, rows)
  return own
end

local function add_rod(rod, bodies, rows)
  local a, b = point_on(bodies[rod.a], rod.from), point_on(bodies[rod.b], rod.to)
  local d, v = sub(b.x, a.x), sub(b.v, a.v)
  local row = { a = a, b = b, f = d, tau = ZERO, rate = -dot(v, v) - dot(d, sub(b.pull, a.pull)) }
  row.error = vec.norm(d) - vec.norm(sub(rod.to, rod.from))
  table.insert(rows, row)
  return { row, f = ZERO, tau = ZERO, frame = b }
end

--- Gaussian elimination with partial pivoting; each row ends in its right-hand side.
local function eliminate(matrix)
  local n, x = #matrix, {}
  for k = 1, n do
    for i = k + 1, n do
      if math.abs(matrix[i][k]) > math.abs(matrix[k][k]) then
        matrix[i], matrix[k] = matrix[k], matrix[i]
      end
    end
    local top = matrix[k]
    for i = k + 1, n do
      local row, factor = matrix[i], matrix[i][k] / top[k]
      for j = k, factor ~= 0 and n + 1 or 0 do
        row[j] = row[j] - factor * top[j]
      end
    end
  end
  for i = n, 1, -1 do
    local sum = matrix[i][n + 1]
    for j = i + 1, n do
      sum = sum - matrix[i][j] * x[j]
    end
    x[i] = sum / matrix[i][i]
  end
  return x
end

--- [M -J'; J 0] [accelerations; multipliers] = [loads; rates]
local function solve(bodies, rows)
  local n, matrix = 6 * #bodies + #rows, {}
  for i = 1, n do
    matrix[i] = setmetatable({}, { __index = function() return 0 end })
  end
  for _, body in ipairs(bodies) do
    for k = 1, 3 do
      local linear, angular = matrix[body.first + k], matrix[body.first + 3 + k]
      linear[body.first + k], linear[n + 1], angular[n + 1] = body.m, body.f[k], body.tau[k]
      table.move(body.inertia(AXES[k]), 1, 3, body.first + 4, angular)
    end
  end
  for i, row in ipairs(rows) do
    row.place = 6 * #bodies + i
    matrix[row.place][n + 1] = row.rate
    for sign, body in pairs { [-1] = row.a.body, [1] = row.b.body } do
      local tau = add(row.tau, cross(sub(row.b.x, body.x), row.f))
      for k = 1, body.first and 6 or 0 do
        local entry = matrix[row.place][body.first + k] + sign * (row.f[k] or tau[k - 3])
        matrix[row.place][body.first + k], matrix[body.first + k][row.place] = entry, -entry
      end
    end
  end
  return eliminate(matrix)
end

--- The accelerations of the bodies, the loads at each joint's, rod's and driver's frame_b, and the worst gap.
return function(plan, sim)
  local bodies, rows, holders = read_bodies(plan, sim), {}, {}
  for i, joint in ipairs(plan.joints) do
    holders["joint" .. i] = add_joint(joint, bodies, rows)
  end
  for i, driver in ipairs(plan.drivers) do
    holders["driver" .. i] = add_driver(driver, bodies, rows)
  end
  for i, rod in ipairs(plan.rods) do
    holders["rod" .. i] = add_rod(rod, bodies, rows)
  end
  for _, spring in ipairs(plan.springs) do
    local a, b = point_on(bodies[spring.a], spring.from), point_on(bodies[spring.b], spring.to)
    local d = sub(b.x, a.x)
    local pull = scale(spring.c * (1 - spring.length / vec.norm(d)), d)
    apply(a, pull, ZERO)
    apply(b, scale(-1, pull), ZERO)
  end

  local x, answer = solve(bodies, rows), { accelerations = {}, loads = {}, gap = 0 }
  for i, body in ipairs(bodies) do
    local origin, k = point_on(body, body.at), body.first
    local a, alpha = { x[k + 1], x[k + 2], x[k + 3] }, { x[k + 4], x[k + 5], x[k + 6] }
    answer.accelerations["body" .. i] = add(add(a, cross(alpha, origin.arm)), origin.pull)
  end
  for name, own in pairs(holders) do
    local f, tau = own.f, own.tau
    for _, row in ipairs(own) do
      f, tau = add(f, scale(x[row.place], row.f)), add(tau, scale(x[row.place], row.tau))
      answer.gap = math.max(answer.gap, math.abs(row.error or 0))
    end
    answer.loads[name] = { f = scale(-1, f), tau = scale(-1, tau) }
  end
  return answer
end
