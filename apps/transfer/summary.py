"""An import's `Tally` as sentences, for the pages and the command."""

from typing import Any, Final

from django.utils.translation import gettext as _
from django.utils.translation import ngettext_lazy
from msgspec import structs

from apps.core import formats
from apps.transfer.cards import Tally

_BROUGHT: Final = {
    "tweets": ngettext_lazy("%(n)s tweet", "%(n)s tweets", "count"),
    "comments": ngettext_lazy("%(n)s comment", "%(n)s comments", "count"),
    "photos": ngettext_lazy("%(n)s image", "%(n)s images", "count"),
}
_BROUGHT_AT_TIMES: Final = {
    "videos_imported": ngettext_lazy("%(n)s video", "%(n)s videos", "count"),
    "lists": ngettext_lazy("%(n)s list", "%(n)s lists", "count"),
    "followed_tags": ngettext_lazy("%(n)s followed tag", "%(n)s followed tags", "count"),
    "muted_words": ngettext_lazy("%(n)s muted word", "%(n)s muted words", "count"),
    "hidden_retweets": ngettext_lazy(
        "%(n)s person whose retweets you hide", "%(n)s people whose retweets you hide", "count"
    ),
}
_LEFT_OUT: Final = {
    "circle": ngettext_lazy(
        "%(n)s tweet that was only for your Circle",
        "%(n)s tweets that were only for your Circle",
        "count",
    ),
    "community": ngettext_lazy(
        "%(n)s tweet that was for a Community", "%(n)s tweets that were for a Community", "count"
    ),
    "protected": ngettext_lazy(
        "%(n)s protected post",
        "%(n)s protected posts",
        "count",
    ),
    "hidden": ngettext_lazy("%(n)s comment that you hid", "%(n)s comments that you hid", "count"),
    "already_here": ngettext_lazy(
        "%(n)s post that is here already", "%(n)s posts that are here already", "count"
    ),
    "deleted_here": ngettext_lazy(
        "%(n)s post that you imported and then deleted",
        "%(n)s posts that you imported and then deleted",
        "count",
    ),
    "too_old": ngettext_lazy(
        "%(n)s post that is older than this site keeps posts for",
        "%(n)s posts that are older than this site keeps posts for",
        "count",
    ),
    "duplicates": ngettext_lazy(
        "%(n)s second copy of a post in the archive",
        "%(n)s second copies of posts in the archive",
        "count",
    ),
    "retweets": ngettext_lazy("%(n)s retweet", "%(n)s retweets", "count"),
    "removed": ngettext_lazy(
        "%(n)s post that a moderator removed", "%(n)s posts that a moderator removed", "count"
    ),
    "replies": ngettext_lazy(
        "%(n)s reply to somebody else, or to a post that is not here",
        "%(n)s replies to other people, or to posts that are not here",
        "count",
    ),
    "videos": ngettext_lazy("%(n)s video or GIF", "%(n)s videos and GIFs", "count"),
    "photos_in_replies": ngettext_lazy(
        "%(n)s image in a reply",
        "%(n)s images in replies",
        "count",
    ),
    "old_versions": ngettext_lazy(
        "%(n)s earlier version of an edited tweet",
        "%(n)s earlier versions of edited tweets",
        "count",
    ),
    "impossible_dates": ngettext_lazy(
        "%(n)s post with an impossible date", "%(n)s posts with impossible dates", "count"
    ),
    "empty": ngettext_lazy(
        "%(n)s post with nothing else in it", "%(n)s posts with nothing else in them", "count"
    ),
    "unreadable": ngettext_lazy(
        "%(n)s post that could not be read", "%(n)s posts that could not be read", "count"
    ),
    "filtered": ngettext_lazy(
        "%(n)s post that this site’s word filter refuses",
        "%(n)s posts that this site’s word filter refuses",
        "count",
    ),
    "profile_fields_left_out": ngettext_lazy(
        "%(n)s profile field: you have your own here, or it was private, or this site refuses it",
        "%(n)s profile fields: you have your own here, or they were private, or this site "
        "refuses one",
        "count",
    ),
    "listed_people_left_out": ngettext_lazy(
        "%(n)s person on your lists who is not a member of this site",
        "%(n)s people on your lists who are not members of this site",
        "count",
    ),
    "reading_left_out": ngettext_lazy(
        "%(n)s list, followed tag or mute that this site’s limits or word filter refuse",
        "%(n)s lists, followed tags and mutes that this site’s limits or word filter refuse",
        "count",
    ),
    "photos_unreadable": ngettext_lazy(
        "%(n)s image that is missing or damaged",
        "%(n)s images that are missing or damaged",
        "count",
    ),
    "photos_over_quota": ngettext_lazy(
        "%(n)s image that your storage quota has no room for",
        "%(n)s images that your storage quota has no room for",
        "count",
    ),
    "videos_unreadable": ngettext_lazy(
        "%(n)s video that is missing, damaged or over this site’s limits",
        "%(n)s videos that are missing, damaged or over this site’s limits",
        "count",
    ),
    "videos_over_quota": ngettext_lazy(
        "%(n)s video that your storage quota has no room for",
        "%(n)s videos that your storage quota has no room for",
        "count",
    ),
}
_CAUTIONS: Final = {
    "profile_fields": ngettext_lazy(
        "This adds %(n)s field to your profile.", "This adds %(n)s fields to your profile.", "count"
    ),
    "completed": ngettext_lazy(
        "This adds missing images or videos to %(n)s post that you imported before.",
        "This adds missing images or videos to %(n)s posts that you imported before.",
        "count",
    ),
    "threaded": ngettext_lazy(
        "This makes %(n)s comment that you imported before a piece of its thread.",
        "This makes %(n)s comments that you imported before pieces of their threads.",
        "count",
    ),
    "videos_converting": ngettext_lazy(
        "%(n)s video has yet to be converted, and will then show in its post.",
        "%(n)s videos have yet to be converted, and will then show in their posts.",
        "count",
    ),
    "circle_published": ngettext_lazy(
        "An earlier import published %(n)s Circle tweet. Undo that import to take it down.",
        "An earlier import published %(n)s Circle tweets. Undo that import to take them down.",
        "count",
    ),
    "restored": ngettext_lazy(
        "This brings back %(n)s post that you deleted.",
        "This brings back %(n)s posts that you deleted.",
        "count",
    ),
    "were_protected": ngettext_lazy(
        "This includes %(n)s post that was protected.",
        "This includes %(n)s posts that were protected.",
        "count",
    ),
    "may_be_circle": ngettext_lazy(
        "This includes %(n)s post from May 2022 to October 2023, when X had Circles. If you used "
        "them, check it: this archive lists no Circle tweets, as later ones never do.",
        "This includes %(n)s posts from May 2022 to October 2023, when X had Circles. If you used "
        "them, check those: this archive lists no Circle tweets, as later ones never do.",
        "count",
    ),
}


def brought(tally: Tally) -> list[str]:
    """The rarer things are named only if there are any."""
    lines = [words % _numbers(getattr(tally, name)) for name, words in _BROUGHT.items()]
    return lines + _lines(_BROUGHT_AT_TIMES, tally)


def left_out(tally: Tally) -> list[str]:
    # An older Roost left every video out, with no reason.
    unexplained = tally.videos - tally.videos_unreadable - tally.videos_over_quota
    return _lines(_LEFT_OUT, structs.replace(tally, videos=unexplained))


def cautions(tally: Tally) -> list[str]:
    lines = _lines(_CAUTIONS, tally)
    if tally.unlisted:
        lines.append(_("This takes you out of the directory, as on the site that it comes from."))
    return lines


def _lines(phrases: dict[str, Any], tally: Tally) -> list[str]:
    counts = ((words, getattr(tally, name)) for name, words in phrases.items())
    return [words % _numbers(count) for words, count in counts if count]


def _numbers(count: int) -> dict[str, object]:
    return {"count": count, "n": formats.number(count)}
