-- Set one member's score. A missing ranking stays missing: with one member it would look whole.
-- KEYS: the ranking. ARGV: score, member, how many members to keep.
if redis.call('EXISTS', KEYS[1]) == 1 and redis.call('ZADD', KEYS[1], ARGV[1], ARGV[2]) == 1 then
  redis.call('ZREMRANGEBYRANK', KEYS[1], 0, -ARGV[3] - 1)
end
