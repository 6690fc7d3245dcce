require "orrery.busted"
local expect = require "spec.support.expect"
local scripts = require "spec.support.scripts"
local shell = require "spec.support.shell"

local function place(extra)
  return shell.folder { ["model.lua"] = scripts.oscillator(extra), ["out.csv"] = "earlier" }
end

describe("a signal", function()
  local READY = 'm:experiment { setup = function(sim) sim:at(0.6, function() io.open("ready", "w"):close() end) end }'

  for situation, extra in pairs {
    ["a long run"] = "m.slide.f = 'SIN(TIME)' m:experiment { end_time = 1e7, print_interval = 1e6 }",
    ["one long implicit step"] = [[
      m.grid = o.RegularGridTopology { n = { 300, 1, 300 }, min = { 0, 0, 0 }, max = { 1, 0, 1 } }
      m.sheet = o.MechanicalObject { topology = m.grid, totalMass = 1, fixed = { 0 } }
      m.springs = o.MeshSpringForceField { mstate = m.sheet, stiffness = 1e6 }
      m:experiment { method = "implicit_euler", step = 10, cg_iterations = 1e6, cg_tolerance = 0 }
      m:experiment { setup = function(sim) sim:at(0, function() io.open("ready", "w"):close() end) end }]],
    ["an input that is stuck"] = [[m.slide.f = function(t)
      while t > 0.7 do pcall(function() while true do end end) end
      return 0
    end]],
  } do
    for signal, status in pairs { INT = 130, TERM = 143 } do
      it(("%s ends %s with status %d and the rows so far"):format(signal, situation, status), function()
        local folder = place(READY .. extra)
        -- `timeout` passes the signal on, and kills a program that has not ended two seconds later.
        local command = "timeout --preserve-status -k 2 60 %s run model.lua -o out.csv & "
          .. "until [ -e ready ]; do sleep 0.05; done; sleep 0.2; kill -%s $!; wait $!"
        assert.equal(status, shell.run(command:format(shell.program, signal), folder).status)
        expect.text(shell.read(folder .. "/out.csv"), "time,slide.s\n0,1\n")
      end)
    end
  end
end)

describe("an output", function()
  for _, trap in ipairs { "trap '' XFSZ;", "" } do
    it("stays as it was when the disk takes no more, " .. (trap == "" and "by a signal" or "by an error"), function()
      local folder = place "m:experiment { num_step = 10000 }"
      local done = shell.run(("%s ulimit -f 8; %s run model.lua -o out.csv"):format(trap, shell.program), folder)
      assert.same({ true, "earlier" }, { done.status > 0, shell.read(folder .. "/out.csv") })
    end)
  end

  it("stays as it was when the program is killed while writing", function()
    local folder = place "m:experiment { num_step = 3000000 }"
    local command =
      "%s run model.lua -o out.csv & until [ -s .orrery-draft-1 ]; do sleep 0.01; done; kill -9 $!; wait $!"
    assert.equal(137, shell.run("timeout 60 sh -c " .. shell.quote(command:format(shell.program)), folder).status)
    assert.equal("earlier", shell.read(folder .. "/out.csv"))
  end)

  it("that is full is an error", function()
    local done = shell.orrery("run model.lua -o - >/dev/full", place())
    assert.equal(1, done.status)
    expect.text(done.err, "No space")
  end)

  it("that cannot be written is found before the run", function()
    local done =
      shell.orrery("run model.lua -o absent/out.csv", place "m.slide.f = function() print 'running' return 0 end")
    assert.same({ 1, "" }, { done.status, done.out })
    expect.text(done.err, "absent/out.csv")
  end)

  it("is quiet when its pipe closes", function()
    local done = shell.orrery("run model.lua -q -o - | head -n 1", place "m:experiment { num_step = 100000 }")
    assert.same({ status = 0, out = "time,slide.s\n", err = "" }, done)
  end)

  it("has the same bytes run after run", function()
    local folder = shell.folder()
    for _, name in ipairs { "motion_platform", "flag" } do
      for copy = 1, 2 do
        local outputs = (" -o @.csv -o @.mat -o @.html"):gsub("@", copy)
        shell.must(("%s run %s/models/%s.lua%s"):format(shell.program, shell.root, name, outputs), folder)
      end
      assert.equal("", shell.must("cmp 1.csv 2.csv && cmp 1.mat 2.mat && cmp 1.html 2.html", folder))
    end
  end)
end)
