"""Polls in Mastodon's forms.

A poll has the id of its status, and after an edit of its question also its version: `ID-1`. An
app's vote names nothing but that id, so only the id can tell which question its voter read.
"""

import re
from typing import Any, Final, NamedTuple

from django.utils.translation import gettext_lazy as _
from msgspec import Struct

from apps.api.exceptions import naming_nested_field
from apps.api.fields import MAX_IDS, DigitsField, ListField, TextField
from apps.core.converters import IdConverter
from apps.mastodon.fields import FlagField, IdListField
from apps.mastodon.params import Params
from apps.mastodon.serializers.base import ParamsSerializer
from apps.mastodon.times import Time, timestamp
from apps.polls import limits
from apps.tweets.parts.poll import PollCard, PollInput

CONFIGURATION: Final = {
    "max_options": limits.MAX_OPTIONS,
    "max_characters_per_option": limits.MAX_OPTION_LENGTH,
    "min_expiration": limits.MIN_MINUTES * 60,
    "max_expiration": limits.MAX_MINUTES * 60,
}


class PollId(NamedTuple):
    tweet_id: int
    version: int

    def __str__(self) -> str:
        return f"{self.tweet_id}-{self.version}" if self.version else str(self.tweet_id)


class PollIdConverter:
    regex = "[0-9]+(?:-[0-9]{1,4})?"

    def to_python(self, value: str) -> PollId:
        tweet_id, _dash, version = value.partition("-")
        return PollId(IdConverter().to_python(tweet_id), int(version or 0))

    def to_url(self, value: PollId) -> str:
        return str(value)


class _SecondsField(DigitsField):
    """Elk drafts a deleted poll anew with the time that was left, fraction and all."""

    def to_internal_value(self, data: Any) -> int:
        return super().to_internal_value(re.sub(r"\.[0-9]+$", "", data))


class NewPollSerializer(ParamsSerializer):
    """Gives a `PollInput`."""

    options = ListField(child=TextField(), max_length=MAX_IDS)
    expires_in = _SecondsField()
    multiple = FlagField(default=False)

    unsupported = {"hide_totals": _("Voters always see the counts.")}
    refuses_unknown = True

    def to_internal_value(self, data: Params) -> PollInput:
        with naming_nested_field():
            given = super().to_internal_value(data)
        return PollInput(
            options=given["options"],
            minutes=given["expires_in"] // 60,
            multiple=given["multiple"],
        )


class VoteSerializer(ParamsSerializer):
    choices = IdListField()


class PollOption(Struct, gc=False):
    title: str
    votes_count: int


class Poll(Struct, gc=False, kw_only=True):
    id: str
    expires_at: Time
    expired: bool
    multiple: bool
    votes_count: int
    voters_count: int
    options: list[PollOption]
    voted: bool
    own_votes: list[int]
    emojis: tuple[()] = ()


def poll(card: PollCard) -> Poll:
    # A hidden count is 0: at a null, Feditext fails to decode the whole timeline.
    options = [PollOption(option.text, option.vote_count or 0) for option in card.options]
    # While the counts are hidden, so is their sum, and the number of voters stands in.
    votes = sum([option.votes_count for option in options]) or card.voter_count
    return Poll(
        id=str(PollId(card.id, card.version)),
        expires_at=timestamp(card.ends_at),
        expired=card.ended,
        multiple=card.multiple,
        votes_count=votes,
        voters_count=card.voter_count,
        options=options,
        voted=bool(card.choices),
        own_votes=card.choices,
    )
