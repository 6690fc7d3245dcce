-- Draws from math.random, which a spec seeds itself.
local random = {}

function random.between(low, high) return low + (high - low) * math.random() end

return random
