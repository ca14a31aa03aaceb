-- Replace a list with an empty one that is marked as building, so that deliveries start to land.
-- Returns 0 if somebody else is already building it.
-- KEYS: the list. ARGV: the header, and the seconds after which the builder is presumed dead.
local key, header = KEYS[1], ARGV[1]
local current = redis.call('LINDEX', key, -1)
if current and token_of(current) ~= BUILT and stamp_of(current) == stamp_of(header) then
  return 0
end
redis.call('DEL', key)
redis.call('RPUSH', key, header)
redis.call('EXPIRE', key, ARGV[2])
return 1
