"""The steps that editing a tweet and editing a comment share."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Final, Literal

from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from apps.accounts.selectors import member_ids
from apps.accounts.viewers import Viewer
from apps.core.errors import Conflict, Forbidden, Invalid
from apps.core.post_languages import clean_language
from apps.core.text import ParsedText, find_spans, mentioned_in, parse
from apps.core.validation import Content, validate_content
from apps.tweets import history, parts
from apps.tweets.cards import Version
from apps.tweets.models import ContentWarning, Post, Revision
from apps.tweets.parts.warning import SensitivePart, WarningPart, clean_warning
from apps.tweets.services import post_state
from apps.tweets.services.compose import text_fields
from apps.tweets.services.images import clean_alt

# A history is read whole, so its length and its size are both bounded.
MAX_EDITS: Final = 100
MAX_HISTORY_CODE_POINTS: Final = 2_000_000

_MILLISECOND: Final = timedelta(milliseconds=1)


class Changes(Struct, kw_only=True):
    """What is not given stays as it is."""

    text: str | None = None
    warning: str | None = None
    sensitive: bool | None = None
    language: str | None = None  # Empty for unknown.
    descriptions: Mapping[str, str] = {}  # By the media's ids.
    # The `edited_at` of the version that was edited. If the post has another, the edit is refused.
    if_edited_at: datetime | UnsetType | None = UNSET


class Edit(Struct, kw_only=True):
    """What an edit did, for the apps that follow it."""

    parsed: ParsedText | None  # None if the text is as it was.
    new_mention_ids: set[int]  # Those whom no earlier version mentioned.


class EditedElsewhere(Conflict):
    def __init__(self, edited_at: datetime | None) -> None:
        super().__init__(_("This post was edited elsewhere in the meantime, so nothing was saved."))
        self.edited_at = edited_at


def apply_edit(
    *, actor: Viewer, kind: Literal["tweet", "comment"], post: Post, changes: Changes
) -> Edit | None:
    """Check and store the changes to the actor's locked post. None if it says that already.

    A corrected language makes no new version, since the post says what it said.
    """
    if changes.language is not None:
        language = clean_language(changes.language)
        if language != post.language:
            post_state.change(post, language=language)
    values = parts.values_of([post]).get(post.id, {})
    old = _current_version(post, values)
    earlier = history.earlier_versions(post.id, post.edited_at)

    parsed = _new_text(actor, changes.text, old, earlier, values)
    warning = old.warning if changes.warning is None else clean_warning(changes.warning)
    sensitive = old.sensitive if changes.sensitive is None else changes.sensitive
    descriptions = _new_descriptions(changes.descriptions, old)
    if not (parsed or descriptions or warning != old.warning or sensitive != old.sensitive):
        return None
    if changes.if_edited_at not in (UNSET, post.edited_at):
        raise EditedElsewhere(post.edited_at)
    _check_room([*earlier, old])
    if parsed:
        for part, value in values.items():
            part.reword(post.id, value)

    # Only what is new is checked, so that an old word does not keep anybody from adding a warning.
    texts = [("descriptions", alt) for alt in descriptions.values()]
    texts += [("text", parsed.text)] if parsed else []
    texts += [("warning", warning)] if warning != old.warning else []
    validate_content(Content(kind=kind, member_id=actor.id, post_id=post.id, texts=texts))

    Revision.objects.create(post_id=post.id, **asdict(old))
    fields = text_fields(parsed, _members(parsed, old)) if parsed else {}
    post_state.change(post, edited_at=_time_after(old.created_at), **fields)
    if warning != old.warning:
        _set_warning(post, warning)
    post_state.set_part(post, SensitivePart.name, sensitive)
    for part, value in values.items():
        for media_id in part.descriptions(value).keys() & descriptions.keys():
            part.describe(int(media_id), descriptions[media_id])

    mentioned = {id_ for each in (*earlier, old) for id_ in mentioned_in(each.html).values()}
    return Edit(parsed=parsed, new_mention_ids=set(post.mention_ids or ()) - mentioned)


def _current_version(post: Post, values: parts.Values) -> Version:
    by_name = {part.name: value for part, value in values.items()}
    return Version(
        created_at=post.edited_at or post.created_at,
        text=post.text,
        html=post.html,
        warning=by_name.get(WarningPart.name, ""),
        sensitive=SensitivePart.name in by_name,
        descriptions={
            id_: alt for part in values for id_, alt in part.descriptions(values[part]).items()
        },
    )


def _new_text(
    actor: Viewer, raw: str | None, old: Version, earlier: list[Version], values: parts.Values
) -> ParsedText | None:
    if raw is None:
        return None
    parsed = parse(
        raw,
        limit=history.length_limit(actor.site.tweet_length, old.text, earlier),
        allow_empty=not old.text or any(part.replaces_text for part in values),
    )
    return None if parsed.text == old.text else parsed


def _new_descriptions(given: Mapping[str, str], old: Version) -> dict[str, str]:
    if given.keys() - old.descriptions.keys():
        raise Invalid("descriptions", _("This names an image or a video that the post lacks."))
    try:
        cleaned = {id_: clean_alt(alt) for id_, alt in given.items()}
    except Invalid as error:
        message = _("A description: %(reason)s") % {"reason": error.message}
        raise Invalid("descriptions", message) from None
    return {id_: alt for id_, alt in cleaned.items() if alt != old.descriptions[id_]}


def _check_room(versions: list[Version]) -> None:
    size = sum(len(each.text) + len(each.html) for each in versions)
    if len(versions) > MAX_EDITS or size > MAX_HISTORY_CODE_POINTS:
        raise Forbidden(_("This post’s history is full, so it cannot be edited again."))


def _members(parsed: ParsedText, old: Version) -> dict[str, int]:
    """An @name that stays in the text means whom it meant, which may be nobody.

    It may have passed to another member since, or have been imported from another site.
    """
    kept = {span.value.lower() for span in find_spans(old.text) if span.kind == "mention"}
    known = member_ids([name for name in parsed.mentions if name not in kept])
    known |= mentioned_in(old.html)
    return {name: known[name] for name in parsed.mentions if name in known}


def _time_after(previous: datetime) -> datetime:
    """It names the version, so it always rises, and is in milliseconds, as JavaScript's are."""
    now = timezone.now()
    return max(now.replace(microsecond=now.microsecond // 1000 * 1000), previous + _MILLISECOND)


def _set_warning(post: Post, warning: str) -> None:
    ContentWarning.objects.filter(post_id=post.id).delete()
    if warning:
        WarningPart().store(post.id, warning)
    post_state.set_part(post, WarningPart.name, bool(warning))
