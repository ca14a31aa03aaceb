-- Return the best members, from the top down.
-- KEYS: the ranking. ARGV: how many.
return redis.call('ZREVRANGE', KEYS[1], 0, ARGV[1] - 1)
