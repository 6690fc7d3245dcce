require "orrery.busted"
local expect = require "spec.support.expect"
local o = require "orrery"
local shell = require "spec.support.shell"

--- A model whose U array 1 holds `input`, with X array 2 and Y array 3 for one equation.
local function plant(input)
  local m = o.Model()
  m:VARIABLE(9, { FUNCTION = input })
  m:ARRAY(1, { TYPE = "U", VARIABLES = { 9 } })
  m:ARRAY(2, { type = "x" })
  m:ARRAY(3, { TYPE = "Y" })
  return m
end

local function follows(m, text, expected)
  assert.follows(m:simulate { end_time = 2, outputs = { text } }, text, expected, 1e-6)
end

describe("a state equation", function()
  it("is linear as an LSE, with feedthrough and a singular A", function()
    local m = plant(2)
    m:ARRAY(4, { TYPE = "IC", NUMBERS = { 1, 3 } })
    m:LSE(
      1,
      { X = 2, U = 1, Y = 3, IC = 4, A = { { 0, 1 }, { 0, 0 } }, B = { { 0 }, { 1 } }, C = { { 1, 0 } }, D = { { 5 } } }
    )
    follows(m, "ARYVAL(3, 1)", function(t) return 11 + 3 * t + t * t end)
  end)

  it("is any pair of functions as a GSE", function()
    local m = plant "TIME"
    m:GSE(1, {
      X = 2,
      U = 1,
      Y = 3,
      NS = 1,
      NO = 1,
      DERIVATIVES = function(_, x, u) return { u[1] * math.exp(-x[1]) } end,
      OUTPUTS = function(t, x) return { math.exp(x[1]) + t } end,
    })
    follows(m, "ARYVAL(3, 1)", function(t) return 1 + t + t * t / 2 end)
  end)

  it("has ascending coefficients as a TFSISO", function()
    local m = plant(1)
    m:TFSISO(1, { X = 2, U = 1, Y = 3, NUMERATOR = { 1, 0.5 }, DENOMINATOR = { 1, 0.1 } })
    follows(m, "ARYVAL(3, 1)", function(t) return 1 + 4 * math.exp(-10 * t) end)
  end)

  it("is one state as a DIFF, whose rate can be read", function()
    local m = o.Model()
    m:DIFF(1, { IC = 0.5, FUNCTION = function(_, s) return s:DIF(1) * s:VARVAL(2) end })
    m:VARIABLE(2, { FUNCTION = "1 - DIF(1)" })
    follows(m, "DIF1(1)", function(t) return math.exp(t) / (1 + math.exp(t)) ^ 2 end)
  end)

  it("is refused when a matrix does not fit, or a GSE returns too few numbers", function()
    expect.error(function()
      local m = plant(1)
      m:LSE(7, { X = 2, U = 1, A = { { 0 } }, B = { { 1, 2 } } })
      m:start()
    end, "LSE 7", "ARRAY 1")
    local m = plant(1)
    m:GSE(7, { X = 2, NS = 2, DERIVATIVES = function() return { 1 } end })
    expect.error(function() m:simulate { end_time = 1, outputs = {} } end, "GSE 7", "2")
  end)
end)

describe("variables in a cycle", function()
  it("are all named", function()
    local m = o.Model()
    m:VARIABLE(1, { FUNCTION = "VARVAL(2)" })
    m:VARIABLE(2, { FUNCTION = function(_, s) return s:VARVAL(1) end })
    expect.error(function() m:simulate { end_time = 1 } end, "VARIABLE 1 -> VARIABLE 2 -> VARIABLE 1")
  end)

  for place, text in pairs { ["at once"] = "VARVAL(2)", ["only later"] = "IF(TIME - 5: 0, 0, VARVAL(2))" } do
    local function pair(first)
      local m = o.Model()
      m:VARIABLE(1, { FUNCTION = first })
      m:VARIABLE(2, { FUNCTION = "VARVAL(1)" })
      return m
    end

    it("of expressions, read " .. place .. ", are refused at the start", function()
      expect.error(function() pair(text):start() end, "VARIABLE 1 -> VARIABLE 2 -> VARIABLE 1")
    end)

    it("of expressions, read " .. place .. ", are refused in a command, which changes nothing", function()
      local sim <close> = pair(3):start()
      expect.error(function() sim:VARIABLE(1, { FUNCTION = text }) end, "VARIABLE 1 -> VARIABLE 2 -> VARIABLE 1")
      assert.equal(3, sim:simulate({ end_time = 6, num_step = 1 }):last "VARVAL(2)")
    end)
  end
end)

describe("a user routine", function()
  it("is called first with iflag, at the start time, and fills its array", function()
    local m, first = o.Model(), {}
    local function routine(id, time, par, npar, _, iflag, nvalue)
      if iflag then table.insert(first, { id, time, npar, nvalue }) end
      return { par[1] * time, par[2] }
    end
    m:ARRAY(5, { TYPE = "U", SIZE = 2, FUNCTION = "USER(3, 4)", ROUTINE = routine })
    follows(m, "ARYVAL(5, 1) + ARYVAL(5, 2)", function(t) return 3 * t + 4 end)
    assert.same({ { 5, 0, 2, 2 } }, first)
  end)

  it("comes from a script, which has globals of its own, and may be replaced", function()
    local script = "function ARYSUB(_, t, par) return { par[1] * t } end\nfunction other() return { 7 } end"
    local m = o.Model()
    m:ARRAY(5, { TYPE = "U", SIZE = 1, FUNCTION = "USER(3)", SCRIPT = shell.folder { ["u.lua"] = script } .. "/u.lua" })
    local sim <close> = m:start { start_time = 2 }
    assert.same({ 6 }, { sim:ARYVAL(5, 1), rawget(_G, "ARYSUB") })
    sim:ARRAY(5, { FUNCTION = "USER(4)" })
    assert.equal(8, sim:ARYVAL(5, 1))
    sim:ARRAY(5, { ROUTINE = "other" })
    assert.equal(7, sim:ARYVAL(5, 1))
  end)
end)
