from html import escape

from django.utils.translation import gettext as _

from apps.comments.cards import CommentCard, Focus
from apps.core.url_templates import url_template
from apps.web.filters import icon
from apps.web.post_html.base import TOGGLE, PostHtml, count


class CommentHtml(PostHtml):
    def __init__(self) -> None:
        super().__init__()
        self._menu_url = url_template("comment_menu")
        self._history_url = url_template("comment_history")
        self._like_url = url_template("like_comment")
        self._reply_url = url_template("comment")
        self._replies_url = url_template("replies")
        self._reply_label = f"{icon('reply')}<b>{escape(_('Reply'))}</b>"
        self._replying_to = escape(_("Replying to %(handle)s"))
        self._see_thread = escape(_("See the thread"))
        self._more_replies = escape(_("Show more replies"))

    def branch(self, root: CommentCard, focus: Focus | None, *, closed: bool) -> str:
        focused_id, earlier = 0, ""
        cursor = str(root.replies[-1].id) if root.has_more_replies else None
        if focus and focus.root.id == root.id:
            focused_id, cursor = focus.comment_id, focus.later_replies_cursor
            if focus.has_earlier_replies:
                text = escape(_("Show earlier replies"))
                earlier = f'<a class="more-replies earlier" href="{root.url}">{text}</a>\n'
        first, *replies = [
            self.card(card, focused=card.id == focused_id, closed=closed)
            for card in (root, *root.replies)
        ]
        later = self._later_replies(root, cursor) if cursor else ""
        return (
            f'<div class="branch" id="branch-{root.id}">\n{first}'
            f'<div class="replies" id="replies-{root.id}">\n{earlier}{"".join(replies)}{later}'
            "</div>\n</div>\n"
        )

    def card(
        self, card: CommentCard, *, focused: bool = False, alone: bool = False, closed: bool = False
    ) -> str:
        if card.deleted or card.author is None:
            return self.placeholder(card.id, muted=bool(card.muted))
        id_ = str(card.id)
        kind = 'comment focused" tabindex="-1" autofocus' if focused else 'comment"'
        version = self.version(card) if card.edited_at or card.card else ""
        thread = f' data-thread="{card.tweet_id}"' if alone else ""
        # In its thread, an answer to the top-level comment needs no label: it stands under it.
        answering = self._answering(card) if card.reply_to_id or (alone and card.parent_id) else ""
        edited = self.edited(self._history_url % id_) if card.edited_at else ""
        return (
            f'<article class="post {kind} id="p{id_}"{version}{thread}>\n'
            f"{self._context(card, alone)}{self.head(card, card.author, self._menu_url % id_)}"
            f'<div class="post-body">\n{answering}{self.content(card)}{edited}'
            f"{self._actions(card, id_, closed)}</div>\n</article>\n"
        )

    def placeholder(self, comment_id: int, *, muted: bool = False) -> str:
        if muted:
            reason = _("This comment has a word that you muted.")
        else:
            reason = _("This comment is not available.")
        return (
            f'<div class="post comment" id="p{comment_id}"><span class="face">{icon("eye-off")}'
            f'</span><p class="gone">{escape(reason)}</p></div>\n'
        )

    def _context(self, card: CommentCard, alone: bool) -> str:
        if alone:
            link = f'<a href="{card.url}">{self._see_thread}</a>'
            return f'<p class="context">{icon("message-circle")}{link}</p>\n'
        if card.is_answer:
            text = escape(_("Answer, pinned by the author"))
            return f'<p class="context answer">{icon("check")}<span>{text}</span></p>\n'
        return ""

    def _answering(self, card: CommentCard) -> str:
        if card.reply_to:
            handle = f'<span class="handle">@{escape(card.reply_to)}</span>'
            text = self._replying_to % {"handle": handle}
        else:
            text = escape(_("Replying to a comment that is not available"))
        return f'<p class="answering">{text}</p>\n'

    def _actions(self, card: CommentCard, id_: str, closed: bool) -> str:
        reply = ""
        if not closed:
            address = f"{self._reply_url % card.tweet_id}?parent_id={id_}"
            reply = f'<a class="reply" href="{address}" data-dialog>{self._reply_label}</a>\n'
        return (
            '<div class="actions">\n'
            f'<button class="like" form="act" formaction="{self._like_url % id_}" '
            f"{TOGGLE[card.liked]}>{self.like_label} <b>{count(card.like_count)}</b></button>\n"
            f"{reply}</div>\n"
        )

    def _later_replies(self, root: CommentCard, cursor: str) -> str:
        address = f"{self._replies_url % root.id}?cursor={escape(cursor)}"
        return (
            f'<a class="more-replies" href="{address}" hx-get="{address}" hx-sync="drop" '
            'hx-select=".replies > :not(.earlier)" hx-swap="outerHTML ignoreTitle:true">'
            f"{self._more_replies}</a>\n"
        )
