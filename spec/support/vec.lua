-- Vectors and rotations for specs, written apart from orrery's own.
local vec = {}

function vec.add(a, b) return { a[1] + b[1], a[2] + b[2], a[3] + b[3] } end
function vec.sub(a, b) return { a[1] - b[1], a[2] - b[2], a[3] - b[3] } end
function vec.scale(k, a) return { k * a[1], k * a[2], k * a[3] } end
function vec.dot(a, b) return a[1] * b[1] + a[2] * b[2] + a[3] * b[3] end
function vec.norm(a) return math.sqrt(vec.dot(a, a)) end
function vec.unit(a) return vec.scale(1 / vec.norm(a), a) end
function vec.cross(a, b) return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] } end

--- A vector in a frame's axes, from world axes; the rows of R are those axes.
function vec.into(R, a) return { vec.dot(R[1], a), vec.dot(R[2], a), vec.dot(R[3], a) } end

function vec.out_of(R, a)
  return vec.add(vec.add(vec.scale(a[1], R[1]), vec.scale(a[2], R[2])), vec.scale(a[3], R[3]))
end

--- Rodrigues' formula: `a`, turned right-handedly about the unit vector `n`.
function vec.turn(a, n, angle)
  local along = vec.scale(vec.dot(n, a) * (1 - math.cos(angle)), n)
  return vec.add(vec.add(vec.scale(math.cos(angle), a), vec.scale(math.sin(angle), vec.cross(n, a))), along)
end

--- A body's central inertia times `a`, in world axes. `I` holds its parameters I_11 to I_33, in the axes R.
function vec.inertia_times(I, R, a)
  local tensor = { { I.I_11, I.I_21, I.I_31 }, { I.I_21, I.I_22, I.I_32 }, { I.I_31, I.I_32, I.I_33 } }
  return vec.out_of(R, vec.into(tensor, vec.into(R, a)))
end

--- Two unit vectors that complete `n` to a right-handed set.
function vec.across(n)
  local first = vec.unit(vec.cross(n, math.abs(n[1]) < 0.7 and { 1, 0, 0 } or { 0, 1, 0 }))
  return first, vec.cross(n, first)
end

return vec
