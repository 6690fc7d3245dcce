require "orrery.busted"
local expect = require "spec.support.expect"
local scripts = require "spec.support.scripts"
local shell = require "spec.support.shell"

-- Each run notes itself in a log; the one with c = 7 kills the sweep while a file says so.
local SCRIPT = scripts.oscillator [[
m.slide.f = o.Record { file = "push.csv" }
m:experiment { setup = function(sim)
  sim:at(0.5, function()
    if p.c == 7 and os.remove "kill" then os.execute "kill -9 0" end
    os.execute(("echo %d >>log"):format(p.c))
  end)
end }]]

local function place() return shell.folder { ["model.lua"] = SCRIPT, ["push.csv"] = "t,f\n0,0\n1,1\n" } end
local SWEEP = shell.program .. " sweep model.lua --set c=1:12:12 -o out.csv "
local MPIRUN = "mpirun --allow-run-as-root --oversubscribe -n 3 "

local function runs(folder) return select(2, shell.read(folder .. "/log"):gsub("\n", "")) end

local function kill_half_way(folder)
  shell.write(folder .. "/kill", "")
  assert.equal(137, shell.run("setsid -w " .. SWEEP .. "-j 1", folder).status)
  assert.same({ 6 }, { runs(folder), shell.read(folder .. "/out.csv") })
end

describe("a sweep writes the same bytes, and does each run once,", function()
  local expected

  setup(function()
    local folder = place()
    shell.must(SWEEP .. "-j 1", folder)
    expected = shell.read(folder .. "/out.csv")
  end)

  local function is_complete(folder, count)
    assert.same({ expected, count or 12 }, { shell.read(folder .. "/out.csv"), runs(folder) })
    assert.same({ "log", "model.lua", "out.csv", "push.csv" }, shell.list(folder))
  end

  for way, command in pairs {
    ["on two cores"] = SWEEP .. "-j 2",
    ["under mpirun"] = MPIRUN .. SWEEP,
    ["as the tasks of a Slurm job array"] = "for id in 6 2 4; do SLURM_ARRAY_JOB_ID=9 SLURM_ARRAY_TASK_ID=$id "
      .. "SLURM_ARRAY_TASK_MIN=2 SLURM_ARRAY_TASK_MAX=6 SLURM_ARRAY_TASK_STEP=2 SLURM_ARRAY_TASK_COUNT=3 "
      .. SWEEP
      .. "; done",
  } do
    it(way, function()
      local folder = place()
      shell.must(command, folder)
      is_complete(folder)
    end)

    it("after a kill, " .. way, function()
      local folder = place()
      kill_half_way(folder)
      shell.must(command, folder)
      is_complete(folder)
    end)
  end

  it("but takes in nothing that was run on another record", function()
    local folder = place()
    shell.write(folder .. "/push.csv", "t,f\n0,0\n1,2\n")
    kill_half_way(folder)
    shell.write(folder .. "/push.csv", "t,f\n0,0\n1,1\n")
    shell.must(SWEEP, folder)
    is_complete(folder, 18)
  end)
end)

describe("a failed run under mpirun", function()
  it("keeps its row, and is reported once the file is whole", function()
    local folder = place()
    local done = shell.run(MPIRUN .. SWEEP .. "--set block.m=1,0", folder)
    assert.equal(1, done.status)
    expect.text(done.err, "12 of 24 runs failed")
    assert.equal(12, select(2, shell.read(folder .. "/out.csv"):gsub(",ok\n", "")))
  end)
end)
