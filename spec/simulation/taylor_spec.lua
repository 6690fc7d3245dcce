require "orrery.busted"
local expect = require "spec.support.expect"
local o = require "orrery"

local DT, COUNT = 0.02, 101

local function samples(start)
  local times, values = {}, {}
  for i = 1, COUNT do
    times[i], values[i] = start + (i - 1) * DT, math.sin(i * i)
  end
  return times, values
end

--- An oscillator on shaken ground. `table` adds to the parameters of the ground's motion.
local function oscillator(w, start, table)
  local p = table or {}
  p.time, p.values = samples(start)
  local m = o.Model()
  m.quake = o.Table(p)
  m.ground = o.PrescribedAcceleration { a_x = m.quake.y }
  m.storey, m.floor = o.Prismatic { n = { 1, 0, 0 }, c = w * w }, o.Body { m = 1 }
  m:chain(m.ground, m.storey, m.floor)
  return m
end

--- Its motion after all the samples, piece by piece in closed form.
local function exact(w, start, is_held)
  local times, values = samples(start)
  local s, v = 0, 0
  for i = 1, COUNT - 1 do
    local h = times[i + 1] - times[i]
    local slope = is_held and 0 or (values[i + 1] - values[i]) / h
    local a, b = s + values[i] / w ^ 2, (v + slope / w ^ 2) / w
    s = a * math.cos(w * h) + b * math.sin(w * h) - (values[i] + slope * h) / w ^ 2
    v = w * (b * math.cos(w * h) - a * math.sin(w * h)) - slope / w ^ 2
  end
  return s, v
end

describe("a linear model under samples", function()
  for _, kernel in ipairs(expect.KERNELS) do
    for _, case in ipairs {
      { w = 1e-1, start = 0 },
      { w = 12, start = 0 },
      { w = 500, start = 0 },
      { w = 12, start = 1e6 },
      { w = 12, start = 0, interpolation = "hold" },
    } do
      local name = "has its exact motion at %g rad/s from t = %g with %s samples, on the %s kernel"
      it(name:format(case.w, case.start, case.interpolation or "linear", kernel.name), function()
        local m = oscillator(case.w, case.start, { interpolation = case.interpolation })
        local sim <close> = kernel.start(m, { start_time = case.start, tolerance = 1e-11 })
        sim:simulate { end_time = case.start + (COUNT - 1) * DT }
        local s, v = exact(case.w, case.start, case.interpolation)
        local size = math.sqrt(s * s + (v / case.w) ^ 2)
        assert.equal("taylor", sim:stats().method)
        assert.close(s, sim:get "storey.s", 1e-9 * size)
        assert.close(v, sim:get "storey.v", 1e-9 * size * case.w)
      end)
    end
  end

  it("costs one evaluation, and one more for its table", function()
    local sim <close> = oscillator(12, 0):start()
    sim:simulate { end_time = 2 }
    assert.equal(2, sim:stats().evaluations)
  end)

  it("moves as under Runge-Kutta, between the samples too, with branches, forces and changes", function()
    local columns = {}
    for _, method in ipairs { "auto", "rk" } do
      local m = oscillator(9, 0)
      m.brace = o.Prismatic { n = { 1, 2, 0 }, c = 30, d = 0.4, f = "-quake.y * 2 - (1 + quake.y) / 4" }
      m.tank = o.Body { m = 0.2 }
      m.rail, m.cart = o.Prismatic { n = { 0, 1, 1 }, c = 900, d = 3, v_start = 1 }, o.Body { m = 3 }
      m.wind = o.WorldForce { force_x = m.quake.y }
      m:chain(m.floor.frame_a, m.brace, m.tank)
      m:chain(m.floor.frame_a, m.rail, m.cart)
      m:connect(m.wind.frame_b, m.cart.frame_a)
      local sim <close> = m:start { method = method, tolerance = 1e-12, outputs = { "brace.s", "rail.v" } }
      sim:at(0.73, function() sim:set("cart.m", 1) end)
      sim:at(1.2, function() sim:set("brace.c", 60) end)
      local results = sim:simulate { end_time = 1.9, print_interval = 0.013 }
      assert.equal(method == "auto" and "taylor" or "rk", sim:stats().method)
      columns[method] = { results:column "brace.s", results:column "rail.v" }
    end
    assert.close(columns.rk, columns.auto, 1e-10)
  end)

  for what, change in pairs {
    ["its samples are joined by a spline"] = function(m) m.quake.interpolation = "cubic" end,
    ["an input is curved"] = function(m) m.storey.f = "quake.y * TIME" end,
    ["an input reads the state"] = function(m) m.storey.f = "-storey.s ** 3" end,
    ["it is stiff"] = function(m) m.storey.d = 1e6 end,
  } do
    it("is left to another method if " .. what, function()
      local m = oscillator(12, 0)
      change(m)
      local sim <close> = m:start()
      sim:simulate { end_time = 1 }
      assert.not_equal("taylor", sim:stats().method)
    end)
  end

  it("leaves the series when a command makes it nonlinear", function()
    local sim <close> = oscillator(12, 0):start()
    sim:simulate { end_time = 1 }
    sim:set("storey.f", "-storey.s ** 3")
    sim:simulate { end_time = 2 }
    assert.equal("rk", sim:stats().method)
  end)
end)

describe("a model that switches under samples", function()
  for name, law in pairs {
    Bilinear = { c = 100, yield = 0.1, hardening = 0.1 },
    Friction = { limit = 0.3, breakaway = 1.2 },
    Stop = { min = -0.002, max = 0.001, restitution = 0.5 },
    ["Stop that gives"] = { min = -0.002, max = 0.001, c = 3e3 },
  } do
    it("moves as under Runge-Kutta, with a " .. name, function()
      local runs = {}
      for _, method in ipairs { "auto", "rk" } do
        local m = oscillator(9, 0)
        m.upper, m.roof = o.Prismatic { n = { 1, 0, 0 }, c = 50, d = 0.1 }, o.Body { m = 0.5 }
        m:chain(m.floor.frame_a, m.upper, m.roof)
        law.on = m.storey.s
        m.law = o[name:match "%a+"](law)
        local sim <close> = m:start { method = method, tolerance = 1e-12, measures = { "peak(upper.s)" } }
        local results = sim:simulate { end_time = 2, print_interval = 0.07 }
        assert.equal(method == "auto" and "taylor" or "rk", sim:stats().method)
        runs[method] = { results:column "storey.s", results:column "upper.s", results:measure "peak(upper.s)" }
      end
      assert.close(runs.rk, runs.auto, 1e-11)
    end)
  end
end)

describe("a large model under samples", function()
  --- Floors of unlike masses on slides along a tilted line, each on the one that `below` names.
  local function stack(count, c, below)
    local m = oscillator(30, 0)
    m.floor0 = o.Body { m = 1 }
    m:connect(m.floor.frame_a, m.floor0.frame_a)
    for i = 1, count do
      local storey = o.Prismatic { n = { 3, 0, 4 }, c = c, d = c / 200 }
      m["storey" .. i], m["floor" .. i] = storey, o.Body { m = (2 + math.sin(i)) / 3 }
      m:chain(m["floor" .. below(i)].frame_a, storey, m["floor" .. i])
    end
    return m
  end

  local function moves_as_under_rk(m, expected_method)
    local runs = {}
    for _, method in ipairs { "auto", "rk" } do
      local sim <close> = m:start { method = method, tolerance = 1e-11, outputs = { "storey1.s", "storey30.v" } }
      local results = sim:simulate { end_time = 1.5, print_interval = 0.07 }
      assert.equal(method == "auto" and expected_method or "rk", sim:stats().method)
      runs[method] = { results:column "storey1.s", results:column "storey30.v" }
    end
    assert.close(runs.rk, runs.auto, 1e-10)
  end

  it("is summed as a series if it is a tower", function()
    moves_as_under_rk(stack(301, 4e3, function(i) return i - 1 end), "taylor")
  end)

  it("is summed as a series if it is a tower with side branches", function()
    moves_as_under_rk(stack(203, 4e3, function(i) return math.max(i - 1 - i % 2 * 3, 0) end), "taylor")
  end)

  it("shakes a feather on a floor that is 1e18 times as heavy", function()
    local m = stack(30, 4e3, function(i) return i - 1 end)
    m.floor30.m, m.storey30.c, m.storey30.d = 1e-18, 1e-15, 1e-18
    moves_as_under_rk(m, "taylor")
  end)

  it("is left to Runge-Kutta if every joint moves every other", function()
    moves_as_under_rk(stack(200, 100, function() return 0 end), "rk")
  end)

  it("is summed as a series if it is stiff, but yields too often for long implicit steps", function()
    local m = stack(40, 1e5, function(i) return i - 1 end)
    for i = 1, 40 do
      m["storey" .. i].c = 0
      m["columns" .. i] = o.Bilinear { on = m["storey" .. i].s, c = 1e5, yield = (41 - i) / 20, hardening = 0.05 }
    end
    moves_as_under_rk(m, "taylor")
  end)
end)
