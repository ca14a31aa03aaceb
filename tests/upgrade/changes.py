"""What migrations change on purpose in a release's rows. Any other difference is a loss."""

# Tables whose rows may go, each with the reason.
REWRITTEN_TABLES = {}

# Columns that may take another value, or go.
CHANGED_COLUMNS = {
    # Counts leave out suspended and leaving members. `roost reconcile` checks them instead.
    "accounts_user": {"follower_count", "following_count"},
    "tweets_tweet": {"like_count", "retweet_count", "comment_count"},
    "comments_comment": {"like_count", "reply_count", "score"},
    # A thread's author loses the reason that was written for a commenter. The log keeps it.
    "moderation_sanction": {"reason"},
    # A preview is made again, since older ones took Circle tweets for public.
    "transfer_import": {"state", "position", "preview"},
}

# Columns whose values `converted` finds elsewhere.
MOVED_COLUMNS = {"tweets_tweet": {"has_images"}, "tweets_image": {"tweet_id"}}


def converted(table, row):
    """A release's row, with what has moved to another column in its new place."""
    row = dict(row)
    if table == "tweets_tweet" and "has_images" in row:
        row["parts"] = ["images"] if row.pop("has_images") else None
    if table == "tweets_image" and "tweet_id" in row:
        row["post_id"] = row.pop("tweet_id")
    if table == "django_content_type" and row["model"] == "job":
        row["app_label"] = "outbox"
    if table == "django_content_type" and row["model"] == "marker":
        row["app_label"] = "timelines"
    return row
