-- A binary heap of entries, in a list whose first has the least `time`.
local heap = {}

---@param list { time: number }[]
---@param entry { time: number }
function heap.push(list, entry)
  local place = #list + 1
  while place > 1 and list[place // 2].time > entry.time do
    list[place] = list[place // 2]
    place = place // 2
  end
  list[place] = entry
end

---@param list { time: number }[] not empty
---@return any
function heap.pop(list)
  local first, last = list[1], table.remove(list)
  local count, place = #list, 1
  while 2 * place <= count do
    local child = 2 * place
    if child < count and list[child + 1].time < list[child].time then child = child + 1 end
    if last.time <= list[child].time then break end
    list[place], place = list[child], child
  end
  if count > 0 then list[place] = last end
  return first
end

return heap
