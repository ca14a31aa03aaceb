from html import escape
from urllib.parse import quote

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from apps.core.url_templates import url_template
from apps.tweets.cards import TweetCard
from apps.web.filters import icon
from apps.web.post_html.base import TOGGLE, PostHtml, button_label, count


class TweetHtml(PostHtml):
    def __init__(self) -> None:
        super().__init__()
        self._menu_url = url_template("tweet_menu")
        self._history_url = url_template("tweet_history")
        self._retweet_url = url_template("retweet")
        self._like_url = url_template("like_tweet")
        self._bookmark_url = url_template("bookmark_tweet")
        self._compose_url = reverse("compose")
        self._comment_label = button_label("message-circle", pgettext("verb", "Comment"))
        self._retweet_label = button_label("repeat-2", _("Retweet"))
        self._quote_label = button_label("quote", _("Quote"))
        self._bookmark_label = button_label("bookmark", _("Bookmark"))
        self._lock = f'<span role="img" aria-label="{escape(_("Protected"))}">{icon("lock")}</span>'
        self._retweeted_by = escape(_("Retweeted by %(name)s"))
        self._show_thread = escape(_("Show this thread"))

    def card(
        self,
        entry: TweetCard,
        *,
        pinned: bool = False,
        kind: str = "",
        facts: str = "",
        follow: str = "",
    ) -> str:
        card = entry.retweet_of or entry
        id_, author = str(card.id), card.author
        version = self.version(card) if card.edited_at or card.quote or card.card else ""
        lock = self._lock if author.protected else ""
        quoted = self.quoted(card.quote) if card.quote or card.quote_hidden else ""
        edited = self.edited(self._history_url % id_) if card.edited_at else ""
        if card.continuation_count and not facts:
            more = f"{self._show_thread} (+{card.continuation_count})"
            facts = f'<a class="show-thread" href="{card.url}">{more}</a>'
        return (
            f'<article class="post {kind}" data-tweet="{id_}" id="p{id_}"{version}>\n'
            f"{self._context(entry, pinned)}"
            f"{self.head(card, author, self._menu_url % id_, lock=lock, follow=follow)}"
            f'<div class="post-body">\n{self.content(card, quoted)}{edited}{facts}'
            f"{self._actions(card, id_)}</div>\n</article>\n"
        )

    def quoted(self, card: TweetCard | None) -> str:
        if not card:
            gone = escape(_("This tweet is not available."))
            return f'<div class="quoted">\n<p class="gone">{gone}</p>\n</div>\n'
        edited = self.edited(self._history_url % card.id, in_dialog=False) if card.edited_at else ""
        return (
            f'<div class="quoted" data-quoted="{card.id}">\n<div class="byline">'
            f'<img class="avatar" src="{card.author.small_avatar_url}" alt="" width="20" '
            f'height="20" loading="lazy">{self.who(card.author)}'
            f'<a class="when" href="{card.url}">{self.when(card.created_at)}</a></div>\n'
            f"{self.content(card)}{edited}</div>\n"
        )

    def _context(self, entry: TweetCard, pinned: bool) -> str:
        """Why it is in this list."""
        if pinned:
            return f'<p class="context">{icon("pin")}<span>{escape(_("Pinned"))}</span></p>\n'
        if entry.retweet_of:
            sender = entry.author
            text = self._retweeted_by % {"name": f"<bdi>{escape(sender.display_name)}</bdi>"}
            return (
                f'<p class="context" data-retweeter="{sender.id}" data-entry="{entry.id}">'
                f'{icon("repeat-2")}<a href="{self.profile_url % escape(sender.username)}">{text}'
                "</a></p>\n"
            )
        if entry.followed_tags:
            tag = entry.followed_tags[0]
            text = escape(_("You follow %(tag)s")) % {"tag": f"<bdi>#{escape(tag)}</bdi>"}
            link = f'<a href="{url_template("tag") % quote(tag)}">{text}</a>'
            return f'<p class="context">{icon("hash")}{link}</p>\n'
        return ""

    def _actions(self, card: TweetCard, id_: str) -> str:
        if card.author.protected:
            disabled, quoting = "" if card.retweeted else " disabled", ""
        else:
            address = f"{self._compose_url}?quote_id={id_}"
            disabled, quoting = "", f'<a href="{address}" data-dialog>{self._quote_label}</a>\n'
        return (
            f'<div class="actions">\n<a class="comments" href="{card.url}#comment">'
            f"{self._comment_label} <b>{count(card.comment_count - card.continuation_count)}</b>"
            f'</a>\n<button class="retweet" form="act" formaction="{self._retweet_url % id_}" '
            f"{TOGGLE[card.retweeted]}{disabled}>{self._retweet_label} "
            f"<b>{count(card.retweet_count)}</b></button>\n"
            f'<button class="like" form="act" formaction="{self._like_url % id_}" '
            f"{TOGGLE[card.liked]}>{self.like_label} <b>{count(card.like_count)}</b></button>\n"
            f'{quoting}<button class="bookmark" form="act" formaction="{self._bookmark_url % id_}" '
            f"{TOGGLE[card.bookmarked]}>{self._bookmark_label}</button>\n</div>\n"
        )
