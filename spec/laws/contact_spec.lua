require "orrery.busted"
local between = require("spec.support.random").between
local expect = require "spec.support.expect"
local models = require "spec.support.models"
local o = require "orrery"

local G = models.G

local function vector(size) return { between(-size, size), between(-size, size), between(-size, size) } end

local function cross(a, b)
  return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
end

--- A body `name` with the shape `name_shape`.
local function add_body(m, name, body, shape)
  m[name], m[name .. "_shape"] = o.Body(body), shape
  m:connect(m[name].frame_a, shape.frame_a)
  return shape
end

--- A uniform `block` of 10 kg, at rest on `floor`, which `ground` shakes.
local function standing_block(size, contact, a_x)
  local m, x, y, z = o.Model(), table.unpack(size)
  m.ground, m.floor = o.PrescribedAcceleration { a_x = a_x }, o.ContactPlane()
  m:connect(m.ground.frame_b, m.floor.frame_a)
  local sag = (10 * G / (4 * contact.c)) ^ (1 / (contact.exponent or 1))
  local body = { m = 10, r_start = { 0, y / 2 - sag, 0 } }
  body.I_11, body.I_22, body.I_33 = (y * y + z * z) / 1.2, (x * x + z * z) / 1.2, (x * x + y * y) / 1.2
  contact.a, contact.b = m.floor, add_body(m, "block", body, o.ContactBox { size = size })
  m.touch = o.Contact(contact)
  return m, sag
end

local function dropped_ball(contact, height)
  local m = o.Model()
  m.floor = o.ContactPlane()
  m:connect(m.world.frame_b, m.floor.frame_a)
  local body = { m = 2, I_11 = 0.008, I_22 = 0.008, I_33 = 0.008, r_start = { 0, 0.1 + height, 0 } }
  contact.a, contact.b = m.floor, add_body(m, "ball", body, o.ContactSphere { radius = 0.1 })
  m.touch = o.Contact(contact)
  return m
end

describe("contact between free bodies", function()
  local SHAPES = {
    plane = function() return o.ContactPlane { n = { 1, between(-0.3, 0.3), between(-0.3, 0.3) } } end,
    sphere = function() return o.ContactSphere { radius = between(0.3, 0.5) } end,
    box = function() return o.ContactBox { size = { between(0.4, 0.8), 0.7, 0.6 }, center = vector(0.05) } end,
  }
  local PAIRS = { { "plane", "sphere" }, { "plane", "box" }, { "sphere", "sphere" }, { "box", "sphere" } }

  --- Two spinning bodies meet off centre.
  local function collision(pair, law)
    local m, shapes = models.weightless(), {}
    for i, name in ipairs { "left", "right" } do
      local side, inertia = 2 * i - 3, between(0.2, 0.3)
      shapes[i] = add_body(m, name, {
        m = between(1, 4),
        I_11 = inertia,
        I_22 = 1.2 * inertia,
        I_33 = 1.5 * inertia,
        r_start = { 0.7 * side, between(-0.1, 0.1), between(-0.1, 0.1) },
        v_start = { -side * between(1, 2), between(-0.2, 0.2), between(-0.2, 0.2) },
        w_start = vector(pair[i] == "plane" and 0.5 or 3),
      }, SHAPES[pair[i]]())
    end
    local first = math.random(2)
    law.a, law.b, law.c, law.exponent = shapes[first], shapes[3 - first], 10 ^ between(4, 7), math.random(2, 3) / 2
    m.touch = o.Contact(law)
    return m
  end

  --- The momentum, then the angular momentum about the origin.
  local function momenta(m, sim)
    local sum = { 0, 0, 0, 0, 0, 0 }
    for _, name in ipairs { "left", "right" } do
      local body, R, w = m[name], sim:get(name .. ".frame_a.R"), sim:get(name .. ".w_0")
      local v = sim:get(name .. ".v_0")
      local orbit = cross(sim:get(name .. ".r_0"), v)
      for i = 1, 3 do
        sum[i], sum[3 + i] = sum[i] + body.m * v[i], sum[3 + i] + body.m * orbit[i]
        for k, inertia in ipairs { body.I_11, body.I_22, body.I_33 } do
          sum[3 + i] = sum[3 + i] + R[k][i] * inertia * (R[k][1] * w[1] + R[k][2] * w[2] + R[k][3] * w[3])
        end
      end
    end
    return sum
  end

  --- The energy at each row and at each row in contact, after a check of the momenta.
  local function energies(m)
    local sim <close> = m:start { outputs = "world.energy", measures = "min(touch.gap)" }
    local before, found, has_met = momenta(m, sim), { sim:get "world.energy" }, false
    local function note() table.insert(found, sim:get "world.energy") end
    sim:when("touch.gap", function()
      for k = 0, has_met and 0 or 30 do
        sim:at(sim:get "TIME" + 1e-5 * 1.3 ^ k, note)
      end
      has_met = true
    end)
    assert.is_true(sim:simulate { end_time = 1.2, num_step = 1 }:measure "min(touch.gap)" < 0)
    note()
    assert.close(before, momenta(m, sim), 2e-6)
    return found
  end

  for _, pair in ipairs(PAIRS) do
    local name = table.concat(pair, " and ")
    it("conserves momentum, angular momentum and energy: " .. name, function()
      for seed = 1, 8 do
        math.randomseed(seed)
        local found = energies(collision(pair, {}))
        assert.close(math.min(table.unpack(found)), math.max(table.unpack(found)), 2e-6 * found[1])
      end
    end)

    it("conserves the momenta and only loses energy, with friction or dissipation: " .. name, function()
      for seed = 1, 12 do
        math.randomseed(seed)
        local law = { mu = seed % 3 > 0 and between(0.1, 1.5) or 0, dissipation = seed % 3 < 2 and between(0, 2) or 0 }
        local found = energies(collision(pair, law))
        for k = 2, #found do
          assert.is_true(found[k] < found[k - 1] + 1e-7 * found[1])
        end
        assert.is_true(found[#found] < (1 - 1e-5) * found[1])
      end
    end)
  end
end)

describe("a free block under a half-sine", function()
  local function shaken(size, mu, peak)
    local pulse = ("IF(TIME - 1: %.17g * SIN(PI * TIME), 0, 0)"):format(peak * G)
    local m, sag = standing_block(size, { c = 1e8, dissipation = 500, mu = mu }, pulse)
    local measures = {
      { "last(block.r_0[1] - ground.r[1])", as = "slip" },
      { "peak(block.frame_a.angles[3])", as = "tilt" },
      { "min(touch.points)", as = "feet" },
    }
    local r = m:simulate { end_time = 1.5, num_step = 1, measures = measures }
    return r:measure "slip", r:measure "tilt", r:measure "feet", sag
  end

  it("stays below mu g, and above it slides as far as a rigid block does", function()
    local slip, _, feet, sag = shaken({ 1, 0.4, 0.6 }, 0.3, 0.98 * 0.3)
    assert.is_true(math.abs(slip) < sag and feet == 4)

    local peak = 1.02 * 0.3
    local start, s, v = math.asin(0.3 / peak) / math.pi, 0, 0
    for t = start, 1, 1e-5 do
      v = math.max(v + 1e-5 * G * (peak * math.sin(math.pi * t) - 0.3), 0)
      s = s + 1e-5 * v
    end
    slip, _, feet = shaken({ 1, 0.4, 0.6 }, 0.3, peak)
    assert.close(-s, slip, 0.01 * s)
    assert.equal(4, feet)
  end)

  it("stays below g width / height, and above it rocks as Housner's block does", function()
    local _, tilt, feet = shaken({ 0.3, 1.2, 0.5 }, 0.8, 0.98 * 0.25)
    assert.is_true(tilt < 1e-5 and feet == 4)

    local slenderness, pace, angle, rate, highest = math.atan(0.25), 1.5 * G / math.sqrt(0.3 ^ 2 + 1.2 ^ 2), 0, 0, 0
    for t = math.asin(1 / 1.02) / math.pi, 1, 1e-5 do
      local push = 1.02 * 0.25 * math.sin(math.pi * t) * math.cos(slenderness - angle)
      rate = rate + 1e-5 * pace * (push - math.sin(slenderness - angle))
      angle = angle + 1e-5 * rate
      highest = math.max(highest, angle)
    end
    _, tilt, feet = shaken({ 0.3, 1.2, 0.5 }, 0.8, 1.02 * 0.25)
    assert.close(highest, tilt, 0.03 * highest)
    assert.equal(2, feet)
  end)
end)

describe("a contact", function()
  for _, exponent in ipairs { 1, 1.5 } do
    it("that sticks does not walk under a load that goes round, at an exponent of " .. exponent, function()
      local m, sag = standing_block({ 1, 0.4, 0.6 }, { c = 1e7, exponent = exponent, dissipation = 100, mu = 0.8 })
      m.ground.a_x, m.ground.a_y = "2 * SIN(20 * PI * TIME)", "3 * STEP(TIME, 0, 0, 0.5, 1) * COS(20 * PI * TIME)"
      local r = m:simulate { end_time = 6, num_step = 3, outputs = { { "block.r_0[1] - ground.r[1]", as = "slip" } } }
      assert.close(r:column("slip")[2], r:column("slip")[4], 1e-3 * sag)
    end)
  end

  it("reaches Hertz's depth, and shows its force in the reactions", function()
    local m = dropped_ball({ c = 1e8, exponent = 1.5 }, 0.5)
    local measures = { "min(touch.gap)", "max(touch.f[2])", "max(floor.frame_a.f[2])", "max(touch.points)" }
    local r = m:simulate { end_time = 0.5, measures = measures }
    local depth = -r:measure "min(touch.gap)"
    assert.close(1, 1e8 * depth ^ 2.5 / 2.5 / (2 * G * (0.5 + depth)), 1e-6)
    assert.close(1, r:measure "max(touch.f[2])" / (1e8 * depth ^ 1.5), 1e-6)
    assert.close(1, r:measure "max(floor.frame_a.f[2])" / (1e8 * depth ^ 1.5), 1e-6)
    assert.equal(1, r:measure "max(touch.points)")
  end)

  for _, options in ipairs {
    { method = "rk" },
    { method = "radau" },
    { method = "bdf" },
    { method = "rk4", step = 5e-5 },
    { method = "euler", step = 2e-5 },
    { method = "implicit_euler", step = 2e-5 },
  } do
    it("makes a skidding ball roll at 5/7 of its speed, under " .. options.method, function()
      local m = dropped_ball({ c = 1e6, dissipation = 20, mu = 0.3 }, -2 * G / 1e6)
      m.ball.v_start = { 0.6, 0, 0.8 }
      local sim <close> = m:start(options)
      sim:simulate { end_time = 0.3, num_step = 1 }
      assert.close({ 3 / 7, 0, 4 / 7 }, sim:get "ball.v_0", 1e-4)
    end)
  end

  it("is not missed by a corner that whirls past the floor", function()
    local m = models.weightless()
    m.hub, m.hinge = o.PrescribedPosition { r_y = "1 - 0.01 * TIME" }, o.Revolute { w_start = 300 }
    m.floor = o.ContactPlane()
    m.touch = o.Contact { a = m.floor, b = add_body(m, "fan", {}, o.ContactBox { size = { 0.6, 0.8, 0.1 } }), c = 1e9 }
    m:chain(m.hub, m.hinge, m.fan)
    m:connect(m.world.frame_b, m.floor.frame_a)
    local r = m:simulate { end_time = 50.02, num_step = 1, measures = "min(hinge.w)" }
    assert.is_true(r:measure "min(hinge.w)" < 299.999)
  end)

  it("shares a frame with others, whose loads add up", function()
    local m = dropped_ball({ c = 1e6, dissipation = 50 }, 0)
    m.floor.n, m.wall = { 1, 1, 0 }, o.ContactPlane { n = { -1, 1, 0 } }
    m.ball.r_start = { 0, 0.1 * math.sqrt(2), 0 }
    m.lean = o.Contact { a = m.ball_shape, b = m.wall, c = 1e6, dissipation = 50 }
    m:connect(m.world.frame_b, m.wall.frame_a)
    local sim <close> = m:start()
    sim:simulate { end_time = 1, num_step = 1 }
    assert.close({ G, G, 0 }, sim:get "touch.f", 1e-5)
    assert.close({ G, -G, 0 }, sim:get "lean.f", 1e-5)
    assert.close({ 0, 2 * G, 0 }, sim:get "ball.frame_a.f", 1e-5)
  end)

  it("follows a change of its shape, and goes back with a snapshot", function()
    local sim <close> = dropped_ball({ c = 1e6, dissipation = 5, mu = 0.5 }, 0.2):start()
    local saved = sim:snapshot()
    sim:set("ball_shape.radius", 0.25)
    sim:simulate { end_time = 3, num_step = 1 }
    assert.close(0.25 - 2 * G / 1e6, sim:get "ball.r_0[2]", 1e-8)
    sim:restore(saved)
    assert.close(0.2, sim:get "touch.gap", 1e-15)
  end)

  it("warns of shapes that start deep in each other", function()
    local heard = expect.warnings(function() dropped_ball({ c = 1e9 }, -0.003):simulate { end_time = 0.01 } end)
    expect.text(heard, "touch", "0.003 m deep")
  end)

  it("warns of a sphere that is too soft to be stopped by a thin box", function()
    local m = models.weightless()
    m.sheet = o.ContactBox { size = { 0.01, 1, 1 } }
    m:connect(m.world.frame_b, m.sheet.frame_a)
    local start = { r_start = { -1, 0, 0 }, v_start = { 10, 0, 0 } }
    local shot = add_body(m, "shot", start, o.ContactSphere { radius = 0.01 })
    m.touch = o.Contact { a = m.sheet, b = shot, c = 1e5 }
    expect.text(expect.warnings(function() m:simulate { end_time = 1 } end), "touch", "may pass through")
  end)

  it("refuses a pair that it cannot do, and what is no shape", function()
    local box = o.ContactBox { size = { 1, 1, 1 } }
    local function contact(b)
      return function() o.Contact { a = box, b = b, c = 1 } end
    end
    expect.error(contact(o.ContactBox { size = { 1, 2, 3 } }), "a box cannot touch a box", "a plane with a sphere")
    expect.error(contact(o.Body {}), "ContactPlane", "not a Body")
    expect.error(contact(box), "the same shape")
    expect.error(function() o.ContactBox { size = { 1, 0, 1 } } end, "size")
    local m = dropped_ball({ c = 1 }, 1)
    m.stray = o.Contact { a = m.floor, b = box, c = 1 }
    expect.error(function() m:start() end, "stray", "not a part of this model")
  end)
end)
