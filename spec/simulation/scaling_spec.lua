require "orrery.busted"
local between = require("spec.support.random").between
local expect = require "spec.support.expect"
local models = require "spec.support.models"
local o = require "orrery"

local METHODS = { "auto", "rk", "radau", "bdf" }
local SCALES = { 1e-9, 1e-6, 1e-3, 1e3, 1e6 }

local function direction() return { between(-1, 1), between(-1, 1), between(0.2, 1) } end

local function add(m, name, i, component)
  m[name .. i] = component
  return component
end

--- Masses in a row on a shaken base. Every input, gap and strength is in proportion to the scale.
local function shaken_row(scale)
  local m, times, samples = models.weightless(), {}, {}
  for k = 0, 40 do
    times[k + 1], samples[k + 1] = 0.3 + k / 20, k % 40 == 0 and 0 or scale * between(-3, 3)
  end
  m.base = o.PrescribedAcceleration { a_x = o.Table { time = times, values = samples } }
  local below, outputs = m.base, {}
  for i = 1, math.random(2, 4) do
    local slide = add(m, "slide", i, o.Prismatic { n = { 1, 0, 0 }, c = 10 ^ between(1.5, 3.5), d = between(0.5, 2) })
    local body = add(m, "body", i, o.Body { m = between(0.5, 2) })
    m:chain(below, slide, body)
    below, outputs[i] = slide, ("slide%d.s"):format(i)
    local laws = {
      o.Friction { on = slide.s, limit = 0.1 * scale },
      o.Bilinear { on = slide.s, c = 300, yield = 0.3 * scale },
      o.BoucWen { on = slide.s, c = 300, yield = 0.3 * scale },
      o.Stop { on = slide.s, max = 1e-3 * scale, c = 500 },
    }
    local law = laws[math.random(#laws + 2)]
    if law then m["law" .. i] = law end
  end
  return m, outputs, scale
end

--- A branched pendulum in space. With gravity in proportion to its lengths, its angles are the same.
local function branched_pendulum(scale)
  local m, outputs = o.Model(), {}
  m.world = o.World { g = models.G * scale }
  local tips = { m.world }
  for i = 1, math.random(2, 4) do
    local hinge = add(m, "hinge", i, o.Revolute { n = direction(), phi_start = between(-1, 1), d = 0.2 * scale ^ 2 })
    local r, inertia = { scale * between(-0.5, 0.5), -scale, scale * between(-0.5, 0.5) }, 0.1 * scale ^ 2
    tips[i + 1] = add(m, "link", i, o.BodyShape { m = 1, r = r, I_11 = inertia, I_22 = inertia, I_33 = inertia })
    m:chain(tips[math.random(i)], hinge, tips[i + 1])
    outputs[i] = ("hinge%d.phi"):format(i)
  end
  m.tie = o.Spring { c = 3, s_unstretched = scale / 2 }
  m:chain(m.world, m.tie, tips[#tips].frame_b)
  return m, outputs, 1
end

--- Each output's rows, over the factor by which they should have grown.
local function columns(build, seed, scale, method)
  math.randomseed(seed)
  local m, outputs, factor = build(scale)
  local r, found = m:simulate { end_time = 3, num_step = 30, outputs = outputs, method = method }, {}
  for i, name in ipairs(outputs) do
    found[i] = { largest = 0 }
    for k, value in ipairs(r:column(name)) do
      found[i][k], found[i].largest = value / factor, math.max(found[i].largest, math.abs(value / factor))
    end
  end
  return found
end

describe("results keep five digits from a scale of 1e-9 to 1e6", function()
  for name, build in pairs { inputs = shaken_row, lengths = branched_pendulum } do
    for _, method in ipairs(METHODS) do
      it(("of the %s, under %s"):format(name, method), function()
        for seed = 1, method == "auto" and 6 or 2 do
          local expected = columns(build, seed, 1, "rk")
          for _, scale in ipairs(SCALES) do
            for i, column in ipairs(columns(build, seed, scale, method)) do
              assert.close({ table.unpack(expected[i]) }, { table.unpack(column) }, 1e-5 * expected[i].largest)
            end
          end
        end
      end)
    end
  end
end)

describe("a tiny motion beside a large one", function()
  it("keeps its own digits", function()
    local m = models.slider { c = 1, s_start = 1e3 }
    m.tremor, m.speck = o.Prismatic { n = { 0, 1, 0 }, c = 900, s_start = 1e-9 }, o.Body {}
    m:chain(m.world, m.tremor, m.speck)
    local r = m:simulate { end_time = 5, outputs = { { "1e9 * tremor.s", as = "nm" } } }
    assert.follows(r, "nm", function(t) return math.cos(30 * t) end, 1e-6)
  end)
end)

describe("a body on a stiff mount", function()
  local function felt(speed, end_time, method)
    local m, start = models.weightless(), { speed, 0, 0 }
    m.base = o.PrescribedAcceleration { a_x = "SIN(10 * TIME)", v_start = start }
    m.mount, m.box = o.Bushing { c = 1e6, d = 100 }, o.Body { v_start = start }
    m:chain(m.base, m.mount, m.box)
    local measures = { { "peak(box.a_0[1])", from = 2, as = "a" } }
    return m:simulate({ end_time = end_time, method = method, measures = measures }):measure "a"
  end

  for _, method in ipairs(METHODS) do
    it("feels no more for travelling 100 m, under " .. method, function()
      assert.close(1 / (1 - 1e-4), felt(30, 10 / 3, method), 2e-3)
    end)
  end

  it("warns under rk, over kilometres", function()
    expect.text(expect.warnings(function() felt(300, 30, "rk") end), "too stiff", "radau")
  end)
end)

describe("a clock that starts at 1.7e9 s", function()
  for _, method in ipairs(METHODS) do
    it("feels every sample of a record at 1 kHz, under " .. method, function()
      local START, times, samples, impulse = 1.7e9, {}, {}, 0
      for k = 0, 200 do
        times[k + 1], samples[k + 1] = START + k / 1024, k % 2
        impulse = impulse + samples[k + 1] / 1024
      end
      local m = models.slider { f = o.Table { time = times, values = samples } }
      local sim <close> = m:start { start_time = START, method = method }
      sim:simulate { end_time = START + 1, num_step = 1 }
      assert.close(1, sim:get "slide.v" / impulse, 1e-3)
    end)
  end

  --- A unit mass thrown at 3 m/s against a damper of `d`, which a force of `d` then drags at 1 m/s.
  local function thrown(d) return models.slider({ d = d, f = d, v_start = 3 }):start { start_time = 1.7e9 } end

  it("follows a damper that is too stiff for its shortest explicit step", function()
    local sim <close> = thrown(1e5)
    sim:simulate { end_time = 1.7e9 + 2, num_step = 1 }
    assert.close({ 2 + (3 - 1) / 1e5, 1 }, { sim:get "slide.s", sim:get "slide.v" }, 1e-8)
  end)

  it("is named as the cause where no step of it can follow the model", function()
    local sim <close> = thrown(1e7)
    local function run() sim:simulate { end_time = 1.7e9 + 2, num_step = 1 } end
    expect.error(run, "slide changes too fast", "the clock allows no step below 6e-06 s")
  end)
end)
