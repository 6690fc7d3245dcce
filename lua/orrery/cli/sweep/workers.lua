-- Copies of this process that each do one piece of work after another. One that crashes takes only the piece in hand
-- with it, and a new copy takes its place.
local entries = require "orrery.cli.sweep.entries"
local errors = require "orrery.base.errors"
local interrupts = require "orrery.cli.interrupts"
local isolation = require "orrery.cli.sweep.isolation"
local process = require "orrery.cli.process"

local workers = {}

--- The first byte of a letter says whether its worker can do another piece. The packed answer follows.
local FIT, SPENT = "+", "-"

--- Runs once in each worker, and returns the function that does a piece there.
---@alias orrery.Employ fun(): fun(index: integer): table

---@class orrery.Worker
---@field id integer
---@field line integer
---@field index integer of the piece in hand

--- A worker's whole life.
---@param employ orrery.Employ
---@param line integer
local function serve(employ, line)
  local work = employ()
  local restore = isolation.checkpoint()
  collectgarbage("generational", 100)
  for request in process.receive, line do
    local answer = work(math.tointeger(request) --[[@as integer]])
    process.send(line, (restore() and FIT or SPENT) .. entries.pack(answer))
    collectgarbage "step" -- a young collection, now that all that the run made is dead and still in the cache
  end
end

---@param worker orrery.Worker
---@return string ending
function workers.dismiss(worker)
  local ending, why = process.dismiss(worker.id, worker.line)
  interrupts.check()
  return ending or errors.fail("cannot wait for a run: %s", why)
end

--- Hands a piece to an idle worker, or to a new one if there is none or it has died meanwhile.
---@param worker orrery.Worker?
---@param index integer
---@param employ orrery.Employ
---@return orrery.Worker
local function assign(worker, index, employ)
  if worker and process.send(worker.line, index) then return { id = worker.id, line = worker.line, index = index } end
  if worker then workers.dismiss(worker) end
  local id, line = process.spawn(function(own_line) serve(employ, own_line) end)
  if not id then errors.fail("cannot start a run: %s", line) end
  process.send(line, index)
  return { id = id, line = line, index = index }
end

--- Waits until some of the workers have answered or died, and returns their places in the list.
---@param busy orrery.Worker[]
---@return integer[]
local function await(busy)
  local lines = {}
  for i, worker in ipairs(busy) do
    lines[i] = worker.line
  end
  local places, why = process.ready(lines)
  interrupts.check()
  return places or errors.fail("cannot wait for a run: %s", why)
end

--- Passes on a worker's answer, and returns the worker if it can do another piece.
---@param worker orrery.Worker
---@param receive fun(index: integer, packed: string?, ending: string?)
---@return orrery.Worker?
local function collect(worker, receive)
  local text = process.receive(worker.line)
  interrupts.check()
  local is_fit = text and text:sub(1, 1) == FIT
  receive(worker.index, text and text:sub(2), not is_fit and workers.dismiss(worker) or nil)
  return is_fit and worker or nil
end

--- Does the work for each index, `jobs` at a time, and calls `receive` as each ends: with its packed answer, or with
--- how it died.
---@param next_index fun(): integer?
---@param jobs integer
---@param employ orrery.Employ
---@param receive fun(index: integer, packed: string?, ending: string?)
---@param idle orrery.Worker? one that is there already
function workers.run(next_index, jobs, employ, receive, idle)
  local busy = {}
  local function engage(worker)
    local index = next_index()
    if index then busy[#busy + 1] = assign(worker, index, employ) end
    if worker and not index then workers.dismiss(worker) end
    return index
  end
  for job = 1, jobs do
    if not engage(job == 1 and idle or nil) then break end
  end
  while busy[1] do
    local places = await(busy)
    for i = #places, 1, -1 do
      engage(collect(table.remove(busy, places[i]), receive))
    end
  end
end

--- Does one piece of work in a new worker. Returns its answer if it lived to give one, and the worker if it can do
--- another piece.
---@param employ orrery.Employ
---@param index integer
---@return table?
---@return orrery.Worker?
function workers.first(employ, index)
  local result
  local worker = collect(assign(nil, index, employ), function(_, packed) result = packed end)
  return result and entries.unpack(result), worker
end

--- Likewise in a worker that does no more.
---@param work fun(index: integer): table
---@param index integer
---@return table?
function workers.one(work, index)
  local answer, worker = workers.first(function() return work end, index)
  if worker then workers.dismiss(worker) end
  return answer
end

return workers
