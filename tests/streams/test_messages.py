"""Direct messages on streams."""

import msgspec
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.accounts.viewers import digest
from apps.api.streaming import QUIET
from apps.follows import services as follows
from apps.mastodon.streaming import SERVER_SENT_EVENTS
from apps.messaging import selectors as messaging_selectors
from apps.messaging import services as messaging
from apps.streams import selectors, services
from apps.streams.stream import CONVERSATIONS, MESSAGES, Credential, Stream
from tests.factories import TweetFactory, member
from tests.mastodon.client import App
from tests.messaging.helpers import say
from tests.moderation.helpers import signed_in
from tests.streams.clients import Poller

SCOPES = "read read:messages"


def listening(reader, path="/api/stream/", scopes=SCOPES):
    return Poller(reader, path, token=App(reader, scopes).token)


def start(actor, *others, name=""):
    """They all follow the actor, so it is no request."""
    for each in others:
        follows.follow(actor=each, user_id=actor.id)
    names = [each.username for each in others]
    return messaging.start_conversation(actor=actor, usernames=names, name=name)


def test_a_messages_life_reaches_its_participants_who_have_the_scope(ana, ben, cai):
    pair = start(ana, ben)
    follows.follow(actor=cai, user_id=ana.id)
    hers, his, page = listening(ana), listening(ben), Poller(ben)
    page.client = signed_in(ben)
    others = [listening(cai), listening(ben, scopes="read write follow push")]
    others += [listening(cai, "/api/v1/streaming/public"), listening(cai, "/api/v1/streaming/user")]
    message = say(ana, pair)
    [event] = [each for each in his() if each.name != "conversation"]
    card = messaging_selectors.get_message(viewer=ben, message_id=message)
    assert (event.name, event.data.keys()) == ("message", msgspec.to_builtins(card).keys())
    assert (event.data["text"], event.data["own"]) == ("Hello", False)
    assert ("message", message) in page.ids()
    assert hers.ids() == [("message", message)]

    messaging.edit_message(actor=ana, message_id=message, text="Edited")
    assert [(each.name, each.data["text"]) for each in his()] == [("message_edit", "Edited")]
    messaging.mark_read(actor=ben, conversation_id=pair)
    messaging.update_conversation(actor=ben, conversation_id=pair, muted=True)
    messaging.delete_message(actor=ana, message_id=message)
    assert [each[:2] for each in his()] == [
        ("conversation_read", {"id": pair, "read_id": message, "unread_count": 0}),
        ("conversation", {"id": pair}),
        ("message_delete", {"id": message, "conversation_id": pair}),
    ]
    # She resumes after the deletion, and learns nothing of his reading or muting.
    assert hers.ids() == [("message_delete", message)]
    assert [each() for each in others] == [[], [], [], []]


@pytest.mark.parametrize("since", ["left", "blocked", "was added"])
def test_the_moment_of_sending_decides_who_gets_a_groups_message(ana, ben, cai, since):
    dan = member("dan")
    follows.follow(actor=dan, user_id=ana.id)
    group = start(ana, ben, cai, *[dan] * (since != "was added"))
    his, bens = listening(dan), listening(ben)
    kept, deleted = say(cai, group), say(cai, group)
    messaging.edit_message(actor=cai, message_id=kept, text="Edited")
    messaging.delete_message(actor=cai, message_id=deleted)
    if since == "left":
        messaging.leave(actor=dan, conversation_id=group)
    elif since == "blocked":
        follows.block(actor=cai, user_id=dan.id)
    else:
        messaging.add_people(actor=ana, conversation_id=group, usernames=["dan"])
    expected = {"left": [("conversation", None)], "was added": [("message", "added")]}
    assert [(each.name, each.data.get("kind")) for each in his()] == expected.get(since, [])
    assert bens.ids()[:3] == [
        ("message", kept),
        ("message_edit", kept),
        ("message_delete", deleted),
    ]


def test_a_shared_tweet_comes_only_to_those_who_accepted_and_may_see_it(ana, ben, cai):
    dan, author = member("dan"), member("author")
    tweet, group = TweetFactory(actor=author), start(ana, ben, cai)
    messaging.add_people(actor=ana, conversation_id=group, usernames=["dan"])
    follows.block(actor=author, user_id=cai.id)
    streams = [listening(each) for each in (ben, cai, dan)]
    say(ana, group, tweet_id=tweet)
    cards = [event.data for stream in streams for event in stream()]
    assert [(bool(each["tweet"]), each["tweet_hidden"], each["withheld"]) for each in cards] == [
        (True, False, False),
        (False, True, False),
        (False, False, True),
    ]


@pytest.mark.parametrize(("format_", "statements"), [(QUIET, 4), (SERVER_SENT_EVENTS, 10)])
def test_statements_do_not_grow_with_a_group(ana, format_, statements):
    readers = [member(f"reader{number}") for number in range(6)]
    group, tweet = start(ana, *readers), TweetFactory(actor=ana)
    streams = [
        Stream(
            member_id=each.id,
            origin="http://testserver",
            credential=Credential(digest(App(each, SCOPES).token)),
            format=format_,
            topics=frozenset({(MESSAGES, each.id), (CONVERSATIONS, each.id)}),
            position=services.latest_position(),
        )
        for each in readers
    ]
    say(ana, group, tweet_id=tweet)
    latest, counts = services.latest_position(), []
    for some in (streams[:1], streams):
        with CaptureQueriesContext(connection) as run:
            assert len(selectors.next_step(some, latest=latest).frames) == len(some)
        counts.append(len(run))
    assert counts == [statements, statements]


def test_mastodons_streams_have_conversations_and_notifications(ana, ben, cai):
    pair = start(ana, ben)
    paths = [f"/api/v1/streaming/{name}" for name in ("direct", "user", "user/notification")]
    streams = [listening(ben, path) for path in paths]
    unasked = [listening(ben, path, scopes="read write follow push") for path in paths]
    unasked += [listening(cai, path) for path in paths]

    def names():
        return [[event.name for event in stream()] for stream in streams]

    message = say(ana, pair)
    [conversation], [notification], [same] = (stream() for stream in streams)
    app = App(ben, SCOPES)
    assert conversation[:2] == ("conversation", app.get("v1/conversations")[0])
    assert notification[:2] == ("notification", app.get(f"v1/notifications/{message}"))
    assert same == notification
    assert [each["username"] for each in notification.data["status"]["mentions"]] == ["ben"]

    messaging.edit_message(actor=ana, message_id=message, text="Edited")
    assert names() == [["conversation", "status.update"], ["status.update"], []]
    messaging.mark_read(actor=ben, conversation_id=pair)
    assert [event.data["unread"] for event in streams[0]()] == [False]
    messaging.delete_message(actor=ana, message_id=message)
    assert names() == [["conversation", "delete"], ["delete"], []]

    say(ben, pair, "His own")
    messaging.update_conversation(actor=ben, conversation_id=pair, muted=True)
    say(ana, pair, "Muted")
    messaging.send_message(actor=member("dan"), usernames=["ben"], text="A request")
    assert names() == [["conversation"] * 3, [], []]
    assert [stream() for stream in unasked] == [[]] * 6
