-- Sends the requests of a file in turn, and counts the answers that are wrong or too short.
-- Arguments: the file, whose requests end in a zero byte, and the least size of a page.
local requests, turn, least, threads = {}, 0, 0, {}
wrong = 0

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
  if status ~= 201 and (status ~= 200 or #body < least) then wrong = wrong + 1 end
end

function done(summary)
  local errors, total = summary.errors, 0
  for _, thread in ipairs(threads) do total = total + thread:get('wrong') end
  io.write(string.format(
    '\n{"answers": %d, "microseconds": %d, "wrong": %d, "failed": %d}\n',
    summary.requests, summary.duration, math.max(total, errors.status),
    errors.connect + errors.read + errors.write + errors.timeout))
end
