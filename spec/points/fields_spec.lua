require "orrery.busted"
local expect = require "spec.support.expect"
local models = require "spec.support.models"
local o = require "orrery"

local function zeros(rows, columns)
  local list = {}
  for i = 1, rows do
    list[i] = table.move(setmetatable({}, { __index = function() return 0 end }), 1, columns, 1, {})
  end
  return list
end

local function flat(list)
  local numbers = {}
  for _, vector in ipairs(list) do
    table.move(vector, 1, #vector, #numbers + 1, numbers)
  end
  return numbers
end

local FIELDS = {
  ConstantForceField = { indices = { 1, 4 }, forces = { 1, -2, 3 } },
  SpringForceField = { springs = { { 0, 1, 50, 2, 0.5 }, { 5, 1, 80, 1, 2 }, { 2, 17, 30, 0 } } },
  ["SpringForceField, as rope"] = { springs = { { 0, 1, 50, 2, 0.5 }, { 5, 1, 80, 1, 9 } }, elongationOnly = true },
  MeshSpringForceField = { stiffness = 40, damping = 0.5 },
  PlaneForceField = { normal = { 1, 2, 0 }, d = 1.5 },
}

--- A grid of 9 by 2 by 2 points with one field on it, shaken out of shape and at rest.
local function start(kernel, name)
  local m, p = models.weightless(), {}
  m.grid = o.RegularGridTopology { n = { 9, 2, 2 }, min = { 0, 0, 0 }, max = { 8, 1, 1 } }
  m.set = o.MechanicalObject { topology = m.grid }
  for key, value in pairs(FIELDS[name]) do
    p[key] = value
  end
  p.mstate = m.set
  m.field = o[name:match "%a+"](p)
  local sim = kernel.start(m, { outputs = {} })
  local x = flat(sim:get "set.position")
  for i = 1, #x do
    x[i] = x[i] + 0.2 * math.sin(i * i)
  end
  sim:set("set.position", x)
  return sim, sim:component "field", x
end

local function force_of(field)
  local f = zeros(36, 3)
  field:addForce(f)
  return flat(f)
end

local function dense(entries)
  local matrix = zeros(108, 108)
  for _, entry in ipairs(entries) do
    matrix[entry[1]][entry[2]] = matrix[entry[1]][entry[2]] + entry[3]
  end
  return matrix
end

--- Central differences of `f` in each element of a state; each is a row of the result.
local function differences(sim, state, x, f)
  local rows, h = {}, 1e-5
  for j = 1, #x do
    local kept, sides = x[j], {}
    for side = 1, 2 do
      x[j] = kept + (side == 1 and h or -h)
      sim:set(state, x)
      sides[side] = f()
    end
    x[j], rows[j] = kept, {}
    for i = 1, #sides[1] do
      rows[j][i] = (sides[1][i] - sides[2][i]) / (2 * h)
    end
  end
  sim:set(state, x)
  return rows
end

for name in pairs(FIELDS) do
  for _, kernel in ipairs(expect.KERNELS) do
    describe(name .. ", on the " .. kernel.name .. " kernel,", function()
      it("has a force that is the slope of its energy", function()
        local sim <close>, field, x = start(kernel, name)
        local slopes = differences(sim, "set.position", x, function() return { -sim:get "world.potential_energy" } end)
        assert.close(flat(slopes), force_of(field), 1e-6)
      end)

      it("has matrices and addDForce that are the slopes of its force", function()
        local sim <close>, field, x = start(kernel, name)
        local K = differences(sim, "set.position", x, function() return force_of(field) end) -- it is symmetric
        assert.close(K, dense(field:buildStiffnessMatrix()), 1e-6)
        local B = differences(sim, "set.velocity", flat(zeros(36, 3)), function() return force_of(field) end)
        assert.close(B, dense(field:buildDampingMatrix()), 1e-6)

        local doubled, dx, df, product = zeros(108, 108), zeros(36, 3), zeros(36, 3), {}
        field:addKToMatrix(doubled, 0.5)
        field:addKToMatrix(doubled, 0.5)
        assert.close(K, doubled, 1e-6)
        for j = 0, 107 do
          dx[j // 3 + 1][j % 3 + 1] = math.cos(j)
        end
        for i = 1, 108 do
          product[i] = 0
          for j = 1, 108 do
            product[i] = product[i] + K[i][j] * math.cos(j - 1)
          end
        end
        field:addDForce(df, dx)
        assert.close(product, flat(df), 1e-5)
      end)
    end)
  end
end
