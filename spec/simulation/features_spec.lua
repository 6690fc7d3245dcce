require "orrery.busted"
local between = require("spec.support.random").between
local expect = require "spec.support.expect"
local models = require "spec.support.models"
local o = require "orrery"

local METHODS = { "auto", "rk", "radau", "bdf" }

--- Pulses of z, the argument less its centre over the width, and their areas.
local PULSES = {
  { "IF(ABS(z) - 0.5: 1, 0, 0)", 1 },
  { "MAX(0, 1 - ABS(z))", 1 },
  { "DIM(1, z ** 2)", 4 / 3 },
  { "0.5 + SIGN(0.5, 1 - z * z)", 2 },
  { "STEP(z, -1, 0, 0, 1) * STEP(z, 0, 1, 1, 0)", 1 },
  { "HAVSIN(z, -1, 0, 0, 1) - STEP5(z, 0, 0, 2, 1)", 1.5 },
  { "EXP(-z ** 2)", math.sqrt(math.pi) },
  { "(TANH(z + 1) - TANH(z - 1)) / 2", 2 },
  { "1 / (1 + z ** 2) ** 4", 5 * math.pi / 16 },
  { "table", 1.5 },
}

--- A probe coasts from 0 at this speed, 2 m from an anchor. Each argument, its value at the start and its rate.
local function add_probe(m, speed)
  m.track, m.probe = o.Prismatic { n = { 0, 1, 0 }, v_start = speed }, o.Body {}
  m.anchor, m.tape = o.Fixed { r = { 0, -2, 0 } }, o.Spring { c = 0 }
  m:chain(m.world, m.track, m.probe)
  m:chain(m.anchor, m.tape, m.probe)
  return { time = { "TIME", 0, 1 }, position = { "track.s", 0, speed }, distance = { "tape.s", 2, speed } }
end

local function at_end(m, method, end_time, ...)
  local sim <close> = m:start { method = method }
  sim:simulate { end_time = end_time, num_step = 1 }
  local found = {}
  for i, name in ipairs { ... } do
    found[i] = sim:get(name)
  end
  return table.unpack(found)
end

describe("after a long quiet", function()
  for _, method in ipairs(METHODS) do
    for _, of in ipairs { "time", "position", "distance" } do
      it(("a pulse in %s of any width gives its whole impulse, under %s"):format(of, method), function()
        math.randomseed(#method * 31 + #of)
        for i = 0, 2 * #PULSES - 1 do
          local m, pulse = models.slider {}, PULSES[i % #PULSES + 1]
          local text, start, rate = table.unpack(add_probe(m, between(0.5, 3))[of])
          local width, centre = 10 ^ between(-7, -1), start + rate * between(20, 90)
          if pulse[1] == "table" then
            local x = { 0, centre - width, centre, centre + width / 2, centre + width, 1e3 }
            m.slide.f = o.Table { x = x, values = { 0, 0, 1, 1, 0, 0 }, u = text }
            pulse = { "table", (x[5] - x[2] + x[4] - x[3]) / 2 / width }
          else
            m.slide.f = pulse[1]:gsub("z", ("((%s - %.17g) / %.17g)"):format(text, centre, width))
          end
          local share = at_end(m, method, 100, "slide.v") * rate / (pulse[2] * width)
          assert.is_true(math.abs(share - 1) < 2e-5, ("%s, %g wide, gave %.9g of it"):format(pulse[1], width, share))
        end
      end)
    end

    it("a stop of any stiffness turns a mass back in half its period, under " .. method, function()
      math.randomseed(#method)
      for i = 1, 12 do
        local speed, wall, duration = between(0.5, 3), between(10, 20), 10 ^ between(-7, -1)
        local m, c = models.slider { v_start = speed }, (math.pi / duration) ^ 2
        if i % 3 == 0 then
          m.stop = o.Stop { on = m.slide.s, max = wall, c = c }
        elseif i % 3 == 1 then
          m.slide.f = ("BISTOP(slide.s, slide.v, -1e3, %.17g, %.17g, 1, 0, 1e-3)"):format(wall, c)
        else
          m.slide.f = ("-%.17g * MAX(0, slide.s - %.17g)"):format(c, wall)
        end
        local s, v = at_end(m, method, 50, "slide.s", "slide.v")
        assert.close({ -1, 1 }, { v / speed, (2 * wall - s) / (speed * (50 - duration)) }, 2e-5)
      end
    end)
  end
end)

describe("a pulse", function()
  it("is found each time that a sine only grazes its zone", function()
    for _, level in ipairs { 0.9, 0.9999, 1 - 1e-8 } do
      local half = math.acos(level)
      local impulse = 10 * (math.sin(half) - half * level) / math.pi
      local m = models.slider { f = ("MAX(0, SIN(2 * PI * TIME) - %.17g)"):format(level) }
      assert.close(1, at_end(m, "auto", 10, "slide.v") / impulse, 1e-3)
    end
  end)

  it("counts in a measure, and wakes a condition, though it moves nothing", function()
    local m, woken = models.slider { v_start = 2 }, {}
    local bump = "EXP(-((slide.s - 77) / 1e-4) ** 2)"
    local sim <close> = m:start { measures = { "max(" .. bump .. ")", "integral(" .. bump .. ")" } }
    sim:when(bump .. " - 0.5", function() table.insert(woken, sim:get "slide.s") end)
    local r = sim:simulate { end_time = 100, num_step = 1 }
    assert.close(1, r:measure("max(" .. bump .. ")"), 1e-9)
    assert.close(1, r:measure("integral(" .. bump .. ")") / (math.sqrt(math.pi) * 1e-4 / 2), 1e-5)
    local half = 1e-4 * math.sqrt(math.log(2))
    assert.close({ 77 - half, 77 + half }, woken, 1e-10)
  end)
end)

describe("a law that switches without end", function()
  it("is refused by name, with the component to use", function()
    local m = models.slider { v_start = 1, f = "-SIGN(2, slide.v)" }
    expect.error(function() m:simulate { end_time = 2 } end, "slide", "t = 0.5", "Friction")
  end)
end)

describe("callbacks that pile up", function()
  for _, restitution in ipairs { 0.01, 0.5, 0.95 } do
    it("never let a ball through the floor, at a restitution of " .. restitution, function()
      local sim <close> = models.slider { s_start = 1, f = -2 }:start()
      sim:when("slide.s", function() sim:set("slide.v", -restitution * sim:get "slide.v") end, "falling")
      expect.error(function() sim:simulate { end_time = 100, num_step = 1 } end, "events pile up")
      assert.close(0, sim:get "slide.s", 1e-9)
      assert.close((1 + restitution) / (1 - restitution), sim:get "TIME", 1e-4)
    end)
  end
end)

describe("a driver's velocity, set in mid-run,", function()
  it("leaves a hanging load its momentum", function()
    local m = o.Model()
    m.trolley, m.hinge = o.PrescribedVelocity {}, o.Revolute {}
    m.rod, m.bob = o.FixedTranslation { r = { 0, -1, 0 } }, o.PointMass {}
    m:chain(m.trolley, m.hinge, m.rod, m.bob)
    local sim <close> = m:start { measures = "peak(hinge.phi)" }
    sim:at(1, function() sim:set("trolley.v_x", 1) end)
    local r = sim:simulate { end_time = 3 }
    assert.close(math.acos(1 - 1 / (2 * models.G)), r:measure "peak(hinge.phi)", 1e-7)
  end)
end)
