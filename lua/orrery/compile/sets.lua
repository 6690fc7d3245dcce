-- Disjoint sets of integers. Each set's root is its least member, so nothing depends on the order of the joins.
local sets = {}

---@param parents table<integer, integer>
---@param member integer
---@return integer root
function sets.find(parents, member)
  local root = member
  while parents[root] do
    root = parents[root]
  end
  while member ~= root do
    local parent = parents[member]
    parents[member], member = root, parent
  end
  return root
end

---@param parents table<integer, integer>
---@param a integer
---@param b integer
---@return boolean were_apart
function sets.join(parents, a, b)
  a, b = sets.find(parents, a), sets.find(parents, b)
  if a ~= b then parents[math.max(a, b)] = math.min(a, b) end
  return a ~= b
end

return sets
