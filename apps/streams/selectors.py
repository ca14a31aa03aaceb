"""Reading the event log for streams. These block, so the hub runs them in a thread."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final

from django.utils import translation

from apps.accounts.models import Session
from apps.core.db.sql import int_array
from apps.streams import audience, messages, queries
from apps.streams.stream import Batch, Credential, Format, Notice, Stream

EVENTS_A_STEP: Final = 500
# For a response that ends, so that it holds a thread no longer than other requests do.
STEPS_A_RESPONSE: Final = 4


@dataclass(slots=True)
class Step:
    position: int  # Up to which the streams have been dealt with.
    frames: dict[Stream, list[bytes]] = field(default_factory=dict)
    revoked: list[Stream] = field(default_factory=list)
    # The log no longer has these streams' next events, so they skip to the latest.
    lost: list[Stream] = field(default_factory=list)


def next_step(streams: Sequence[Stream], *, latest: int) -> Step:
    """The next events for streams that are behind `latest`, as their members may see them now."""
    after = min(stream.position for stream in streams)
    events = queries.EVENTS.rows(after=after, up_to=latest, count=EVENTS_A_STEP)
    forgotten = events[0].position - 1 if events else latest
    if lost := [stream for stream in streams if stream.position < forgotten]:
        return Step(after, lost=lost)
    proposals, position = audience.propose(events, streams)
    step = Step(position)
    if proposals:
        step.revoked, access = _access([*proposals])
        for stream in step.revoked:
            del proposals[stream]
        by_format: dict[tuple[Format, str], list[Batch]] = defaultdict(list)
        for batch in messages.load(proposals, access):
            by_format[batch.stream.format, batch.stream.language].append(batch)
        for (format_, language), batches in by_format.items():
            with translation.override(language):
                encoded = format_.encode(batches)
            for batch, frames in zip(batches, encoded, strict=True):
                step.frames[batch.stream] = frames
    return step


def backlog(stream: Stream, *, latest: int) -> Iterator[bytes]:
    """The frames that a stream has missed, for a server that cannot keep it open."""
    for _ in range(STEPS_A_RESPONSE):
        if stream.position >= latest:
            break
        step = next_step([stream], latest=latest)
        stream.position = latest if step.lost else step.position
        if step.lost:
            yield stream.format.notice(stream, Notice.RESET)
        yield from step.frames.get(stream, ())
    yield stream.format.notice(stream, Notice.HEARTBEAT)


def revoked(streams: Sequence[Stream]) -> list[Stream]:
    """Those whose token or sign-in is over, or whose member is not in good standing."""
    return _access(streams)[0]


def session_credential(session_key: str) -> Credential | None:
    """Read it before the session is checked, so that a password changed in between ends it."""
    sessions = Session.objects.filter(session_key=session_key)
    password = sessions.values_list("user__password", flat=True).first()
    return Credential(session_key, password) if password else None


def _access(streams: Sequence[Stream]) -> tuple[list[Stream], queries.AccessRecord]:
    [row] = queries.ACCESS.rows(
        members=int_array(stream.member_id for stream in streams),
        keys="".join(f"{stream.credential.key}\n" for stream in streams),
        passwords="".join(f"{stream.credential.password}\n" for stream in streams),
    )
    return [streams[place] for place in row.ended], row
