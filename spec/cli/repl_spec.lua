require "orrery.busted"
local expect = require "spec.support.expect"
local scripts = require "spec.support.scripts"
local shell = require "spec.support.shell"

local function typed(text, arguments)
  local folder = shell.folder { ["model.lua"] = scripts.oscillator(), typed = text }
  local done = shell.orrery((arguments or "repl model.lua") .. " <typed 2>&1", folder)
  return done.out, done.status
end

describe("the REPL", function()
  it("builds a model over continued lines, and goes on after any error", function()
    local out = typed(
      [[
m.ball = Body {
  mas = 2 }
m.ball = Body { m = 2,
  v_start = { 3, 0, 0 } }
error {}
)(
r = m:simulate { end_time = 2 }
r:last "ball.r_0[1]" * 7
m.ball
]],
      ""
    )
    expect.text(out, "mas", "42", "2 kg")
  end)

  it(
    "suggests a name for one that is mistyped, at its line",
    function()
      expect.text(
        typed "1\nm.slid\nRevolut {}\n",
        'stdin:2: the model has no component "slid"',
        'did you mean "Revolute"'
      )
    end
  )

  it("sends pasted commands to sim, and keeps r up to date", function()
    local out = typed [[
ARRAY(1, TYPE="PRINT",
      NUMBERS=[0.125])
<Reference_Array id="2" type="PRINT">
  0.375
</Reference_Array>
sim:simulate {}
r:column "time"
sim
]]
    expect.text(out, "0.125, 0.375", "Oscillator")
  end)

  it("runs the script again on reload, and has help", function()
    local out = typed 'sim:set("slide.c", 9)\nreload()\n1000 + sim:get "slide.c"\nhelp "Spring"\nhelp()\n'
    expect.text(out, "1004", "s_unstretched", "reload")
  end)

  it("follows a run, with its results", function() expect.text(typed("#r * 111\n", "run model.lua -q -i"), "333") end)
end)
