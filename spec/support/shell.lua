-- Runs programs from specs, and gives them folders and files to work on.
local lfs = require "lfs"

local shell = {}

shell.root = lfs.currentdir()
shell.build = os.getenv "ORRERY_BUILD" or shell.root .. "/build"
shell.program = shell.build .. "/bin/orrery"

function shell.quote(text) return "'" .. text:gsub("'", [['\'']]) .. "'" end

--- A file's text, or nil if there is none.
function shell.read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read "a"
end

function shell.write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
  return path
end

--- Runs a shell command, in `folder` if given, and returns { status, out, err }.
function shell.run(command, folder)
  local err_path = os.tmpname()
  local line = ("cd %s && { %s\n} </dev/null 2>%s"):format(shell.quote(folder or "."), command, err_path)
  local pipe = assert(io.popen(line))
  local out = pipe:read "a"
  local _, how, code = pipe:close()
  local err = shell.read(err_path)
  os.remove(err_path)
  return { status = how == "signal" and 128 + code or code, out = out, err = err }
end

--- As `run`, for a command that has to succeed; returns what it printed.
function shell.must(command, folder)
  local done = shell.run(command, folder)
  assert(done.status == 0, ("%s\nended with status %d\n%s%s"):format(command, done.status, done.out, done.err))
  return done.out
end

--- Runs the built program with arguments as they would be typed.
function shell.orrery(arguments, folder) return shell.run(shell.quote(shell.program) .. " " .. arguments, folder) end

local scratch = setmetatable({}, {
  __gc = function(self)
    if self.path then os.execute("rm -rf " .. shell.quote(self.path)) end
  end,
})

--- A new folder that holds `files` (name = text). It is removed when the specs end.
function shell.folder(files)
  scratch.path = scratch.path or shell.run("mktemp -d").out:match "[^\n]+"
  scratch.count = (scratch.count or 0) + 1
  local folder = ("%s/%d"):format(scratch.path, scratch.count)
  assert(lfs.mkdir(folder))
  for name, text in pairs(files or {}) do
    shell.write(folder .. "/" .. name, text)
  end
  return folder
end

--- The names in a folder, sorted.
function shell.list(folder)
  local names = {}
  for name in lfs.dir(folder) do
    if name ~= "." and name ~= ".." then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

return shell
