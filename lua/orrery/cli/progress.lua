-- Shows how far each `simulate` has come, whoever called it.
local console = require "orrery.cli.console"
local stepping = require "orrery.simulation.stepping"

local progress = {}

--- Calls `notice` with the run that is being advanced, at the start of each span and then now and again.
---@param show_bar boolean
---@param notice fun(run: orrery.Run)
function progress.follow(show_bar, notice)
  local bar = show_bar and console.progress_bar()
  function stepping.on_progress(run, from, to)
    notice(run)
    if not bar then return end
    local time = run.core:time()
    bar((time - from) / (to - from), ("t = %.4g s"):format(time))
  end
end

return progress
