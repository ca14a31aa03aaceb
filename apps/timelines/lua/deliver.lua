-- Put one entry into those of the lists that exist, in its place and once.
-- KEYS: the lists. ARGV: the entry, the lists' length, and by how much they may overshoot it.
local entry, length = ARGV[1], tonumber(ARGV[2])
local longest = length + tonumber(ARGV[3]) + 1
local id = id_of(entry)
local call, unpack_struct = redis.call, struct.unpack

local function insert_late(key)
  if id < floor_of(call('LINDEX', key, -1)) then return 0 end
  local follower = call('LINDEX', key, index_below(key, id + 1))
  if id_of(follower) == id then return 0 end
  return call('LINSERT', key, 'BEFORE', follower, entry)
end

for i = 1, #KEYS do
  local key = KEYS[i]
  local head = call('LINDEX', key, '0')
  if head then
    local size = unpack_struct('>I8', head) < id and call('LPUSH', key, entry) or insert_late(key)
    if size > longest then trim(key, length) end
  end
end
