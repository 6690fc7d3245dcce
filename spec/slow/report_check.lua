require "orrery.busted"
local expect = require "spec.support.expect"
local scripts = require "spec.support.scripts"
local shell = require "spec.support.shell"
local browser = require "spec.support.browser"

describe("a report, in Chromium with no network,", function()
  local page, folder

  setup(function()
    page, folder = browser(1280, 900), shell.folder()
  end)
  teardown(function() page:close() end)

  local function open(arguments)
    local path = folder .. "/report.html"
    shell.must(("%s run %s -o %s"):format(shell.program, arguments, path))
    page:open(path)
    assert.same({ "file://" .. path }, page.requests)
  end

  local function picture(selector)
    local box = page:evaluate(("document.querySelector(%q).getBoundingClientRect().toJSON()"):format(selector))
    box.scale = 0.5
    return page:call("Page.captureScreenshot", { clip = box }).data
  end

  local function clock() return page:evaluate "document.querySelector('#clock').textContent" end

  for _, name in ipairs(shell.list "models") do
    if name:find "%.lua$" then
      it("of " .. name .. " scrubs, plays and zooms with a clean console", function()
        open("models/" .. name)
        local start, scene = clock(), picture "#view"
        page:drag("#scrub", 0.23)
        local scrubbed = clock()
        assert.is_true(scrubbed ~= start and picture "#view" ~= scene)
        page:drag("#play", 0.5)
        page:evaluate "new Promise(done => setTimeout(done, 200))"
        page:drag("#play", 0.5)
        assert.is_true(clock() ~= scrubbed)
        local function ticks()
          return page:evaluate "[...document.querySelectorAll('.dygraph-axis-label-x')].map(x => x.textContent).join()"
        end
        local whole = ticks()
        page:drag("#plots canvas", 0.4, 0.6)
        page:evaluate "new Promise(done => setTimeout(done, 300))"
        assert.is_true(ticks() ~= whole)
        assert.same({}, page.complaints)
      end)
    end
  end

  it("draws the springs and arrows of a point set, unless their render is false", function()
    open "models/cantilever.lua"
    local scene = picture "#view"
    for _, name in ipairs { "springs", "tip" } do
      open(("models/cantilever.lua --set %s.render=false"):format(name))
      assert.is_true(picture "#view" ~= scene, name)
    end
  end)

  it("holds 100,000 rows and a sheet of 100 by 100", function()
    open(shell.write(
      folder .. "/big.lua",
      scripts.oscillator [[
      m.grid = o.RegularGridTopology { n = { 100, 1, 100 }, min = { 0, 0, 0 }, max = { 1, 0, 1 } }
      m.sheet = o.MechanicalObject { topology = m.grid, fixed = { 0, 99 } }
      m.springs = o.MeshSpringForceField { mstate = m.sheet, stiffness = 100 }
      m:experiment { num_step = 100000, method = "euler", step = 1e-3 }]]
    ))
    local scene = picture "#view"
    page:drag("#scrub", 0.8)
    assert.is_true(picture "#view" ~= scene)
    assert.same({}, page.complaints)
  end)

  it("shows a title and a name as text", function()
    local title = "</script><b>&amp; $1 %1 \u{2028}"
    local script = [[local m = require("orrery").Model(%q)
      m:experiment { end_time = 1, outputs = { { "TIME", as = %q } } }
      return m]]
    open(shell.write(folder .. "/text.lua", script:format(title, "<i>rate</i>")))
    expect.text(page:evaluate "document.body.innerText", "</script><b>&amp; $1 %1", "<i>rate</i>")
    assert.same({}, page.complaints)
  end)
end)
