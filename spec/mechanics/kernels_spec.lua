require "orrery.busted"
local dense = require "spec.support.dense"
local expect = require "spec.support.expect"
local mechanisms = require "spec.support.mechanisms"
local o = require "orrery"

local function moved(start, model)
  local sim = start(model, { outputs = {}, tolerance = 1e-11 })
  sim:simulate { end_time = 0.25, num_step = 1 }
  return sim
end

--- A pendulum on a ball joint touches nothing else, but leaves only the general kernel.
local function with_ball(m)
  m.ball, m.bob = o.Spherical {}, o.Body { r_cm = { 0, -1, 0 } }
  m:chain(m.world, m.ball, m.bob)
  return m
end

for _, family in ipairs {
  { name = "tree of slides", kernel = "translation", slides = true, bodies = 8, drivers = true },
  { name = "tree of parallel slides", kernel = "translation", slides = true, line = true, bodies = 12, drivers = true },
  { name = "tree of slides that stick", kernel = "translation", slides = true, bodies = 8, friction = true },
  { name = "line that sticks", kernel = "translation", slides = true, line = true, bodies = 8, friction = true },
  { name = "tree across x", kernel = "planar", normal = 1, bodies = 8, drivers = true },
  { name = "tree across y", kernel = "planar", normal = 2, bodies = 8, drivers = true },
  { name = "tree across z", kernel = "planar", normal = 3, bodies = 8, drivers = true },
  { name = "flat linkage", kernel = "planar", normal = 3, bodies = 4, loops = 2 },
  { name = "linkage of slides", kernel = "translation", slides = true, bodies = 4, loops = 2 },
} do
  for _, kernel in ipairs(expect.KERNELS) do
    it(("a random %s moves as on the general kernel, on the %s one"):format(family.name, kernel.name), function()
      local fitted = 0
      for seed = 1, 8 do
        local plan = mechanisms.plan(seed, family)
        expect.warnings(function()
          local sim <close> = moved(kernel.start, (mechanisms.build(plan)))
          local general <close> = moved(kernel.start, with_ball(mechanisms.build(plan)))
          fitted = fitted + (sim:stats().tree_kernel == family.kernel and 1 or 0)
          assert.equal("spatial", general:stats().tree_kernel)
          for i = 1, #plan.bodies do
            for _, key in ipairs { ".r_0", ".frame_a.R", ".v_0", ".a_0", ".frame_a.f", ".frame_a.tau" } do
              assert.close(general:get("body" .. i .. key), sim:get("body" .. i .. key), 1e-7)
            end
          end
          for name, a in pairs((family.loops or family.friction) and {} or dense(plan, sim).accelerations) do
            assert.close(a, sim:get(name .. ".a_0"), 1e-7)
          end
        end)
      end
      assert.equal(8, fitted)
    end)
  end
end

describe("the kernel", function()
  local function cart()
    local m = o.Model()
    m.slide, m.cart = o.Prismatic { n = { 1, 0, 0 }, f = 6 }, o.Body { m = 2 }
    m:chain(m.world, m.slide, m.cart)
    return m
  end

  it("takes in a mass that changes", function()
    local sim <close> = cart():start()
    sim:simulate { end_time = 1 }
    sim:set("cart.m", 3)
    assert.same({ "translation", 2 }, { sim:stats().tree_kernel, sim:get "slide.a" })
  end)

  it("takes in a joint's spring that changes, and an input that joins it", function()
    local sim <close> = cart():start()
    sim:set("slide.f", 0)
    sim:set("slide.s", 0.5)
    for _, step in ipairs { { "slide.c", 8, -2 }, { "slide.c", 4, -1 }, { "slide.f", 6, 2 }, { "slide.f", 0, -1 } } do
      sim:set(step[1], step[2])
      assert.close(step[3], sim:get "slide.a", 1e-12)
    end
  end)

  it("is chosen again when a slide is tilted out of line", function()
    local m = cart()
    m.world = o.World { g = 0 }
    m.upper, m.load = o.Prismatic { n = { 1, 0, 0 } }, o.Body { m = 2 }
    m:chain(m.cart.frame_a, m.upper, m.load)
    local sim <close> = m:start()
    assert.close(3, sim:get "slide.a", 1e-12)
    sim:set("upper.n", { 0, 1, 0 })
    assert.close(1.5, sim:get "slide.a", 1e-12)
  end)

  it("is chosen again when a hinge is tilted out of the plane", function()
    local m = o.Model()
    m.hinge, m.bob = o.Revolute {}, o.Body { m = 1, r_cm = { 1, 0, 0 }, I_11 = 1, I_22 = 1, I_33 = 1 }
    m:chain(m.world, m.hinge, m.bob)
    m.world = o.World { g = 10 }
    local sim <close> = m:start()
    assert.equal("planar", sim:stats().tree_kernel)
    assert.close(-5, sim:get "hinge.a", 1e-12)
    sim:set("hinge.n", { 0, 0.6, 0.8 })
    assert.equal("spatial", sim:stats().tree_kernel)
    assert.close(-4, sim:get "hinge.a", 1e-12)
  end)
end)
