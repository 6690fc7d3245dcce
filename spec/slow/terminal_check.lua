require "orrery.busted"
local expect = require "spec.support.expect"
local scripts = require "spec.support.scripts"
local shell = require "spec.support.shell"

describe("the REPL in a terminal", function()
  local folder

  local function tmux(arguments) return shell.must("tmux -u -S socket " .. arguments, folder) end

  --- Types, in tmux's names for keys, and waits until the screen shows the text.
  local function after(keys, text)
    tmux("send-keys " .. keys)
    for _ = 1, 200 do
      local screen = tmux "capture-pane -p -J"
      if screen:find(text, 1, true) then return screen end
      shell.run "sleep 0.05"
    end
    expect.text(tmux "capture-pane -p", text)
  end

  local function line(text, shown) return after(shell.quote(text) .. " Enter", shown) end

  before_each(function()
    folder = shell.folder { ["model.lua"] = scripts.oscillator() }
    local command = ("HOME=$PWD LC_ALL=C.UTF-8 %s repl model.lua; echo status $?; sleep 60"):format(shell.program)
    tmux("new-session -d -x 100 -y 150 " .. shell.quote(command))
    after("''", "> ")
  end)

  -- A hang-up could catch the program half-way through writing its coverage counts, so it is left first.
  after_each(function()
    local has_left, why = pcall(after, "C-u exit Enter", "status 0")
    tmux "kill-server"
    assert(has_left, why)
  end)

  it("completes names and paths, and recalls lines", function()
    after("sim:ge Tab", "sim:get")
    after([['("sli' Tab]], '"slide.')
    line('c") * 111', "444")
    after("Up BSpace 2 Enter", "448")
    after("Prismat Tab", "Prismatic")
  end)

  it("returns to the prompt on Ctrl-C with everything kept, and leaves on Ctrl-D", function()
    line("kept = 20 + 3", "kept")
    line('print "spin" while true do end', "\nspin")
    after("C-c", "interrupted")
    after("'half a line'", "half a line")
    after("C-c", "half a line")
    line("kept * 100", "2300")
    after("C-d", "status 0")
    expect.text(shell.read(folder .. "/.orrery_history"), "kept")
  end)

  it("draws a plot", function() line('sim:simulate():plot "slide.s"', "time [s]") end)
end)
