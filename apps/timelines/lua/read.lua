-- Return the header and then, in the same string, the newest entries below an id.
-- KEYS: the list. ARGV: the id, and how many entries.
local key, before, count = KEYS[1], tonumber(ARGV[1]), tonumber(ARGV[2])
local header = redis.call('LINDEX', key, -1)
if not header then return false end

local first = id_of(redis.call('LINDEX', key, 0)) < before and 0 or index_below(key, before)
local entries = redis.call('LRANGE', key, first, first + count - 1)
if entries[#entries] == header then entries[#entries] = nil end
return header .. table.concat(entries)
