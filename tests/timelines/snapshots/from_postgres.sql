WITH RECURSIVE wanted AS (
  SELECT candidate.position::bigint, true AS leads_on, tweet.*
  FROM (SELECT id, id FROM (
      WITH senders AS (
        SELECT target_id FROM follows_follow followed WHERE source_id = $viewer AND (NOT $skip_hidden OR NOT followed.target_id IN (
            SELECT target_id FROM follows_mute
            WHERE source_id = $viewer AND (until IS NULL OR until > now())
          ) AND EXISTS (SELECT FROM accounts_user sender WHERE id = followed.target_id AND ((
                sender.is_active
                AND (sender.suspended_until IS NULL OR sender.suspended_until <= now())
              ) AND NOT EXISTS (SELECT FROM
                follows_block
                WHERE LEAST(source_id, target_id) = LEAST($viewer, sender.id)
                AND GREATEST(source_id, target_id) = GREATEST($viewer, sender.id)
                OFFSET 0)) OFFSET 0))
        UNION ALL SELECT $viewer
      ),
      scanned AS (
        SELECT * FROM (
          SELECT id, author_id AS sender_id FROM tweets_tweet
          WHERE id < $before AND id > $since
          ORDER BY id DESC LIMIT (SELECT 5 * count(*) FROM senders)
        ) tweet
        WHERE (sender_id IN (TABLE senders)) IS TRUE ORDER BY id DESC LIMIT $count
      ),
      sample AS (
        SELECT * FROM scanned WHERE (SELECT count(*) FROM scanned) = $count
        UNION ALL
        SELECT tweet.id, sender.id AS sender_id FROM senders sender (id), LATERAL (
          SELECT id FROM tweets_tweet
          WHERE author_id = sender.id AND id < $before AND id > $since
          ORDER BY id DESC LIMIT $sample
        ) tweet
        WHERE (SELECT count(*) FROM scanned) < $count
      ),
      cutoff (id) AS MATERIALIZED (SELECT COALESCE((SELECT id FROM sample ORDER BY id DESC OFFSET $count - 1 LIMIT 1) - 1, $since)),
      recent_senders AS (SELECT DISTINCT sender_id FROM sample WHERE id > (TABLE cutoff))
      SELECT tweet.id, sender.id AS sender_id FROM recent_senders sender (id), LATERAL (
        SELECT id FROM tweets_tweet
        WHERE author_id = sender.id AND id < $before AND id > (TABLE cutoff)
        ORDER BY id DESC LIMIT $count
      ) tweet
      ORDER BY tweet.id DESC LIMIT $count
    ) newest) candidate (position, id)
  LEFT JOIN LATERAL (
    SELECT id, author_id, retweet_of_id, quote_id, text, html, edited_at, language, parts,
    like_count, retweet_count, comment_count, continuation_count, answer_count,
    deleted_at, removed_at
    FROM tweets_tweet
    WHERE id = candidate.id OFFSET 0) tweet ON true
  UNION ALL
  SELECT NULL, wanted.retweet_of_id IS NOT NULL, tweet.*
  FROM wanted, LATERAL (
    SELECT id, author_id, retweet_of_id, quote_id, text, html, edited_at, language, parts,
    like_count, retweet_count, comment_count, continuation_count, answer_count,
    deleted_at, removed_at
    FROM tweets_tweet
    WHERE id = COALESCE(wanted.retweet_of_id, wanted.quote_id)
  ) tweet
  WHERE wanted.leads_on AND COALESCE(wanted.retweet_of_id, wanted.quote_id) > 0
)
SELECT card.*, tweet.position FROM wanted tweet LEFT JOIN LATERAL (
  SELECT
  author.id AS author_id, author.username AS author_username,
  author.display_name AS author_display_name, author.avatar AS author_avatar,
  author.protected AS author_protected, author.is_bot AS author_bot,
  author.left_at IS NOT NULL AS author_former
  , tweet.id, tweet.retweet_of_id, tweet.quote_id,
  tweet.text, tweet.html, tweet.edited_at, tweet.language,
  tweet.like_count, tweet.retweet_count, tweet.comment_count,
  tweet.continuation_count, tweet.answer_count,
  tweet.like_count > 0 AND tweet.id <= (SELECT COALESCE(max(tweet_id), 0) FROM tweets_like WHERE user_id = $viewer) AND EXISTS (SELECT FROM tweets_like WHERE user_id = $viewer AND tweet_id = tweet.id OFFSET 0) AS liked,
  tweet.retweet_count > 0 AND $viewer IS NOT DISTINCT FROM (
    SELECT author_id FROM tweets_tweet mine
    WHERE mine.retweet_of_id = tweet.id AND mine.author_id >= $viewer ORDER BY author_id LIMIT 1
  ) AS retweeted,
  tweet.id <= (SELECT COALESCE(max(tweet_id), 0) FROM tweets_bookmark WHERE user_id = $viewer) AND EXISTS (SELECT FROM tweets_bookmark WHERE user_id = $viewer AND tweet_id = tweet.id OFFSET 0) AS bookmarked,
  CASE WHEN tweet.parts IS NOT NULL THEN '{' || concat_ws(',', CASE WHEN 'warning' = ANY (tweet.parts) THEN '"warning":' || (SELECT to_json(part.text) FROM tweets_contentwarning part WHERE part.post_id = tweet.id ) END, CASE WHEN 'sensitive' = ANY (tweet.parts) THEN '"sensitive":' || 'true' END, CASE WHEN 'images' = ANY (tweet.parts) THEN '"images":' || '[' || array_to_string(ARRAY(SELECT concat('{"id":', part.id, ',"file":', to_json(part.file), ',"width":', part.width, ',"height":', part.height, ',"thumbnail_width":', part.thumbnail_width, ',"alt":', to_json(part.alt), '}') FROM tweets_image part WHERE part.post_id = tweet.id ORDER BY part.position), ',') || ']' END, CASE WHEN 'video' = ANY (tweet.parts) THEN '"video":' || (SELECT concat('{"id":', part.id, ',"file":', to_json(part.file), ',"width":', part.width, ',"height":', part.height, ',"seconds":', part.seconds, ',"alt":', to_json(part.alt), ',"loops":', part.loops::text, '}') FROM tweets_video part WHERE part.post_id = tweet.id ) END, CASE WHEN 'card' = ANY (tweet.parts) THEN '"card":' || (
      SELECT card_json FROM link_cards_postlink
      WHERE post_id = tweet.id AND (SELECT link_cards FROM core_site WHERE id = 1)
    ) END, CASE WHEN 'poll' = ANY (tweet.parts) THEN '"poll":' || (SELECT concat('{"post_id":', post_id, ',"author_id":', author_id, ',"options":', array_to_json(options), ',"vote_counts":', '[' || array_to_string(vote_counts, ',') || ']', ',"voter_count":', voter_count, ',"multiple":', multiple::text, ',"version":', version, ',"ends_at":', to_json(ends_at), ',"ended":', (ends_at <= statement_timestamp())::text, ',"choices":', COALESCE((
            SELECT array_to_json(choices) FROM polls_ballot
            WHERE post_id = poll.post_id AND voter_id = $viewer
          ), '[]'), '}') FROM polls_poll poll WHERE poll.post_id = tweet.id) END) || '}' END AS parts
  FROM accounts_user author
  WHERE author.id = tweet.author_id AND ((tweet.deleted_at IS NULL AND tweet.removed_at IS NULL) AND (
      ((
          author.is_active
          AND (author.suspended_until IS NULL OR author.suspended_until <= now())
        ) AND NOT EXISTS (SELECT FROM
          follows_block
          WHERE LEAST(source_id, target_id) = LEAST($viewer, author.id)
          AND GREATEST(source_id, target_id) = GREATEST($viewer, author.id)
          OFFSET 0))
      AND (NOT author.protected OR author.id = $viewer OR EXISTS (SELECT FROM follows_follow WHERE source_id = $viewer AND target_id = author.id OFFSET 0))
    ))
  AND NOT author.id IN (
    SELECT target_id FROM follows_mute
    WHERE source_id = $viewer AND (until IS NULL OR until > now())
  )
  OFFSET 0
) card ON true
