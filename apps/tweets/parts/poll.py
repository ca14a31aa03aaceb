"""A poll, whose question is the tweet's text. `apps.tweets.services.polls` takes the votes."""

from collections.abc import Collection
from datetime import datetime, timedelta
from itertools import repeat
from typing import TypedDict

from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec import Struct

from apps.accounts.card_urls import CardUrls
from apps.accounts.viewers import Viewer
from apps.core.errors import Invalid
from apps.core.inputs import parse_number
from apps.core.text import clean_line
from apps.media.export_zip import ExportZip
from apps.polls import limits, queries, selectors, services
from apps.polls.models import Ballot, Poll
from apps.tweets.parts.base import Part


class PollInput(TypedDict):
    options: list[str]
    minutes: int
    multiple: bool


class StoredPoll(Struct, gc=False):
    author_id: int
    options: list[str]
    vote_counts: list[int]
    voter_count: int
    multiple: bool
    ends_at: datetime
    version: int = 0
    ended: bool = False
    choices: list[int] = []  # The viewer's.
    post_id: int = 0  # Known once it is stored.


class PollOption(Struct, gc=False):
    """`vote_count` is null until you have voted or the poll has ended, unless it is yours."""

    text: str
    vote_count: int | None


class PollCard(Struct, gc=False):
    """`id` is its tweet's. `choices` are the indexes of the options that you voted for.

    `version` counts the edits of its question, and a vote sends it back.
    """

    id: int
    options: list[PollOption]
    voter_count: int
    multiple: bool
    ends_at: datetime
    ended: bool
    choices: list[int]
    version: int


class ExportedOption(Struct):
    text: str
    vote_count: int = 0


class ExportedPoll(Struct):
    options: list[ExportedOption]
    voter_count: int = 0
    multiple: bool = False
    ends_at: datetime | None = None


class PollPart(Part[PollInput, StoredPoll]):
    name = input_name = "poll"
    value_type = StoredPoll
    models = (Poll, Ballot)
    in_comments = False

    def read_form(self, form: QueryDict) -> PollInput | None:
        typed = (value for name, value in form.items() if name.startswith("poll-option-"))
        options = [option for option in map(str, typed) if option.strip()]
        if not options:
            return None
        minutes = parse_number("poll", form.get("poll-minutes", ""))
        return PollInput(options=options, minutes=minutes, multiple="poll-multiple" in form)

    def fingerprint(self, given: PollInput) -> tuple[object, ...]:
        return self.name, tuple(given["options"]), given["minutes"], given["multiple"]

    def validate(self, actor: Viewer, given: PollInput) -> StoredPoll:
        options = _clean_options(given["options"])
        if not limits.MIN_MINUTES <= given["minutes"] <= limits.MAX_MINUTES:
            message = ngettext(
                "A poll lasts from one minute to %(days)d day.",
                "A poll lasts from one minute to %(days)d days.",
                limits.MAX_DAYS,
            )
            raise Invalid("poll", message % {"days": limits.MAX_DAYS})
        return StoredPoll(
            author_id=actor.id,
            options=options,
            vote_counts=[0] * len(options),
            voter_count=0,
            multiple=given["multiple"],
            ends_at=timezone.now() + timedelta(minutes=given["minutes"]),
        )

    def texts(self, value: StoredPoll) -> list[str]:
        return value.options

    def card_texts(self, card: PollCard) -> list[str]:
        return [option.text for option in card.options]

    def store(self, post_id: int, value: StoredPoll) -> None:
        Poll.objects.create(
            post_id=post_id,
            author_id=value.author_id,
            options=value.options,
            vote_counts=value.vote_counts,
            multiple=value.multiple,
            ends_at=value.ends_at,
        )

    def reword(self, post_id: int, value: StoredPoll) -> None:
        if not services.start_new_version(post_id):
            message = _("Somebody has voted, so this poll’s question can no longer be edited.")
            raise Invalid("text", message)

    def sql(self, post_id: str) -> str:
        return queries.poll_json(post_id)

    def card(self, value: StoredPoll, urls: CardUrls, *, private: bool) -> PollCard:
        has_counts = value.ended or value.choices or value.author_id == urls.viewer_id
        counts = value.vote_counts if has_counts else repeat(None)
        return PollCard(
            id=value.post_id,
            options=list(map(PollOption, value.options, counts)),
            voter_count=value.voter_count,
            multiple=value.multiple,
            ends_at=value.ends_at,
            ended=value.ended,
            choices=value.choices,
            version=value.version,
        )

    def export(self, post_id: int, value: StoredPoll, zip_: ExportZip) -> ExportedPoll:
        return ExportedPoll(
            options=list(map(ExportedOption, value.options, value.vote_counts)),
            voter_count=value.voter_count,
            multiple=value.multiple,
            ends_at=value.ends_at,
        )

    def erase(self, post_ids: Collection[int]) -> None:
        services.erase_polls(post_ids)

    def export_owned_by(self, member_id: int, zip_: ExportZip) -> None:
        ballots = selectors.ballots_of(member_id)
        zip_.add_json("votes.json", ({"id": id_, "choices": choices} for id_, choices in ballots))

    def erase_owned_by(self, member_id: int) -> bool:
        return services.anonymise_ballots(member_id)


def _clean_options(typed: list[str]) -> list[str]:
    if not limits.MIN_OPTIONS <= len(typed) <= limits.MAX_OPTIONS:
        message = ngettext(
            "A poll has from %(least)d to %(most)d option.",
            "A poll has from %(least)d to %(most)d options.",
            limits.MAX_OPTIONS,
        )
        raise Invalid("poll", message % {"least": limits.MIN_OPTIONS, "most": limits.MAX_OPTIONS})
    options: list[str] = []
    for number, raw in enumerate(typed, start=1):
        try:
            options.append(_clean_option(raw, earlier=options))
        except Invalid as error:
            message = _("Option %(number)d of the poll: %(reason)s")
            raise Invalid("poll", message % {"number": number, "reason": error.message}) from None
    return options


def _clean_option(raw: str, *, earlier: list[str]) -> str:
    option = clean_line(raw, limit=limits.MAX_OPTION_LENGTH, field="poll")
    if not option:
        raise Invalid("poll", _("This is empty. Write something first."))
    if option in earlier:
        raise Invalid("poll", _("This is the same as an earlier option."))
    return option
