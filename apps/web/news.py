"""What an open page compares with the site, to learn what has changed since it was drawn."""

import json
from datetime import timedelta
from typing import Final

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.core.ids import first_id_at
from apps.core.languages import per_language
from apps.posts.selectors import PostCard
from apps.timelines.selectors import MOST_COUNTED
from apps.tweets.cards import TweetCard

# A comment gets its id a moment before it is committed, so each look overlaps the one before.
OVERLAP: Final = timedelta(seconds=3)


def version(post: PostCard) -> str:
    """It changes with an edit and with a link's card, also the quoted tweet's, or its loss."""
    own = f"{post.edited_at.timestamp() * 1000:.0f}" if post.edited_at else ""
    own += "c" if post.card else ""
    quote = post.quote if isinstance(post, TweetCard) else None
    return f"{own}-{version(quote)}" if quote else own


def comments_cursor() -> int:
    """Comments with a higher id may be missing from a page that is drawn now."""
    return first_id_at(timezone.now() - OVERLAP)


@per_language()
def pill_labels() -> str:
    """For 1, 2 and so on, and last for more than are counted. The script knows no plural rules."""
    counted = [
        ngettext("%(num)d new tweet", "%(num)d new tweets", count) % {"num": count}
        for count in range(1, MOST_COUNTED)
    ]
    return json.dumps([*counted, _("New tweets")], ensure_ascii=False)
