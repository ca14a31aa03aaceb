-- Merge what Postgres had with what was delivered meanwhile, and mark the list as built.
-- Gives up unless the builder's token is still there: then some delivery may have missed the list.
-- KEYS: the list. ARGV: the token, the new header, the entries in one string, seconds to live.
local key, token, header, packed = KEYS[1], ARGV[1], ARGV[2], ARGV[3]
local landed = redis.call('LRANGE', key, 0, -1)
local building = table.remove(landed)
if not building or token_of(building) ~= token then return 0 end

local floor = math.max(floor_of(header), floor_of(building))
local merged, last = {}, nil
local function add(entry)
  if entry ~= last and id_of(entry) >= floor then merged[#merged + 1], last = entry, entry end
end

local next_landed = 1
for at = 1, #packed, 12 do
  local entry = string.sub(packed, at, at + 11)
  while landed[next_landed] and id_of(landed[next_landed]) > id_of(entry) do
    add(landed[next_landed])
    next_landed = next_landed + 1
  end
  add(entry)
end
for i = next_landed, #landed do add(landed[i]) end
merged[#merged + 1] = with_floor(header, floor)

redis.call('DEL', key)
for first = 1, #merged, 1000 do  -- Lua's stack holds only so many arguments.
  redis.call('RPUSH', key, unpack(merged, first, math.min(first + 999, #merged)))
end
redis.call('EXPIRE', key, ARGV[4])
return 1
