"""Turn a text and its spans into HTML.

The HTML is stored, so its paths are written out: they cannot follow a change of a route.
"""

from collections.abc import Container, Mapping, Sequence
from html import escape
from typing import Final
from urllib.parse import quote, unquote

import regex

from apps.core.text.cleaning import DIRECTION_CONTROLS
from apps.core.text.direction import RIGHT_TO_LEFT
from apps.core.text.folding import fold_tag
from apps.core.text.links import link_label, link_target
from apps.core.text.spans import Span

_MENTION: Final = regex.compile(r'<a class="mention" href="/@(\w+)\?u=(\d+)">')
_TAG_LINK: Final = regex.compile(r'<a class="hashtag" href="/tags/([^"]+)">.([^<]+)</a>')


def render(text: str, spans: Sequence[Span], members: Mapping[str, int]) -> str:
    # Amid right-to-left words, "@name" would show as "name@" and a link's last slash come first.
    isolate = RIGHT_TO_LEFT.search(text) is not None
    parts = []
    position = 0
    for span in spans:
        element = _element(span, text[span.start : span.end], members)
        if isolate:
            direction = "auto" if span.kind == "hashtag" else "ltr"
            element = f'<bdi dir="{direction}">{element}</bdi>'
        parts += [_plain(text[position : span.start]), element]
        position = span.end
    return "".join([*parts, _plain(text[position:])])


def mentioned_in(html: str) -> dict[str, int]:
    """The `members` that a stored text was rendered with."""
    return {name.lower(): int(user_id) for name, user_id in _MENTION.findall(html)}


def _plain(text: str) -> str:
    return escape(DIRECTION_CONTROLS.sub("", text)).replace("\n", "<br>")


def _element(span: Span, typed: str, members: Mapping[str, int]) -> str:
    if span.kind == "code":
        return f"<code>{_plain(span.value)}</code>"
    if span.kind == "link":
        href, label = escape(link_target(typed)), escape(link_label(typed))
        return f'<a class="link" href="{href}" rel="nofollow noopener ugc">{label}</a>'
    if span.kind == "hashtag":
        tag = quote(fold_tag(span.value), safe="")
        return f'<a class="hashtag" href="/tags/{tag}">{escape(typed)}</a>'
    user_id = members.get(span.value.lower())
    if user_id is None:
        return escape(typed)
    # The id keeps the mention from passing to the handle's next owner.
    return f'<a class="mention" href="/@{span.value}?u={user_id}">{escape(typed)}</a>'


def linked_tags(html: str, *, among: Container[object]) -> list[str]:
    """Those of these folded tags that a post has, as typed. It is far quicker than parsing."""
    typed = {unquote(tag): name for tag, name in _TAG_LINK.findall(html)}
    return [name for tag, name in typed.items() if tag in among]
