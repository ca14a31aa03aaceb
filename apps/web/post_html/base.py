from html import escape
from typing import Final

from django.utils.translation import gettext as _

from apps.accounts.cards import Author
from apps.core.formats import compact
from apps.core.url_templates import url_template
from apps.posts.selectors import PostCard
from apps.web.filters import icon, label, time_writer
from apps.web.news import version
from apps.web.part_html import parts_html

# For a button that submits the page's form `act`, by whether it is pressed.
TOGGLE: Final = {
    False: 'name="to" value="on" aria-pressed="false"',
    True: 'name="to" value="off" aria-pressed="true"',
}


def button_label(icon_name: str, text: str) -> str:
    """The text is for screen readers."""
    return f"{icon(icon_name)}<i>{escape(text)}</i>"


def count(number: int) -> str:
    return compact(number) if number > 0 else ""


class PostHtml:
    """What tweets and comments share. An instance is for the language in which it was made."""

    def __init__(self) -> None:
        self.when = time_writer()
        self.profile_url = url_template("profile")
        self.like_label = button_label("heart", _("Like"))
        self._menu = f'data-dialog="menu" aria-label="{escape(_("More"))}">{icon("ellipsis")}'
        self._edited = f"{icon('pencil')}{escape(_('Edited'))}"
        self._show_or_hide = f"<b>{escape(_('Show'))}</b><b>{escape(_('Hide'))}</b>"
        self._warning = (
            f'{icon("circle-alert")}<span><span class="unseen">{escape(_("Content warning:"))} '
            "</span>"
        )

    def head(
        self, card: PostCard, author: Author, menu_url: str, *, lock: str = "", follow: str = ""
    ) -> str:
        """The author's picture, and the byline."""
        profile = self.profile_url % escape(author.username)
        return (
            f'<a class="face" href="{profile}" tabindex="-1" aria-hidden="true">'
            f'<img class="avatar" src="{author.small_avatar_url}" alt="" width="44" height="44" '
            f'loading="lazy"></a>\n<div class="byline">{self.who(author)}{lock}'
            f'<a class="when" href="{card.url}">{self.when(card.created_at)}</a>{follow}'
            f'<a class="icon-button" href="{menu_url}" {self._menu}</a></div>\n'
        )

    def who(self, author: Author) -> str:
        username = escape(author.username)
        return (
            f'<a class="who" href="{self.profile_url % username}">'
            f'<bdi class="name">{escape(author.display_name)}</bdi> '
            f'<span class="handle">@{username}</span></a>'
            f"{label(author) if author.bot or author.former else ''}"
        )

    def content(self, card: PostCard, quoted: str = "") -> str:
        """The text, the parts and what it quotes, behind any warning and any muted word."""
        language = escape(card.language) if card.language else ""
        parts = parts_html(card) if card.has_parts else ""
        html = f'<p class="text" dir="auto" lang="{language}">{card.html}</p>\n{parts}{quoted}'
        if card.warning:
            marked = card.marked and card.marked.get(card.warning)
            html = self.warned(html, marked or escape(card.warning), language)
        if card.muted:
            notice = f'{icon("volume-x")}<span dir="auto">{escape(card.muted.notice)}</span>'
            html = self._fold("fold of-muted", notice, html)
        return html

    def warned(self, html: str, warning: str, language: str) -> str:
        return self._fold(
            "fold", f'{self._warning}<bdi lang="{language}">{warning}</bdi></span>', html
        )

    def edited(self, history_url: str, *, in_dialog: bool = True) -> str:
        dialog = " data-dialog" if in_dialog else ""
        return f'<a class="edited" href="{history_url}"{dialog}>{self._edited}</a>'

    def version(self, card: PostCard) -> str:
        """The attribute by which static/js/news.js learns that it has changed."""
        return f' data-version="{version(card)}"'

    def _fold(self, kind: str, summary: str, html: str) -> str:
        return (
            f'<details class="{kind}"><summary>{summary}{self._show_or_hide}</summary>'
            f"<div>\n{html}</div></details>\n"
        )
