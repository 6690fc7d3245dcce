-- Entries that several kinds of component share.
local shared = {}

shared.ZERO = { 0.0, 0.0, 0.0 }
shared.AXES = { { 1.0, 0.0, 0.0 }, { 0.0, 1.0, 0.0 }, { 0.0, 0.0, 1.0 } }

---@param default integer
---@return orrery.Parameter
function shared.priority(default)
  return {
    "statePriority",
    type = "integer",
    default = default,
    min = -(1 << 30),
    max = 1 << 30,
    structural = true,
    doc = "When start values conflict, the lower gives way",
  }
end

--- A start value of three numbers.
---@param name string
---@param unit string
---@param doc string
---@return orrery.Parameter
function shared.start_vector(name, unit, doc)
  return { name, type = "vector", unit = unit, default = shared.ZERO, doc = doc }
end

--- Three inputs, one along each axis.
---@param stem string
---@param unit string
---@param doc string with a %s for the axis
---@param derivatives integer?
---@return orrery.Input[]
function shared.inputs_xyz(stem, unit, doc, derivatives)
  local inputs = {}
  for i, axis in ipairs { "x", "y", "z" } do
    inputs[i] = { stem .. "_" .. axis, unit = unit, doc = doc:format(axis), derivatives = derivatives }
  end
  return inputs
end

return shared
