require "orrery.busted"
local expect = require "spec.support.expect"
local models = require "spec.support.models"
local o = require "orrery"

--- x' = -x from IC array 102, beside U array 3 and a block of parameters, 4.
local function decay()
  local m = o.Model()
  m:ARRAY(102, { TYPE = "IC", NUMBERS = { 1 } })
  m:ARRAY(2, { TYPE = "X" })
  m:LSE(1, { X = 2, IC = 102, A = { { -1 } } })
  m:VARIABLE(1, { FUNCTION = "TIME" })
  m:VARIABLE(2, { FUNCTION = 5 })
  m:ARRAY(3, { TYPE = "U", VARIABLES = { 1 } })
  m:ARRAY(4, { TYPE = "IC", NUMBERS = { 1, 2 } })
  return m:start()
end

describe("the array command", function()
  for spelling, command in pairs {
    ARRAY = function(sim) sim:ARRAY(102, { TYPE = "IC", SIZE = 1, NUMBERS = { 3 }, LABEL = "x0" }) end,
    Reference_Array = function(sim) sim:Reference_Array { id = 102, type = "IC", num_element = 1, label = "x0", 3 } end,
    ["call form"] = function(sim) sim:command 'ARRAY(102, "x0", TYPE="IC", SIZE=1, NUMBERS=[3])' end,
    XML = function(sim) sim:command '<Reference_Array id="102" label="x0" num_element="1">3</Reference_Array>' end,
  } do
    it("seeds a state before the run, as " .. spelling, function()
      local sim <close> = decay()
      command(sim)
      assert.same({ ID = 102, LABEL = "x0", TYPE = "IC", SIZE = 1, NUMBERS = { 3 } }, sim:ARRAY(102))
      sim:simulate { end_time = 1 }
      assert.close(3 / math.exp(1), sim:ARYVAL(2, 1), 1e-8)
    end)
  end

  it("leaves a state continuous in mid-run, with a warning, and seeds it at a reset", function()
    local sim <close> = decay()
    sim:at(0.5, function() sim:ARRAY(102, { NUMBERS = { 3 } }) end)
    expect.text(expect.warnings(function() sim:simulate { end_time = 1 } end), "102")
    assert.close({ 1 / math.exp(1), 3 }, { sim:ARYVAL(2, 1), sim:ARYVAL(102, 1) }, 1e-8)
    sim:set("ARYVAL(2, 1)", 9)
    assert.equal(9, sim:ARYVAL(2, 1))
    sim:reset()
    assert.equal(3, sim:ARYVAL(2, 1))
  end)

  it("reaches a load that was zero, and a driver's position, at once", function()
    for _, input in ipairs { "f", "position" } do
      local m = models.slider { [input] = "ARYVAL(1, 1)" }
      m:ARRAY(1, { TYPE = "IC", NUMBERS = { 0 } })
      local sim <close> = m:start()
      sim:simulate { end_time = 1 }
      local heard = expect.warnings(function() sim:ARRAY(1, { NUMBERS = { 3 } }) end)
      assert.equal(3, sim:get(input == "f" and "slide.a" or "slide.s"))
      assert.equal(input == "position", heard:find "nothing feels that move" ~= nil)
    end
  end)

  it("replaces a U array's variables, a variable's definition, and the type of a free array", function()
    local sim <close> = decay()
    sim:ARRAY(3, { VARIABLES = { 2, 1 } })
    sim:VARIABLE(1, { FUNCTION = "2*VARVAL(2)" })
    sim:ARRAY(4, { TYPE = "U", VARIABLES = { 1, 1 } })
    assert.same({ { 5, 10 }, { 10, 10 } }, { sim:ARRAY(3).NUMBERS, sim:ARRAY(4).NUMBERS })
  end)

  for fault, case in pairs {
    ["an unknown id"] = { 77, { TYPE = "IC", NUMBERS = { 1 } } },
    ["a new length of an IC array"] = { 4, { NUMBERS = { 1, 2, 3 } } },
    ["a SIZE that is not the count"] = { 4, { SIZE = 3, NUMBERS = { 1, 2 } } },
    ["numbers for an X array"] = { 2, { NUMBERS = { 1 } } },
    ["a new type for an array in use"] = { 102, { TYPE = "U", VARIABLES = { 1 } } },
    ["a model's array as PRINT"] = { 4, { TYPE = "PRINT", NUMBERS = { 1 } } },
    ["an unknown variable"] = { 3, { VARIABLES = { 8 } } },
    ["a NaN"] = { 4, { LABEL = "new", NUMBERS = { 1, 0 / 0 } } },
  } do
    it("refuses " .. fault .. ", and changes nothing", function()
      local sim <close> = decay()
      local function arrays() return { sim:ARRAY(102), sim:ARRAY(2), sim:ARRAY(3), sim:ARRAY(4) } end
      local before = arrays()
      expect.error(function() sim:ARRAY(case[1], case[2]) end, "ARRAY " .. case[1])
      assert.same(before, arrays())
    end)
  end

  it("gives the id and the index of an element that is not there", function()
    expect.error(function() decay():ARYVAL(4, 3) end, "4", "3")
  end)

  it("is the only way to make a RESTART or PRINT array", function()
    expect.error(function() o.Model():ARRAY(1, { TYPE = "RESTART", NUMBERS = { 1 } }) end, "command")
  end)
end)

describe("a RESTART array", function()
  for _, method in ipairs { "rk", "radau", "bdf" } do
    it("discards all history, so the steps after it are a fresh start's, under " .. method, function()
      local function start(phi, w, time)
        return models.pendulum({ phi_start = phi, w_start = w }):start { method = method, start_time = time }
      end
      local first <close>, whole = start(2, 0, 0), start(2, 0, 0)
      first:simulate { end_time = 1.5 }
      local fresh <close> = start(first:get "hinge.phi", first:get "hinge.w", 1.5)
      whole:ARRAY(1, { TYPE = "RESTART", NUMBERS = { 1.5 } })
      fresh:simulate { end_time = 4 }
      whole:simulate { end_time = 4 }
      assert.equal(first:stats().steps + fresh:stats().steps, whole:stats().steps)
      assert.equal(fresh:get "hinge.phi", whole:get "hinge.phi")
    end)
  end

  for _, method in ipairs { "rk", "radau", "bdf", "rk4" } do
    it("makes a jump cost no accuracy, whichever side owns its instant, under " .. method, function()
      local m =
        models.slider { f = function(t) return (t > 0.123 and t <= 0.124 or t >= 1.01 and t < 1.02) and 1000 or 0 end }
      local sim <close> = m:start { method = method, step = 0.1, tolerance = 1e-10 }
      sim:ARRAY(1, { TYPE = "RESTART", NUMBERS = { 1.02, 0.124, 0.123, 1.01, 0.124, 0, 9 } })
      assert.close(11, sim:simulate({ end_time = 2 }):last "slide.v", 1e-9)
      assert.same({ 0.123, 0.124, 1.01, 1.02 }, sim:stats().restarts)
    end)
  end
end)

describe("a PRINT array", function()
  local function start(method)
    local sim = models.oscillator():start { method = method, step = method and 0.007 }
    sim:ARRAY(1, { TYPE = "PRINT", NUMBERS = { 0.3, 0.1, 5 } })
    sim:ARRAY(2, { TYPE = "PRINT", NUMBERS = { 0.25, 0.1 } })
    return sim
  end

  for _, method in ipairs { "rk", "radau", "bdf", "rk4" } do
    it("gives rows at its times and no others, under " .. method, function()
      local sim <close> = start(method)
      sim:simulate { duration = 0.1 }
      local r = sim:simulate { duration = 0.2 }
      assert.same({ 0.1, 0.25, 0.3 }, r:column "time")
      assert.follows(r, "slide.s", function(t) return math.cos(2 * t) end, 1e-6)
    end)
  end

  it("is merged with regular rows, picked alone, or cleared", function()
    assert.same({ 0, 0.1, 0.2, 0.25, 0.3, 0.4 }, start():simulate({ end_time = 0.4, num_step = 2 }):column "time")
    assert.same({ 0.1, 0.25 }, start():simulate({ end_time = 0.4, print_array_id = 2 }):column "time")
    local sim <close> = start()
    sim:ARRAY(2, { NUMBERS = {} })
    assert.same({ 0.1, 0.3 }, sim:simulate({ end_time = 0.4 }):column "time")
  end)

  it("warns of times that are past, and of a span with no row", function()
    local sim <close> = start()
    sim:simulate { end_time = 1 }
    expect.text(expect.warnings(function() sim:ARRAY(2, { NUMBERS = { 0.5 } }) end), "past")
    expect.text(expect.warnings(function() sim:simulate { end_time = 2 } end), "no row")
  end)
end)
