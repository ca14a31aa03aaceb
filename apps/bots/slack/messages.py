"""A message's text, blocks and attachments. What has the wrong type or is unknown is skipped."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, Final

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.bots.slack import mrkdwn
from apps.bots.slack.emoji import emoji
from apps.bots.splitting import MAX_TEXT_LENGTH
from apps.core import formats
from apps.core.errors import Invalid
from apps.core.text.cleaning import has_visible

# A terminal's colours, and what PostgreSQL cannot store. Build logs hold both.
_NOISE: Final = re.compile(r"\x1b\[[0-9;]{0,20}m|[\0\ud800-\udfff]")
# The keys under which a block holds what it shows, in the order in which Slack draws them.
_CONTENTS: Final = (
    *("title", "subtitle", "label", "text", "body", "description", "fields", "elements"),
    *("blocks", "child_blocks", "accessory", "actions"),
)
# The bar beside an attachment may be all that tells a failure from a success.
_COLOURS: Final = {"good": "🟢", "warning": "🟡", "danger": "🔴"}

_Object = dict[str, Any]


def read_message(payload: bytes | str) -> str:
    """Raises `Invalid`, whose field is Slack's name for the error."""
    try:
        # Shell scripts leave line breaks in their strings, and Slack takes them.
        message = json.loads(payload, strict=False)
        if not isinstance(message, dict):
            raise ValueError
        text = _NOISE.sub("", _message(message))
    except (ValueError, RecursionError):
        problem = _("Send a JSON object in UTF-8, as the body or as the form field “payload”.")
        raise Invalid("invalid_payload", problem) from None
    if len(text) > MAX_TEXT_LENGTH:
        problem = ngettext(
            "The message has %(length)d character, and the limit is %(limit)d.",
            "The message has %(length)d characters, and the limit is %(limit)d.",
            len(text),
        )
        raise Invalid(
            "msg_too_long", formats.fill(problem, length=len(text), limit=MAX_TEXT_LENGTH)
        )
    return text if has_visible(text) else ""


def _message(message: _Object) -> str:
    # Beside blocks, `text` is only what Slack shows in a notification.
    main = _lines(map(_block, _objects(message.get("blocks")))) or mrkdwn.from_mrkdwn(
        _string(message, "text"), styled=message.get("mrkdwn") is not False
    )
    return _lines([main, *map(_attachment, _objects(message.get("attachments")))], "\n\n")


def _attachment(attachment: _Object) -> str:
    def text(key: str, source: _Object = attachment) -> str:
        return mrkdwn.from_mrkdwn(_string(source, key))

    fields = _objects(attachment.get("fields"))
    body = [
        mrkdwn.link(_string(attachment, "title_link"), text("title")),
        text("text"),
        *(_lines([text("title", each), text("value", each)], ": ") for each in fields),
        *map(_block, _objects(attachment.get("blocks"))),
    ]
    main = _lines(body) or text("fallback")
    colour = _COLOURS.get(_string(attachment, "color"), "")
    return _lines(
        [
            "" if text("pretext") == main else text("pretext"),
            mrkdwn.link(_string(attachment, "author_link"), text("author_name")),
            _lines([colour, main], " "),
            _string(attachment, "image_url"),
            *map(_button, _objects(attachment.get("actions"))),
            text("footer"),
        ]
    )


def _block(block: _Object) -> str:
    def children(key: str = "elements") -> Iterator[str]:
        return map(_block, _objects(block.get(key)))

    match _string(block, "type"):
        case "mrkdwn":
            return mrkdwn.from_mrkdwn(_string(block, "text"))
        case "plain_text":
            return mrkdwn.from_plain_text(_string(block, "text"))
        case "markdown":
            return mrkdwn.from_markdown(_string(block, "text"))
        case "text" | "raw_text":
            return _string(block, "text")
        case "link":
            return mrkdwn.link(_string(block, "url"), _string(block, "text"))
        case "emoji":
            return emoji(_string(block, "name"))
        case "user":
            return "@" + _string(block, "user_id")
        case "channel":
            return "#" + _string(block, "channel_id")
        case "broadcast" | "usergroup":
            return mrkdwn.broadcast(_string(block, "range") or _string(block, "usergroup_id"))
        case "date":
            return _string(block, "fallback")
        case "button":
            return _button(block)
        case "image" | "video":
            url = _string(block, "image_url") or _string(block, "video_url")
            return mrkdwn.link(url, _lines(children("title")) or _string(block, "alt_text"))
        case "context":  # Its images are icons.
            shown = (each for each in _objects(block.get("elements")) if "image_url" not in each)
            return _lines(map(_block, shown), " ")
        case "rich_text_section" | "rich_text_preformatted":
            return "".join(children())
        case "rich_text_quote":
            return "> " + "".join(children())
        case "rich_text_list":
            is_ordered = block.get("style") == "ordered"
            return _lines(
                f"{number}. {item}" if is_ordered else f"• {item}"
                for number, item in enumerate(children(), 1)
            )
        case "table" if isinstance(rows := block.get("rows"), list):
            return _lines(" | ".join(map(_block, _objects(row))) for row in rows)
    return _lines(
        mrkdwn.from_mrkdwn(_string(block, key)) or _lines(children(key)) for key in _CONTENTS
    )


def _button(button: _Object) -> str:
    """Only one that leads somewhere means anything outside Slack."""
    label = mrkdwn.from_plain_text(_string(button, "text"))
    label = label or _lines(map(_block, _objects(button.get("text"))))
    return (url := _string(button, "url")) and mrkdwn.link(url, label)


def _objects(value: object) -> list[_Object]:
    items = value if isinstance(value, list) else [value]
    return [each for each in items if isinstance(each, dict)]


def _string(source: _Object, key: str) -> str:
    value = source.get(key)
    return str(value) if isinstance(value, str | int | float) else ""


def _lines(texts: Iterable[str], separator: str = "\n") -> str:
    return separator.join(filter(None, map(str.strip, texts)))
