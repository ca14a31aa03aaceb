"""Which streams an event is proposed to. `messages` then decides what each may see."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from apps.core.db.sql import int_array
from apps.streams import queries
from apps.streams.models import DIRECT_KINDS, Event
from apps.streams.queries import EventRecord
from apps.streams.stream import (
    ANNOUNCEMENTS,
    BY_TAG,
    CONVERSATIONS,
    HOME,
    LIST,
    MESSAGE_NOTIFICATIONS,
    MESSAGES,
    NOTIFICATIONS,
    PUBLIC,
    PUBLIC_MEDIA,
    TAG,
    THREAD,
    Stream,
    Topic,
    list_topic,
)

# Bounds the time and the memory of one step. A single event may have more readers than this.
MOST_PROPOSALS: Final = 2000

_DIRECT_TOPICS: Final = (MESSAGES, CONVERSATIONS, MESSAGE_NOTIFICATIONS)

Proposals = dict[Stream, list[tuple[EventRecord, frozenset[Topic]]]]


def propose(events: Sequence[EventRecord], streams: Sequence[Stream]) -> tuple[Proposals, int]:
    """Each stream's events, and the position up to which that is complete."""
    followers = _followers(events, streams)
    tag_followers, lists = _tag_followers(events, streams), _lists(events, streams)
    topics = [frozenset(_topics(event, followers, lists)) for event in events]
    by_tag = [_by_tag(event, followers, tag_followers) for event in events]
    topics = [own.union(more) for own, more in zip(topics, by_tag, strict=True)]
    concerned = frozenset().union(*topics)
    subscribers: dict[Topic, list[Stream]] = {}
    for stream in streams:
        for topic in concerned & stream.topics:
            subscribers.setdefault(topic, []).append(stream)

    proposals: Proposals = {}
    count = 0
    for event, its_topics, reasons in zip(events, topics, by_tag, strict=True):
        for stream in {each for topic in its_topics for each in subscribers.get(topic, ())}:
            if stream.position < event.position:
                shared = its_topics & stream.topics
                if reasons and (home := (HOME, stream.member_id)) in shared:
                    shared = shared.union(reasons.get(home, ()))
                proposals.setdefault(stream, []).append((event, shared))
                count += 1
        if count >= MOST_PROPOSALS:
            break
    return proposals, event.position


def _followers(events: Sequence[EventRecord], streams: Sequence[Stream]) -> dict[int, list[int]]:
    senders = {id_ for event in events for id_ in _senders(event)}
    if not senders:
        return {}
    members = int_array({stream.member_id for stream in streams})
    rows = queries.FOLLOWERS.rows(senders=int_array(senders), members=members)
    return {row.sender_id: row.follower_ids for row in rows}


def _tag_followers(
    events: Sequence[EventRecord], streams: Sequence[Stream]
) -> dict[str, list[int]]:
    tags = {tag for event in events for tag in _tags(event)}
    if not tags:
        return {}
    members = int_array({stream.member_id for stream in streams})
    rows = queries.TAG_FOLLOWERS.rows(members=members, tags=" ".join(tags))
    return {row.tag: row.follower_ids for row in rows}


def _tags(event: EventRecord) -> list[str]:
    is_restored = event.kind == Event.Kind.DELETE and event.is_shown
    return event.tags if _is_about_post(event) and not is_restored else []


def _by_tag(
    event: EventRecord, followers: Mapping[int, list[int]], tag_followers: Mapping[str, list[int]]
) -> dict[Topic, list[Topic]]:
    """The home timelines that only followed tags bring the tweet to, each with those tags."""
    reasons: dict[Topic, list[Topic]] = {}
    for tag in _tags(event):
        for member_id in tag_followers.get(tag, ()):
            reasons.setdefault((HOME, member_id), []).append((BY_TAG, tag))
    if reasons:
        for member_id in (event.member_id, *followers.get(event.member_id, ())):
            reasons.pop((HOME, member_id), None)
    return reasons


def _lists(events: Sequence[EventRecord], streams: Sequence[Stream]) -> dict[int, list[Topic]]:
    """The lists that each sender is on, of those members who are streaming one."""
    owners = {
        stream.member_id
        for stream in streams
        if stream.subscriptions and any(name == LIST for name, _key in stream.topics)
    }
    lists: dict[int, list[Topic]] = {}
    if owners and (senders := {id_ for event in events for id_ in _senders(event)}):
        for row in queries.LISTED.rows(owners=int_array(owners), senders=int_array(senders)):
            lists.setdefault(row.sender_id, []).append(list_topic(row.owner_id, row.list_id))
    return lists


def _senders(event: EventRecord) -> list[int]:
    """The members whose followers have the event's tweet on their home timelines."""
    is_about_tweet = event.tweet_id is None and _is_about_post(event)
    return [event.member_id, *event.retweeter_ids] if is_about_tweet else []


def _is_about_post(event: EventRecord) -> bool:
    return event.kind in (Event.Kind.POST, Event.Kind.EDIT, Event.Kind.DELETE)


def _topics(
    event: EventRecord, followers: Mapping[int, list[int]], lists: Mapping[int, list[Topic]]
) -> Iterator[Topic]:
    if event.kind in DIRECT_KINDS:
        for member_id in (event.member_id, *event.participant_ids):
            yield from ((name, member_id) for name in _DIRECT_TOPICS)
        return
    if event.kind == Event.Kind.ANNOUNCEMENT:
        yield ANNOUNCEMENTS
        return
    if not _is_about_post(event):
        yield NOTIFICATIONS, event.member_id
        return
    is_deletion = event.kind == Event.Kind.DELETE
    if is_deletion and event.is_shown:
        return  # It has been restored since.
    if event.tweet_id or event.kind != Event.Kind.POST:
        yield THREAD, event.tweet_id or event.subject_id
    if event.kind != Event.Kind.POST:
        for member_id in (event.member_id, *(event.mention_ids or ()), *event.answered_ids):
            yield HOME, member_id
    for sender_id in _senders(event):
        yield HOME, sender_id
        yield from ((HOME, member_id) for member_id in followers.get(sender_id, ()))
        yield from lists.get(sender_id, ())
    if event.tweet_id is None and not event.is_retweet:
        yield PUBLIC
        if event.has_media or is_deletion:
            yield PUBLIC_MEDIA
        yield from ((TAG, tag) for tag in event.tags)
