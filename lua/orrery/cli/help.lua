-- `orrery help [NAME]`.
local arguments = require "orrery.cli.arguments"
local console = require "orrery.cli.console"
local manual = require "orrery.manual"

local help = {}

---@param options orrery.CommandLine
---@return integer status
function help.main(options)
  local parser, commands = arguments.grammar()
  local text, why
  if commands[options.name] then
    text = commands[options.name]:get_help()
  else
    text, why = manual.help(options.name)
  end
  if not text then console.wrong_usage("%s", why) end
  if not options.name then print(parser:get_help() .. "\n") end
  print(text)
  return 0
end

return help
