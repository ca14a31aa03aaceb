-- Sends the requests of a file in turn, and counts the answers that are wrong or too short.
-- Arguments: the file, whose requests end in a zero byte, and the least size of a page.
local requests, turn, least, threads = {}, 0, 0, {}
wrong, broken = 0, 0

function setup(thread) threads[#threads + 1] = thread end

function init(args)
  local file = assert(io.open(args[1], 'rb'))
  for each in file:read('*a'):gmatch('(%Z+)%z') do requests[#requests + 1] = each end
  file:close()
  least = tonumber(args[2])
  -- Handing bodies to Lua would slow the floor, and so flatter every ratio. Its statuses are
  -- still checked, by wrk.
  if least == 0 then response = nil end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end

function response(status, headers, body)
  if status >= 300 or (status == 200 and #body < least) then wrong = wrong + 1 end
  if status >= 500 then broken = broken + 1 end
end

function done(summary)
  local errors, thread = summary.errors, threads[1]
  io.write(string.format(
    '\n{"answers": %d, "microseconds": %d, "wrong": %d, "broken": %d, "failed": %d}\n',
    summary.requests, summary.duration, math.max(thread:get('wrong'), errors.status),
    thread:get('broken'), errors.connect + errors.read + errors.write + errors.timeout))
end
