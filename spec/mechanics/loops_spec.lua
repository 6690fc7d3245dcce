require "orrery.busted"
local expect = require "spec.support.expect"
local models = require "spec.support.models"
local o = require "orrery"
local vec = require "spec.support.vec"

local G = models.G

--- A crank of 0.3 m, and a rod of `length` to a piston on the x axis.
local function slider_crank(crank, length, slide)
  local m = models.weightless()
  m.crank, m.pin, m.wrist = o.Revolute(crank), o.Revolute {}, o.Revolute {}
  m.arm, m.rod = o.FixedTranslation { r = { 0.3, 0, 0 } }, o.FixedTranslation { r = { length, 0, 0 } }
  m.slide, m.piston = o.Prismatic(slide or { n = { 1, 0, 0 }, s_guess = 1 }), o.Body { m = 2 }
  m:chain(m.world, m.crank, m.arm, m.pin, m.rod, m.wrist, m.piston)
  m:chain(m.world, m.slide, m.piston)
  return m
end

describe("a parallelogram of four plain hinges and massless links", function()
  it("has one freedom and three redundant constraints", function()
    local stats = models.parallelogram({ phi_start = 0.3 }):start():stats()
    assert.same({ 1, 3 }, { stats.dof, stats.redundant_constraints })
  end)

  for _, kernel in ipairs(expect.KERNELS) do
    it(
      "goes over the top as a simple pendulum, through its flat positions, on the " .. kernel.name .. " kernel",
      function()
        local sim <close> = kernel.start(models.parallelogram { w_start = 8 }, { tolerance = 1e-10 })
        local r, swing = sim:simulate { end_time = 3 }, models.swing(0, 8)
        assert.follows(r, "a.phi", function(t) return swing(t)[1] end, 1e-6)
        assert.close(r:column "a.phi", r:column "d.phi", 1e-6)
      end
    )
  end

  for method, tolerance in pairs { bdf = 1e-4, rk4 = 1e-8, euler = 2e-2, implicit_euler = 2e-2 } do
    it("stays on its constraints at every row under " .. method, function()
      local r, swing =
        models.parallelogram({ phi_start = 1, d = 0 }):simulate {
          method = method,
          step = method ~= "bdf" and 1e-3,
          end_time = 2,
          print_interval = 0.0137,
          outputs = { "a.phi", "c.frame_*.r_0", "c.frame_*.v_0" },
        }, models.swing(1)
      assert.close(r:column "c.frame_a.r_0", r:column "c.frame_b.r_0", 1e-10)
      assert.close(r:column "c.frame_a.v_0", r:column "c.frame_b.v_0", 1e-9)
      assert.follows(r, "a.phi", function(t) return swing(t)[1] end, tolerance)
    end)
  end

  it("hangs half its weight on each link, and carries nothing out of its plane", function()
    local heard = expect.warnings(function()
      local sim <close> = models.parallelogram({}):start()
      assert.close({ 0, G, 0 }, sim:get "a.frame_a.f", 1e-9)
      assert.close({ 0, 0, 0 }, sim:get "d.frame_a.tau", 1e-9)
    end)
    expect.text(heard, "indeterminate")
  end)

  it("keeps a spring on whichever hinge closes the loop", function()
    for _, name in ipairs { "a", "b", "c", "d" } do
      local m = models.parallelogram { phi_start = 0.5 }
      m[name].c = 6
      assert.close(-G * math.sin(0.5) - 1.5, m:start():get "a.a", 1e-10)
    end
  end)
end)

describe("a slider-crank", function()
  local function piston(phi) return 0.3 * math.cos(phi) + math.sqrt(1 - (0.3 * math.sin(phi)) ^ 2) end

  it("moves its piston as geometry says, and its motor's power goes into it", function()
    local r = slider_crank({ velocity = 5 }, 1):simulate {
      end_time = 2,
      outputs = { "slide.s", { "crank.effort*crank.w - 2*slide.a*slide.v", as = "lost" } },
    }
    assert.follows(r, "slide.s", function(t) return piston(5 * t) end, 1e-9)
    assert.follows(r, "lost", function() return 0 end, 1e-9)
  end)

  it("assembles on the branch that its guesses are near", function()
    local m = slider_crank({ position = 1 }, 1, { n = { 1, 0, 0 }, s_guess = -1 })
    m.pin.phi_guess, m.wrist.phi_guess = 2.3, -3.3
    assert.close(0.6 * math.cos(1) - piston(1), m:start():get "slide.s", 1e-10)
  end)

  it("names both start values that conflict, and the gap", function()
    local m = slider_crank({ phi_start = 0 }, 1, { n = { 1, 0, 0 }, s_start = 1.1 })
    expect.error(function() m:start() end, "crank.phi_start", "slide.s_start")
  end)

  it("lets the start value of lower priority give way, with a warning", function()
    local m = slider_crank({ phi_start = 1, statePriority = 2 }, 1, { n = { 1, 0, 0 }, s_start = 1.25 })
    local heard = expect.warnings(function() assert.close(piston(1), m:start():get "slide.s", 1e-10) end)
    expect.text(heard, "slide.s_start gives way")
  end)

  it("names a start value that is out of reach", function()
    expect.error(function() slider_crank({}, 1, { n = { 1, 0, 0 }, s_start = 2 }):start() end, "slide.s_start")
  end)

  it("is refused without any mass", function()
    local m = slider_crank({ phi_start = 1 }, 1)
    m.piston.m = 0
    expect.error(function() m:start() end, "inertia")
  end)
end)

describe("a loop that cannot close", function()
  it("names its joints and the gap", function()
    local m = models.parallelogram {}
    m.mount.r = { 2, 0, 0.5 }
    expect.error(function() m:start() end, "d, c, b and a", "0.5 m")
  end)
end)

describe("a massless rod", function()
  it("carries a conical pendulum with the tension m g / cos(angle)", function()
    local m, w = o.Model(), math.sqrt(G / 0.8)
    m.rod, m.bob =
      o.SphericalSpherical {}, o.PointMass { m = 2, r_start = { 0.6, -0.8, 0 }, v_start = { 0, 0, -0.6 * w } }
    m:chain(m.world, m.rod, m.bob)
    local r = m:simulate { end_time = 3, outputs = { "bob.r_0", "rod.tension" } }
    assert.follows(r, "bob.r_0", function(t) return vec.turn({ 0.6, -0.8, 0 }, { 0, 1, 0 }, w * t) end, 1e-6)
    assert.follows(r, "rod.tension", function() return 2 * G / 0.8 end, 1e-5)
  end)
end)

describe("Bricard's linkage", function()
  it("moves, though counting says that it cannot, and keeps its energy", function()
    local m = o.Model()
    local corners = { { 0, 1, 0 }, { 1, 1, 0 }, { 1, 0, 0 }, { 1, 0, 1 }, { 0, 0, 1 }, { 0, 1, 1 } }
    local axes = { { 0, 1, 0 }, { 0, 0, 1 }, { 1, 0, 0 } }
    m.first, m.last = o.Fixed { r = corners[1] }, o.Fixed { r = corners[6] }
    local last = m.first
    for i = 1, 6 do
      m["j" .. i] = o.Revolute { n = axes[(i - 1) % 3 + 1] }
      m:chain(last, m["j" .. i])
      if i < 6 then
        m["bar" .. i] = o.BodyCylinder { r = vec.sub(corners[i + 1], corners[i]), density = 500 }
        m:chain(m["j" .. i], m["bar" .. i])
        last = m["bar" .. i]
      end
    end
    m:connect(m.j6.frame_b, m.last.frame_b)
    local sim <close> = m:start()
    local r = sim:simulate { end_time = 5 }
    assert.same({ 1, 1 }, { sim:stats().dof, sim:stats().redundant_constraints })
    assert.is_true(r:peak "j2.phi" > 0.5)
    assert.conserves(r, "world.energy", 1e-5)
  end)
end)
