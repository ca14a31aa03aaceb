"""Writing, scheduling, editing and reading tweets and comments."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from apps.api.exceptions import naming_nested_field
from apps.api.fields import (
    MAX_IDS,
    BooleanField,
    ChoiceField,
    DigitsField,
    IdField,
    IntegerField,
    ListField,
    MomentField,
    TextField,
    TextsByIdField,
)
from apps.api.serializers import BodySerializer
from apps.comments.continuing import NewThread, Piece
from apps.comments.top_level import SORTS
from apps.tweets.models import CommentPolicy


class NewPollSerializer(BodySerializer):
    options = ListField(child=TextField(), max_length=MAX_IDS)
    minutes = IntegerField()
    multiple = BooleanField(default=False)

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            raise ValidationError(_("Send a JSON object with “options” and “minutes”."))
        with naming_nested_field():
            return super().to_internal_value(data)


class VoteSerializer(BodySerializer):
    choices = ListField(child=IntegerField(), max_length=MAX_IDS)
    version = IntegerField(required=False)


class NewPostSerializer(BodySerializer):
    text = TextField(default="")
    # One field for each of `apps.tweets.parts.PARTS`, under its `input_name`.
    warning = TextField(default="")
    sensitive = BooleanField(default=False)
    image_ids = ListField(child=IdField(), max_length=MAX_IDS, default=list)
    poll = NewPollSerializer(allow_null=True, default=None)
    video_id = IdField(allow_null=True, default=None)


def _language_field() -> TextField:
    return TextField(
        allow_null=True,
        default=None,
        help_text="A BCP 47 tag, such as `pt-BR`. By default, the language that you post in.",
    )


class NewTweetSerializer(NewPostSerializer):
    language = _language_field()
    quote_id = IdField(allow_null=True, default=None)
    comment_policy = ChoiceField(CommentPolicy, default=CommentPolicy.EVERYONE)
    continuations = ListField(
        child=NewPostSerializer(),
        max_length=MAX_IDS,
        default=list,
        help_text="The rest of a thread, in order.",
    )


class NewCommentSerializer(NewPostSerializer):
    language = _language_field()
    parent_id = IdField(allow_null=True, default=None)
    continues = BooleanField(default=False, help_text="Add it to the thread of your own tweet.")


class NewScheduledPostSerializer(NewTweetSerializer):
    publish_at = MomentField()


class ScheduledPostChangesSerializer(NewTweetSerializer):
    publish_at = MomentField(required=False)


def new_thread(data: Mapping[str, Any]) -> NewThread:
    """From what `NewTweetSerializer` has validated."""
    return NewThread(
        tweet=Piece(data["text"], data),
        continuations=[Piece(each["text"], each) for each in data["continuations"]],
        quote_id=data["quote_id"],
        comment_policy=data["comment_policy"],
        language=data["language"],
    )


class PostChangesSerializer(BodySerializer):
    text = TextField(required=False)
    warning = TextField(required=False)
    sensitive = BooleanField(required=False)
    language = TextField(required=False, help_text="A BCP 47 tag, or empty for unknown.")
    descriptions = TextsByIdField(required=False, help_text="Alt texts, by their media's ids.")
    if_edited_at = serializers.DateTimeField(
        required=False,
        allow_null=True,
        help_text="The `edited_at` that you last saw. If it has changed since, this gives 409.",
    )


class RuleChangesSerializer(BodySerializer):
    comment_policy = ChoiceField(CommentPolicy, required=False)
    locked = BooleanField(required=False)


class HomeMarkerSerializer(BodySerializer):
    last_read_id = IdField()


class NewerQuerySerializer(serializers.Serializer[Any]):
    since_id = DigitsField()


class ThreadQuerySerializer(serializers.Serializer[Any]):
    sort = ChoiceField(SORTS, default="top")
