-- Small models that many specs share.
local o = require "orrery"

local models = { G = 9.80665 }

function models.weightless()
  local m = o.Model()
  m.world = o.World { g = 0 }
  return m
end

--- A unit mass `block` on the slide `slide`, along x.
function models.slider(slide)
  local m = models.weightless()
  slide.n = { 1, 0, 0 }
  m.slide, m.block = o.Prismatic(slide), o.Body { m = 1 }
  m:chain(m.world, m.slide, m.block)
  return m
end

--- slide.s = cos(2 t)
function models.oscillator() return models.slider { c = 4, s_start = 1 } end

--- A unit point mass `bob`, 1 m below `hinge`.
function models.pendulum(hinge)
  local m = o.Model()
  m.hinge = o.Revolute(hinge or {})
  m.rod, m.bob = o.FixedTranslation { r = { 0, -1, 0 } }, o.PointMass {}
  m:chain(m.world, m.hinge, m.rod, m.bob)
  return m
end

--- Two massless links of 1 m hang side by side and carry a bar of 2 kg, which swings as a simple pendulum.
function models.parallelogram(hinge)
  local m = o.Model()
  m.mount = o.Fixed { r = { 2, 0, 0 } }
  m.a, m.b, m.c, m.d = o.Revolute(hinge), o.Revolute {}, o.Revolute {}, o.Revolute {}
  m.left, m.right = o.FixedTranslation { r = { 0, -1, 0 } }, o.FixedTranslation { r = { 0, -1, 0 } }
  m.bar = o.BodyShape { m = 2, r = { 2, 0, 0 }, I_22 = 0.5, I_33 = 0.5 }
  m:chain(m.world, m.a, m.left, m.b, m.bar, m.c)
  m:chain(m.mount, m.d, m.right)
  m:connect(m.right.frame_b, m.c.frame_b)
  return m
end

--- The angle and rate of a simple pendulum of 1 m, by an independent method, at ascending times.
function models.swing(phi, w)
  local function rates(_, y) return { y[2], -models.G * math.sin(y[1]) } end
  return require("spec.support.ode").solution(rates, { phi, w or 0 }, 5e-4)
end

return models
