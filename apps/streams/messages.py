"""Turns proposed events into messages, by running the usual loaders for all viewers at once."""

from collections import defaultdict
from typing import Any, Final

from apps.accounts.card_urls import CardUrls
from apps.accounts.viewers import Viewer
from apps.comments import loader as comment_loader
from apps.core.db.per_viewer import PerViewer
from apps.core.text.markup import linked_tags
from apps.messaging.cards import MessageCard
from apps.messaging.loader import message_cards, shared_ids
from apps.muting.models import Context
from apps.muting.rules import preload, rules_of
from apps.notifications.cards import NotificationCard
from apps.notifications.selectors import is_muted, notification_cards
from apps.streams import queries
from apps.streams.audience import Proposals
from apps.streams.models import ABOUT_A_MESSAGE, DIRECT_KINDS, Event
from apps.streams.queries import EventRecord
from apps.streams.stream import (
    BY_TAG,
    HOME,
    PUBLIC,
    TAG,
    THREAD,
    Batch,
    Message,
    Reading,
    Stream,
    Topic,
)
from apps.tweets import loader as tweet_loader
from apps.tweets.cards import TweetCard
from apps.tweets.muting import keeps, mark

_WITHOUT_CARD: Final = (Event.Kind.READ, Event.Kind.CONVERSATION, Event.Kind.ANNOUNCEMENT)


def load(proposals: Proposals, access: queries.AccessRecord) -> list[Batch]:
    rows, members_only = _Rows(proposals), access.members_only
    versions = {member_id: version for member_id, version in access.muting}  # noqa: C416
    preload(versions)
    batches = []
    for stream, proposed in proposals.items():
        urls = CardUrls(origin=stream.origin, viewer_id=stream.member_id, members_only=members_only)
        viewer = Viewer(
            id=stream.member_id, urls=urls, muting_version=versions.get(stream.member_id, 0)
        )
        cards = _Cards(viewer, rows)
        messages = [found for each in proposed if (found := cards.message(*each))]
        if viewer.muting_version:
            messages = [kept for each in messages if (kept := _unmuted(viewer, each))]
        if messages:
            batches.append(Batch(stream, viewer, messages))
    return batches


def _unmuted(viewer: Viewer, message: Message) -> Message | None:
    """The message for those of its topics in which the viewer has not muted it."""
    event, topics, card = message
    if card is None or isinstance(card, MessageCard | Reading):
        return message
    if isinstance(card, NotificationCard):
        return None if is_muted(card) else message
    is_new_tweet = event.kind == Event.Kind.POST and isinstance(card, TweetCard)
    if is_new_tweet and event.member_id in rules_of(viewer).off_home_ids:
        topics = frozenset(each for each in topics if each[0] not in (HOME, BY_TAG))
    kept = sorted((each for each in topics if keeps(viewer, card, _context(each))), key=str)
    if not kept and event.kind == Event.Kind.EDIT:
        # The post may be on a screen whose thread is open, which must then fold it.
        kept = [each for each in topics if each[0] == THREAD and isinstance(card, TweetCard)]
    if not kept:
        return None
    mark(viewer, card, _context(kept[0]))
    return Message(event, frozenset(kept), card)


def _context(topic: Topic) -> Context:
    if topic[0] == THREAD:
        return Context.THREAD
    return Context.PUBLIC if topic[0] in (PUBLIC[0], TAG) else Context.HOME


def _is_watched(topics: frozenset[Topic]) -> bool:
    """A mute keeps a post off timelines, but not out of a thread that the viewer has opened."""
    return any(name == THREAD for name, _key in topics)


class _Rows:
    """What each loader gives each member."""

    def __init__(self, proposals: Proposals) -> None:
        self._ids: dict[PerViewer[Any], dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        for stream, proposed in proposals.items():
            for event, topics in proposed:
                self._ask_for(stream, event, topics)
        self.notifications = self._load(queries.NOTIFICATIONS)
        for member_id, rows in self.notifications.items():
            for row in rows:
                if row.tweet_id:
                    self._ids[queries.TWEETS][member_id].add(row.tweet_id)
                elif row.comment_id:
                    self._ids[queries.COMMENTS][member_id].add(row.comment_id)
        self.direct_messages = self._load(queries.MESSAGES)
        for member_id, rows in self.direct_messages.items():
            self._ids[queries.TWEETS][member_id].update(shared_ids(rows))
        self.conversations = self._load(queries.CONVERSATIONS)
        self.changes = self._load(queries.CHANGES)
        self.tweets = self._load(queries.TWEETS)
        self.unmuted_tweets = self._load(queries.UNMUTED_TWEETS)
        self.comments = self._load(queries.COMMENTS)

    def _ask_for(self, stream: Stream, event: EventRecord, topics: frozenset[Topic]) -> None:
        ids, member_id = self._ids, stream.member_id
        if event.kind == Event.Kind.NOTIFICATION:
            ids[queries.NOTIFICATIONS][member_id].add(event.subject_id)
        elif event.kind in ABOUT_A_MESSAGE:
            ids[queries.MESSAGES][member_id].add(event.subject_id)
        elif event.kind == Event.Kind.CONVERSATION_READ:
            ids[queries.CONVERSATIONS][member_id].add(event.subject_id)
        elif event.kind == Event.Kind.DELETE:
            ids[queries.CHANGES][member_id].add(event.position)
        elif event.tweet_id:
            ids[queries.COMMENTS][member_id].add(event.subject_id)
            if not _is_watched(topics):
                ids[queries.CHANGES][member_id].add(event.position)
        elif event.kind not in _WITHOUT_CARD:
            loader = queries.TWEETS if _is_watched(topics) else queries.UNMUTED_TWEETS
            ids[loader][member_id].add(event.subject_id)

    def _load(self, loader: PerViewer[Any]) -> dict[int, list[Any]]:
        return loader.rows(self._ids[loader])


class _Cards:
    """One viewer's cards, by id."""

    def __init__(self, viewer: Viewer, rows: _Rows) -> None:
        id_ = viewer.id
        self.tweets = tweet_loader.cards_by_id(viewer, rows.tweets[id_])
        self.unmuted_tweets = tweet_loader.cards_by_id(viewer, rows.unmuted_tweets[id_])
        self.comments = {row.id: comment_loader.card(viewer, row) for row in rows.comments[id_]}
        cards = notification_cards(viewer, rows.notifications[id_], self.tweets, self.comments)
        self.notifications = {card.id: card for card in cards}
        self.is_muted = {row.position: row.is_muted for row in rows.changes[id_]}
        direct = message_cards(viewer, rows.direct_messages[id_], self.tweets)
        self.direct_messages = {card.id: card for card in direct}
        self.readings = {
            row.id: Reading(row.id, row.read_id, row.unread_count)
            for row in rows.conversations[id_]
        }

    def message(self, event: EventRecord, topics: frozenset[Topic]) -> Message | None:
        if event.kind in _WITHOUT_CARD:
            return Message(event, topics, None)
        if event.kind in DIRECT_KINDS:
            return self._direct(event, topics)
        if event.kind == Event.Kind.NOTIFICATION:
            notification = self.notifications.get(event.subject_id)
            return Message(event, topics, notification) if notification else None
        is_watched = _is_watched(topics)
        is_muted = self.is_muted.get(event.position)  # None if the post was never theirs to see.
        if event.kind == Event.Kind.DELETE:
            is_told = is_muted is False or (is_muted and is_watched)
            return Message(event, topics, None) if is_told else None
        if event.tweet_id:
            comment = self.comments.get(event.subject_id)
            is_shown = comment and not comment.deleted and (is_watched or is_muted is False)
            return Message(event, topics, comment) if is_shown else None
        tweet = (self.tweets if is_watched else self.unmuted_tweets).get(event.subject_id)
        if tweet and (tags := {tag for name, tag in topics if name == BY_TAG}):
            tweet.followed_tags = linked_tags(tweet.html, among=tags)
        return Message(event, topics, tweet) if tweet else None

    def _direct(self, event: EventRecord, topics: frozenset[Topic]) -> Message | None:
        if event.kind == Event.Kind.CONVERSATION_READ:
            reading = self.readings.get(event.subject_id)
            return Message(event, topics, reading) if reading else None
        card = self.direct_messages.get(event.subject_id)
        if card is None or card.deleted != (event.kind == Event.Kind.MESSAGE_DELETE):
            return None
        return Message(event, topics, None if card.deleted else card)
