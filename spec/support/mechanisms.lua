-- Seeded random mechanisms. A plan is laid out in the ground's axes with every joint at zero, so its loops close.
local between = require("spec.support.random").between
local o = require "orrery"
local vec = require "spec.support.vec"

local mechanisms = {}

local FREEDOMS =
  { Revolute = 1, Prismatic = 1, Cylindrical = 2, Universal = 2, Planar = 3, Spherical = 3, FreeMotion = 6 }
local KINDS = { "Revolute", "Revolute", "Prismatic", "Cylindrical", "Universal", "Planar", "Spherical", "FreeMotion" }

local function point(size) return { between(-size, size), between(-size, size), between(-size, size) } end
local function direction() return vec.unit(point(1)) end

local function add_body(plan)
  local I = { I_11 = between(0.2, 0.3), I_22 = between(0.2, 0.3), I_33 = between(0.2, 0.3) }
  I.I_21, I.I_31, I.I_32 = table.unpack(point(0.02))
  table.insert(plan.bodies, { at = point(1), m = between(0.5, 3), r_cm = point(0.2), I = I })
  return #plan.bodies
end

--- Keeps a joint to the plan's kind of motion: slides alone, or hinges along and slides across a world axis.
local function restrict(plan, joint)
  if plan.slides then joint.kind = "Prismatic" end
  if plan.line then
    joint.turn, joint.n = plan.line, vec.scale(joint.angle > 0 and 1 or -1, plan.line)
  end
  if not plan.normal then return end
  joint.kind, joint.turn = joint.kind == "Prismatic" and joint.kind or "Revolute", { 0, 0, 0 }
  joint.turn[plan.normal], joint.n[plan.normal] = joint.angle > 0 and 1 or -1, 0
  joint.n = joint.kind == "Revolute" and joint.turn or vec.unit(joint.n)
end

--- Joins two bodies, either way round; 0 is the ground. The joint's frames are turned by `angle` about `turn`.
local function add_joint(plan, a, b, kind)
  if math.random(2) == 1 then
    a, b = b, a
  end
  local joint =
    { kind = kind, a = a, b = b, at = point(1), turn = direction(), angle = between(-3, 3), n = direction() }
  restrict(plan, joint)
  if FREEDOMS[joint.kind] == 1 and not plan.conservative then
    joint.d, joint.effort = between(0, 1), between(-2, 2)
  end
  table.insert(plan.joints, joint)
  return joint
end

--- A new chain between two bodies, with freedoms enough that none of its constraints is redundant.
local function add_loop(plan)
  local first = plan.floating and 1 or 0
  local from, to, freedoms = math.random(first, #plan.bodies), math.random(first, #plan.bodies), 0
  while freedoms < 5 do
    local body, kind = add_body(plan), KINDS[math.random(#KINDS - 1)]
    from, freedoms = body, freedoms + FREEDOMS[add_joint(plan, from, body, kind).kind]
  end
  add_joint(plan, from, to, "Spherical")
end

local function add_line(plan, list, body)
  local other = math.random(plan.floating and 1 or 0, body - 1)
  table.insert(
    list,
    { a = other, b = body, from = point(1), to = point(1), c = between(5, 30), length = between(0.5, 1) }
  )
end

--- The settings are `bodies`, `loops`, and the flags `conservative`, `floating` (in space, and moving) and `drivers`.
--- With `slides` nothing turns, with `line` as well the free ones are parallel, and with `normal` all moves across that
--- world axis. With `friction`, about half of the joints stick.
function mechanisms.plan(seed, settings)
  math.randomseed(seed)
  local plan = { bodies = {}, joints = {}, springs = {}, rods = {}, drivers = {} }
  plan.conservative, plan.floating = settings.conservative, settings.floating
  plan.slides, plan.normal, plan.line = settings.slides, settings.normal, settings.line and direction()
  plan.gravity = plan.floating and { 0, 0, 0 } or point(6)
  for body = 1, settings.bodies do
    add_body(plan)
    if plan.floating and body == 1 then
      plan.launch = { v_start = point(1), w_start = point(2) }
    elseif settings.drivers and math.random(4) == 1 then
      local driver = { b = body, at = point(1), a = point(2), fixed = math.random(2) == 1 }
      driver.fixed = driver.fixed or plan.slides or plan.normal ~= nil
      table.insert(plan.drivers, driver)
    else
      local joint = add_joint(plan, math.random(plan.floating and 1 or 0, body - 1), body, KINDS[math.random(#KINDS)])
      if settings.drivers and joint.d and math.random(3) == 1 then joint.drive = between(-2, 2) end
      if joint.drive and plan.line then joint.n = direction() end
      if settings.friction and not joint.drive then joint.friction = between(0, 10) end
    end
    if body > 1 and math.random(2) == 1 then add_line(plan, plan.springs, body) end
  end
  for _ = 1, settings.loops or 0 do
    add_loop(plan)
  end
  if settings.loops then
    add_joint(plan, #plan.bodies, add_body(plan), "Spherical")
    add_line(plan, plan.rods, #plan.bodies)
  end
  return plan
end

--- A train of planar loops, each hung between two of the latest bodies, so that three rows of each are redundant.
--- The bodies' masses lie out of the plane. The settings are `loops`, and the flags `massless` (some) and `driven`.
function mechanisms.planar_plan(seed, settings)
  math.randomseed(seed)
  local plan = { bodies = {}, joints = {}, springs = {}, rods = {}, drivers = {}, gravity = point(6) }
  local function join(a, b, slides)
    local joint, angle = add_joint(plan, a, b, slides and "Prismatic" or "Revolute"), between(-3, 3)
    joint.angle, joint.n = 0, slides and { math.cos(angle), math.sin(angle), 0 } or { 0, 0, 1 }
    return b
  end
  join(0, add_body(plan))
  plan.joints[1].drive = settings.driven and 0.3 or nil
  for _ = 1, settings.loops do
    local from, to, links = #plan.bodies, math.max(#plan.bodies - math.random(4), 0), math.random(2, 3)
    for k = 1, links do
      from = join(from, add_body(plan), k == 1 and math.random(4) == 1)
      if settings.massless and k == 2 then
        plan.bodies[from].m, plan.bodies[from].I = 0, { I_11 = 0, I_22 = 0, I_33 = 0 }
      end
    end
    join(from, to)
  end
  return plan
end

local function joint_of(joint)
  local p, across = { n = joint.n }, vec.across(joint.n)
  if joint.kind == "Universal" then
    p = { n_a = joint.n, n_b = across }
  elseif joint.kind == "Planar" then
    p.n_x = across
  elseif FREEDOMS[joint.kind] >= 3 then
    p = {}
  elseif FREEDOMS[joint.kind] == 1 then
    p.d, p.acceleration, p[joint.kind == "Revolute" and "tau" or "f"] = joint.d, joint.drive, joint.effort
  end
  return o[joint.kind](p)
end

--- The plan's components, as { name, component }, and its connections, as pairs of frames with their paths.
local function parts_of(plan, place)
  local parts, links = {}, {}
  local function add(name, component) table.insert(parts, { name, component }) end
  local function link(a, b) table.insert(links, { a, b }) end
  local function mount(name, body, at, joint)
    local r = body == 0 and at or vec.sub(at, plan.bodies[body].at)
    add(name, o.FixedRotation { r = r, n = joint and joint.turn, angle = joint and joint.angle })
    link(body == 0 and "ground.frame_b" or "body" .. body .. ".frame_a", name .. ".frame_a")
    return name .. ".frame_b"
  end
  local function span(name, component, item)
    add(name, component)
    link(mount(name .. "_a", item.a, item.from or item.at, item.turn and item), name .. ".frame_a")
    link(mount(name .. "_b", item.b, item.to or item.at, item.turn and item), name .. ".frame_b")
  end

  add("ground", o.FixedRotation(place))
  link("world.frame_b", "ground.frame_a")
  for i, body in ipairs(plan.bodies) do
    local p = { m = body.m, r_cm = body.r_cm }
    for key, value in pairs(body.I) do
      p[key] = value
    end
    add("body" .. i, o.Body(p))
  end
  if plan.launch then span("launch", o.FreeMotion(plan.launch), { a = 0, b = 1, at = plan.bodies[1].at }) end
  for i, joint in ipairs(plan.joints) do
    span("joint" .. i, joint_of(joint), joint)
  end
  for i, line in ipairs(plan.springs) do
    span("spring" .. i, o.Spring { c = line.c, s_unstretched = line.length }, line)
  end
  for i, line in ipairs(plan.rods) do
    span("rod" .. i, o.SphericalSpherical {}, line)
  end
  for i, driver in ipairs(plan.drivers) do
    local a = driver.a
    add(
      "driver" .. i,
      o.PrescribedAcceleration {
        a_x = a[1],
        a_y = a[2],
        a_z = a[3],
        r_start = driver.at,
        fixed_orientation = driver.fixed,
      }
    )
    link(mount("driver" .. i .. "_b", driver.b, driver.at), "driver" .. i .. ".frame_b")
  end
  return parts, links
end

local function shuffle(list)
  for i = #list, 2, -1 do
    local j = math.random(i)
    list[i], list[j] = list[j], list[i]
  end
end

--- The model, and its connections. `shuffle` seeds another order; `place` = { r, n, angle } moves and turns it all.
function mechanisms.build(plan, settings)
  local place = settings and settings.place or { n = { 1, 0, 0 }, angle = 0 }
  local parts, links = parts_of(plan, place)
  if settings and settings.shuffle then
    math.randomseed(settings.shuffle)
    shuffle(parts)
    shuffle(links)
    for _, pair in ipairs(links) do
      shuffle(pair)
    end
  end
  local m, g = o.Model(), vec.norm(plan.gravity)
  m.world = o.World { g = g, n = g > 0 and vec.turn(plan.gravity, place.n, place.angle) or nil }
  for _, part in ipairs(parts) do
    m[part[1]] = part[2]
  end
  for i, joint in ipairs(plan.joints) do
    if joint.friction then m["friction" .. i] = o.Friction { on = m["joint" .. i].s, limit = joint.friction } end
  end
  local function frame(path) return m[path:match "^[^.]*"][path:match "[^.]*$"] end
  for _, pair in ipairs(links) do
    m:connect(frame(pair[1]), frame(pair[2]))
  end
  return m, links
end

return mechanisms
