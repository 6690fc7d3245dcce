-- Drives a headless Chromium, offline, through its DevTools protocol on a pair of pipes.
local json = require "dkjson"
local shell = require "spec.support.shell"

local Browser = {}
Browser.__index = Browser

local FLAGS = "--headless --remote-debugging-pipe --use-angle=swiftshader --enable-unsafe-swiftshader --no-first-run"
  .. " --disable-quic --disable-background-networking --disable-component-update --disable-sync --hide-scrollbars"

--- Reads one message, and notes it if it is a complaint or a request.
function Browser:receive()
  local bytes = {}
  repeat
    bytes[#bytes + 1] = assert(self.replies:read(1), "Chromium has ended")
  until bytes[#bytes] == "\0"
  local message = json.decode(table.concat(bytes, "", 1, #bytes - 1))
  local method, params = message.method, message.params
  if
    method == "Runtime.exceptionThrown"
    or method == "Runtime.consoleAPICalled"
    or method == "Log.entryAdded" and not params.entry.text:find "GL Driver Message.*Performance"
  then
    table.insert(self.complaints, json.encode(params))
  elseif method == "Network.requestWillBeSent" and not params.request.url:find "^data:" then
    table.insert(self.requests, params.request.url)
  end
  return message
end

function Browser:call(method, params)
  self.id = self.id + 1
  self.commands:write(json.encode { id = self.id, sessionId = self.session, method = method, params = params }, "\0")
  self.commands:flush()
  local reply
  repeat
    reply = self:receive()
  until reply.id == self.id
  return assert(reply.result, reply.error and reply.error.message)
end

--- The value of a JavaScript expression, once the page has had time to draw.
function Browser:evaluate(expression)
  local drawn = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
  local reply = self:call("Runtime.evaluate", {
    expression = ("%s.then(() => (%s))"):format(drawn, expression),
    awaitPromise = true,
    returnByValue = true,
  })
  return reply.result.value
end

function Browser:open(path)
  self.complaints, self.requests = {}, {}
  self:call("Page.navigate", { url = "file://" .. path })
  repeat
  until self:receive().method == "Page.loadEventFired"
  self:evaluate "true"
end

--- Drags the mouse across the middle of an element, between two shares of its width; with one share, clicks.
function Browser:drag(selector, from, to, clicks)
  local box = self:evaluate(("document.querySelector(%q).getBoundingClientRect().toJSON()"):format(selector))
  local function mouse(kind, share, button)
    local x, y = box.x + share * box.width, box.y + box.height / 2
    self:call("Input.dispatchMouseEvent", { type = kind, x = x, y = y, button = button, clickCount = clicks or 1 })
  end
  mouse("mouseMoved", from, "none")
  mouse("mousePressed", from, "left")
  if to then mouse("mouseMoved", to, "left") end
  mouse("mouseReleased", to or from, "left")
end

function Browser:screenshot(path)
  local encoded = shell.write(self.folder .. "/screenshot", self:call("Page.captureScreenshot").data)
  assert(os.execute(("base64 -d %s > %s"):format(shell.quote(encoded), shell.quote(path))))
end

function Browser:close()
  self.commands:close() -- Chromium leaves when its pipe closes
  self.replies:close()
end

return function(width, height)
  local folder = shell.folder()
  assert(os.execute(("cd %s && mkfifo commands"):format(shell.quote(folder))))
  local sandbox = shell.run("id -u").out == "0\n" and "--no-sandbox" or "" -- it does not start as root otherwise
  local command = "cd %s && exec timeout 900 chromium %s %s --user-data-dir=profile 3<commands 4>&1 >log 2>&1"
  local self = setmetatable({ folder = folder, id = 0, complaints = {}, requests = {} }, Browser)
  self.replies = assert(io.popen(command:format(shell.quote(folder), FLAGS, sandbox)))
  self.commands = assert(io.open(folder .. "/commands", "wb"))
  local target = self:call("Target.createTarget", { url = "about:blank" }).targetId
  self.session = self:call("Target.attachToTarget", { targetId = target, flatten = true }).sessionId
  for _, domain in ipairs { "Page", "Runtime", "Log", "Network" } do
    self:call(domain .. ".enable")
  end
  self:call(
    "Network.emulateNetworkConditions",
    { offline = true, latency = 0, downloadThroughput = 0, uploadThroughput = 0 }
  )
  self:call(
    "Emulation.setDeviceMetricsOverride",
    { width = width, height = height, deviceScaleFactor = 1, mobile = false }
  )
  return self
end
