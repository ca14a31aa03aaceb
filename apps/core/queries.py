"""Raw SQL for what most requests run: every visitor reads the site, and every post draws an id."""

from typing import Final, Literal

from apps.core.db.sql import Query, Record, Statement


class SiteRecord(Record):
    post_retention_days: int | None
    message_retention_days: int | None
    retention_keeps_pinned: bool
    appearance: str
    has_privacy: bool
    has_terms: bool
    email_domains: str
    language: str
    name: str
    description: str
    rules: str
    sign_ups: Literal["open", "approval", "invitation", "closed"]
    members_only: bool
    tweet_length: int
    direct_messages: bool


SITE: Final = Query(
    SiteRecord,
    """
    SELECT post_retention_days, message_retention_days, retention_keeps_pinned,
        appearance::text, privacy <> '' AS has_privacy, terms <> '' AS has_terms,
        email_domains, language,
        name, description, rules, sign_ups, members_only, tweet_length, direct_messages
    FROM core_site WHERE id = 1
    """,
)

NEXT_ID: Final = Statement("SELECT roost_next_id()")

# Gives the new id, or no row if the key is in use and has not expired. A second request with the
# key waits here until the first has committed or rolled back. The ORM has no conditional upsert.
CLAIM_IDEMPOTENCY_KEY: Final = Statement("""
    INSERT INTO core_idempotencykey AS earlier (user_id, key, request_digest, created_id)
    VALUES ($user, $key, $digest, COALESCE($id::bigint, roost_next_id()))
    ON CONFLICT (user_id, key) DO UPDATE
        SET request_digest = excluded.request_digest, created_id = excluded.created_id
        WHERE earlier.created_id < $expired_below
    RETURNING created_id
""")
