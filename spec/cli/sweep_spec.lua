require "orrery.busted"
local expect = require "spec.support.expect"
local scripts = require "spec.support.scripts"
local shell = require "spec.support.shell"

local function sweep(arguments, extra)
  local folder = shell.folder { ["model.lua"] = scripts.oscillator(extra) }
  local done = shell.orrery("sweep model.lua -o out.csv " .. arguments, folder)
  return done, shell.read(folder .. "/out.csv"), folder
end

describe("orrery sweep", function()
  it("runs every combination, the last varying fastest, in the same bytes whatever -j is", function()
    local arguments = "--set c=1:100:3:log --set block.m=1,4 --measure 'last(slide.s)' -j "
    local done, text, folder = sweep(arguments .. 1)
    assert.same({ 0, { "model.lua", "out.csv" } }, { done.status, shell.list(folder) })
    assert.equal(text, (select(2, sweep(arguments .. 3))))
    local rows = text:gmatch "[^\n]*\n"
    assert.equal("c,block.m,last(slide.s),status\n", rows())
    for _, c in ipairs { 1, 10, 100 } do
      for _, m in ipairs { 1, 4 } do
        assert.close({ c, m, math.cos(math.sqrt(c / m)) }, scripts.last_row(rows()), 1e-7)
      end
    end
  end)

  it("loses only its own row to a run that fails or crashes", function()
    local done, text =
      sweep("--set c=1:4:4", 'assert(p.c ~= 2, "no, not two") if p.c == 3 then os.execute "kill -9 $PPID" end')
    assert.equal(1, done.status)
    assert.matches('\n1,0.54%d+,ok\n2,,"failed: [^\n]*not two"\n3,,"?failed[^\n]*\n4,%-0.41%d+,ok\n$', text)
  end)

  it(
    "keeps a value that looks like a formula as text",
    function() expect.text(select(2, sweep("--set 'name==1+1,@b'", "o.params { name = '' }")), "\n'=1+1,", "\n'@b,") end
  )

  for arguments, fragment in pairs {
    ["--set c=1:2"] = "1:2",
    ["--set c=0:2:5:log"] = "log",
    ["--set cc=1,2"] = "cc",
    ["--set c=1,2 --measure 'mean(slide.s)'"] = "mean",
    ["--set c=1,2 --measure 'peak(slide.z)'"] = "slide.z",
  } do
    it("refuses before any run: " .. arguments, function()
      local done, text = sweep(arguments)
      assert.same({ true }, { done.status > 0, text })
      expect.text(done.err, fragment)
    end)
  end
end)
