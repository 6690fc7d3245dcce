-- The values that assembly has to meet: start values, or a state that a command sets.
local holds = {}

---@class orrery.Holder
---@field list table[]
---@field instance orrery.Instance
---@field priority integer
local Holder = {}
Holder.__index = Holder

local IS_QUATERNION = { turn = true, orientation = true }

--- One hold for a number or a quaternion, and one for each number of a vector.
---@param kind string
---@param index integer
---@param first integer
---@param name string
---@param value number|number[]
function Holder:add(kind, index, first, name, value)
  local is_vector = type(value) == "table" and not IS_QUATERNION[kind]
  for i = 1, is_vector and #value or 1 do
    self.list[#self.list + 1] = {
      kind = kind,
      index = index,
      element = first + i - 1,
      name = name,
      is_guess = name:find "_guess$" ~= nil,
      value = IS_QUATERNION[kind] and value or { is_vector and value[i] or value },
      owner = self.instance.owner,
      priority = self.priority,
    }
  end
end

---@param kind "coordinate"|"turn"|"rate"
---@param first integer the freedom
---@param name string a guess if it ends so
---@param value number|number[]|nil nothing is held without one
function Holder:joint(kind, first, name, value)
  if value then self:add(kind, self.instance.edge, first, name, value) end
end

---@param kind "position"|"orientation"|"velocity"|"angular_velocity"
---@param frame string
---@param name string
---@param value number[]? nothing is held without one
function Holder:port(kind, frame, name, value)
  if value then self:add(kind, self.instance.ports[frame], 1, name, value) end
end

---@param instance orrery.Instance
---@return orrery.Holder
function holds.holder(instance) return setmetatable({ list = {}, instance = instance, priority = 0 }, Holder) end

---@param run orrery.Run
---@return table[]
function holds.at_start(run)
  local holder = holds.holder(run.instances[1])
  for _, instance in ipairs(run.instances) do
    if instance.definition.holds then
      holder.instance, holder.priority = instance, instance.p.statePriority or 0
      instance.definition.holds(instance.p, holder, instance.given)
    end
  end
  return holder.list
end

return holds
