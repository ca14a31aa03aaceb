"""What a home timeline is, in plain SQL that shares nothing with the product."""

DEFINITION = """
    WITH followed AS (
        SELECT target_id FROM follows_follow WHERE source_id = %(reader)s
    ), wanted_author AS (
        SELECT id FROM accounts_user u
        WHERE is_active AND (suspended_until IS NULL OR suspended_until < now())
            AND id NOT IN (SELECT target_id FROM follows_block WHERE source_id = %(reader)s)
            AND id NOT IN (SELECT source_id FROM follows_block WHERE target_id = %(reader)s)
            AND id NOT IN (
                SELECT target_id FROM follows_mute
                WHERE source_id = %(reader)s AND (until IS NULL OR until > now())
            )
            AND (
                NOT protected OR id = %(reader)s
                OR id IN (TABLE followed)
            )
    )
    SELECT entry.id, original.id
    FROM tweets_tweet entry
    JOIN tweets_tweet original ON original.id = COALESCE(entry.retweet_of_id, entry.id)
    WHERE (
            entry.author_id = %(reader)s
            OR entry.author_id IN (TABLE followed)
        )
        AND entry.author_id IN (TABLE wanted_author) AND original.author_id IN (TABLE wanted_author)
        AND original.deleted_at IS NULL AND original.removed_at IS NULL
        AND entry.id > %(since)s
    ORDER BY entry.id DESC
"""


def expected_pages(cursor, reader_id, *, limit, since_id=0):
    """Full pages of entry ids, on each of which a tweet appears once."""
    cursor.execute(DEFINITION, {"reader": reader_id, "since": since_id})
    pages = [{}]
    for entry_id, original_id in cursor.fetchall():
        if len(pages[-1]) == limit:
            pages.append({})
        pages[-1].setdefault(original_id, entry_id)
    return [list(page.values()) for page in pages]
