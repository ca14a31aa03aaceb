"""In Roost a post is as visible as its account or thread, so a narrower `visibility` is refused."""

from django.utils.translation import gettext as _

from apps.accounts.cards import Author
from apps.accounts.viewers import Viewer
from apps.core.errors import Invalid
from apps.mastodon.presenters import visibility


def check_visibility(actor: Viewer, asked: str, *, thread_starter: Author | None = None) -> None:
    """Refuse a tweet, retweet or reply that more people could read than `asked` allows."""
    # Apps are told that a protected account's default is "private".
    match asked or visibility(actor.protected):
        case "public":
            return
        # Apps start a reply at the visibility of what it answers, which is its thread's.
        case "private" if (thread_starter or actor).protected:
            return
        case "private" if thread_starter:
            reason = _(
                "A reply is seen by everyone who can see its thread, so it cannot be for your "
                "followers only. Choose “public” to send it to the thread's readers."
            )
        case "private":
            reason = _(
                "One post cannot be for followers only. Protect your account, and they all are."
            )
        case "direct":
            reason = _("A direct message can be neither scheduled nor a boost.")
        case "unlisted":
            reason = _("This site has no unlisted posts: every public one is in its timelines.")
        case _:
            reason = _("Must be one of: %(choices)s.") % {"choices": "public, private, direct"}
    raise Invalid("visibility", reason)
