-- Store a ranking whole, unless another reader got there first.
-- KEYS: the ranking. ARGV: its lifetime in seconds, then scores and members in turn.
if redis.call('EXISTS', KEYS[1]) == 0 then
  redis.call('ZADD', KEYS[1], unpack(ARGV, 2))
  redis.call('EXPIRE', KEYS[1], ARGV[1])
end
