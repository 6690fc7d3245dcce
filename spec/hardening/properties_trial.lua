require "orrery.busted"
local mechanisms = require "spec.support.mechanisms"
local shell = require "spec.support.shell"
local vec = require "spec.support.vec"

local SEEDS = tonumber(os.getenv "SEEDS") or 40

-- Runs last a second, at a tolerance of 1e-11; a random mechanism may be chaotic, and magnifies that.
local OPTIONS, CLOSE = { tolerance = 1e-11 }, 1e-6

--- Checks a property on trees, and on mechanisms with one and two loops.
local function property(text, settings, check)
  it(text, function()
    for seed = 1, SEEDS do
      settings.bodies, settings.loops = 2 + seed % 4, seed % 3 > 0 and seed % 3 or nil
      local done, why = pcall(check, mechanisms.plan(1000 + seed, settings))
      local is_out_of_reach = settings.drivers and tostring(why):find "limit of its reach" -- a random driver may be
      assert(done or is_out_of_reach, ("seed %d: %s"):format(seed, why))
    end
  end)
end

local function positions(plan, sim)
  local list = {}
  for i = 1, #plan.bodies do
    list[i] = sim:get("body" .. i .. ".r_cm_0")
  end
  return list
end

local function ended(model)
  local sim = model:start(OPTIONS)
  sim:simulate { end_time = 1, num_step = 1 }
  return sim
end

local function momentum(plan, sim)
  local linear, angular = { 0, 0, 0 }, { 0, 0, 0 }
  for i, body in ipairs(plan.bodies) do
    local function get(key) return sim:get(("body%d.%s"):format(i, key)) end
    local R, w, x = get "frame_a.R", get "w_0", get "r_cm_0"
    local p = vec.scale(body.m, vec.add(get "v_0", vec.cross(w, vec.sub(x, get "r_0"))))
    local spin = vec.inertia_times(body.I, R, w)
    linear, angular = vec.add(linear, p), vec.add(angular, vec.add(spin, vec.cross(x, p)))
  end
  return { linear, angular }
end

describe("a random mechanism", function()
  property(
    "keeps its energy",
    { conservative = true },
    function(plan)
      assert.conserves(
        mechanisms.build(plan):start(OPTIONS):simulate { end_time = 1, num_step = 20 },
        "world.energy",
        CLOSE
      )
    end
  )

  property("keeps its momentum in free space", { floating = true }, function(plan)
    local model = mechanisms.build(plan)
    assert.close(momentum(plan, model:start()), momentum(plan, ended(model)), CLOSE)
  end)

  property("has loads that sum to zero at each connection", { drivers = true }, function(plan)
    local model, links = mechanisms.build(plan)
    local sim <close>, sums = model:start(), {}
    sim:simulate { end_time = 0.2, num_step = 1 }
    for _, link in ipairs(links) do -- the first frame of a link is the one that several may share
      local function load(i) return { sim:get(link[i] .. ".f"), sim:get(link[i] .. ".tau") } end
      local sum, other = sums[link[1]] or load(1), load(2)
      sums[link[1]] = { vec.add(sum[1], other[1]), vec.add(sum[2], other[2]) }
    end
    for _, sum in pairs(sums) do
      assert.close({ { 0, 0, 0 }, { 0, 0, 0 } }, sum, 1e-8)
    end
  end)

  property("ends alike when its run is split in two", {}, function(plan)
    local model = mechanisms.build(plan)
    local sim <close> = model:start(OPTIONS)
    sim:simulate { end_time = math.random(), num_step = 1 }
    sim:simulate { end_time = 1, num_step = 1 }
    assert.close(positions(plan, ended(model)), positions(plan, sim), CLOSE)
  end)

  property("moves alike when it is all moved and turned", {}, function(plan)
    local place = { r = { 100, -30, 7 }, n = vec.unit { 1, math.random(), -2 }, angle = 6 * math.random() }
    local expected = positions(plan, ended(mechanisms.build(plan)))
    for i, x in ipairs(expected) do
      expected[i] = vec.add(place.r, vec.turn(x, place.n, place.angle))
    end
    assert.close(expected, positions(plan, ended(mechanisms.build(plan, { place = place }))), CLOSE)
  end)

  property("is not changed by a command that is refused", {}, function(plan)
    local model = mechanisms.build(plan)
    local sim <close>, twin = model:start(), model:start()
    for _, each in ipairs { sim, twin } do
      each:simulate { end_time = 0.3, num_step = 1 }
    end
    assert.has_error(function() sim:set("body1.m", -1) end)
    assert.has_error(function() sim:set("body1.a_0", { 1, 2, 3 }) end)
    assert.has_error(function() sim:command 'ARRAY(1, TYPE="RESTART", NUMBERS=[0.5]) ARRAY(' end)
    for _, each in ipairs { sim, twin } do
      each:simulate { end_time = 0.6, num_step = 1 }
    end
    assert.same(positions(plan, twin), positions(plan, sim))
  end)

  property("is saved as CSV that reads back exactly", { drivers = true }, function(plan)
    local r, path = mechanisms.build(plan):simulate { end_time = 0.2, num_step = 7 }, shell.folder() .. "/out.csv"
    r:save(path)
    assert.matches_csv(r, path, 0)
  end)
end)
