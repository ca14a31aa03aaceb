"""Editing a status. Apps send all of it back, so what cannot change passes if it is unchanged."""

from typing import Any

from django.utils.translation import gettext as _

from apps.api.fields import TextField
from apps.core.errors import Invalid
from apps.mastodon.entities import Status
from apps.mastodon.fields import FlagField, IdListField
from apps.mastodon.languages import tag_meant
from apps.mastodon.params import Params
from apps.mastodon.polls import Poll
from apps.mastodon.serializers.base import ParamsSerializer
from apps.mastodon.serializers.statuses import NO_FOCUS
from apps.tweets.cards import TweetCard
from apps.tweets.parts import PartCards
from apps.tweets.services.editing import Changes


class StatusChangesSerializer(ParamsSerializer):
    status = TextField(default=None)
    # As in Mastodon, leaving these two out turns them off.
    spoiler_text = TextField(default="")
    sensitive = FlagField(default=False)
    media_ids = IdListField()
    language = TextField(default="")

    refuses_unknown = True
    # `read_changes` looks at all but the first.
    ignored = (
        "quote_approval_policy",
        "media_attributes",
        "poll",
        "visibility",
        "in_reply_to_id",
        "quoted_status_id",
        "content_type",
    )


def read_changes(data: dict[str, Any], params: Params, post: PartCards, status: Status) -> Changes:
    """`data` is the serializer's, and `status` is the post as apps have been shown it."""
    quote = post.quote if isinstance(post, TweetCard) else None
    fixed = {
        "visibility": status.visibility,
        "in_reply_to_id": status.in_reply_to_id,
        "quoted_status_id": quote and str(quote.id),
        "content_type": "text/plain",
    }
    for name, value in fixed.items():
        if params.text(name) not in ("", value):
            raise Invalid(name, _("An edit cannot change this."))
    if params.names_under("media_ids") and not _is_same_media(data["media_ids"], post):
        raise Invalid("media_ids", _("An edit cannot add, remove or reorder media."))
    if params.has_set("poll") and not _is_same_poll(params, status.poll):
        raise Invalid("poll", _("An edit cannot add a poll or change its choices."))
    # A status with a warning is shown as sensitive, so getting that back says nothing.
    is_echo = post.warning and data["spoiler_text"] and data["sensitive"]
    return Changes(
        text=data["status"],
        warning=data["spoiler_text"],
        sensitive=None if is_echo else data["sensitive"],
        language=tag_meant(data["language"], shown=post.language) or None,
        descriptions=_descriptions(params),
    )


def _is_same_media(ids: list[int], post: PartCards) -> bool:
    """A video is always shown first, so it may come wherever the app put it when it posted."""
    video_ids = [post.video.id] if post.video else []
    shown = sorted(ids, key=lambda id_: id_ not in video_ids)
    return shown == [*video_ids, *(image.id for image in post.images)]


def _is_same_poll(params: Params, poll: Poll | None) -> bool:
    """`expires_in` is left aside: apps must send one, and cannot know the one first given."""
    return (
        poll is not None
        and params.texts("poll[options]") == [option.title for option in poll.options]
        and ("poll[multiple]" in params and params.is_set("poll[multiple]")) == poll.multiple
    )


def _descriptions(params: Params) -> dict[str, str]:
    """Rows are numbered, as `media_attributes[0][id]`, or in a form all named with `[]`."""
    found: dict[str, str] = {}
    for name in params.names_under("media_attributes"):
        row, _bracket, key = name.rpartition("[")
        if key == "focus]" and not all(map(NO_FOCUS.fullmatch, params.texts(name))):
            raise Invalid("media_attributes", _("This site keeps no focal point."))
        if key == "description]":
            ids, texts = params.texts(f"{row}[id]"), params.texts(name)
            if len(ids) != len(texts):
                raise Invalid("media_attributes", _("Send an id with each description."))
            found |= zip(ids, texts, strict=True)
    return found
