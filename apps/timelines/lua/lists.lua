-- Shared by the scripts in this folder.
--
-- A home timeline is a list of entries, newest first, and then one header. The header lives in
-- the list itself because separate keys would be evicted separately.
--
--   entry:  tweet id (8 bytes), sender id (4)
--   header: zero (8), floor (8), token (8), time built (4), stamp (12)
--
-- The list has every entry with an id from the floor up. The token is zero once it is built.
-- Ids are compared as numbers, since Lua compares strings by the server's locale.

local BUILT = string.rep('\0', 8)

local function id_of(entry) return (struct.unpack('>I8', entry)) end
local function floor_of(header) return (struct.unpack('>I8', header, 9)) end
local function token_of(header) return string.sub(header, 17, 24) end
local function stamp_of(header) return string.sub(header, 29) end

local function with_floor(header, floor)
  return string.sub(header, 1, 8) .. struct.pack('>I8', floor) .. string.sub(header, 17)
end

-- The index of the first element whose id is below `id`: the header's, if no entry's is.
local function index_below(key, id)
  local low, high = 0, redis.call('LLEN', key) - 1
  while low < high do
    local middle = math.floor((low + high) / 2)
    if id_of(redis.call('LINDEX', key, middle)) < id then high = middle else low = middle + 1 end
  end
  return low
end

-- Keep the newest `length` entries of a list that has more, and raise its floor to the last one.
local function trim(key, length)
  local header = redis.call('LINDEX', key, -1)
  redis.call('LTRIM', key, 0, length - 1)
  redis.call('RPUSH', key, with_floor(header, id_of(redis.call('LINDEX', key, -1))))
end
