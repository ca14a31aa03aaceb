"""Streams on real sockets."""

import json
from queue import SimpleQueue

import pytest
from django.conf import settings
from django.db import connection
from mastodon import CallbackStreamListener, Mastodon
from oauth2_provider.models import AccessToken
from websockets.exceptions import ConnectionClosed, InvalidStatus

from apps.accounts.models import User
from apps.accounts.services.tokens import revoke_all_tokens
from apps.follows import services as follows
from apps.ops.doctor import streams as doctor
from apps.ops.doctor.findings import Level
from apps.streams import hub, limits, selectors
from apps.transfer.services.account_deletion import request_deletion
from apps.tweets import services as tweets
from apps.tweets.models import Tweet
from apps.tweets.services.editing import Changes
from apps.web.front import limits as front_limits
from launcher.ports import LOOPBACK
from launcher.processes import wait_until
from tests.factories import PASSWORD, TweetFactory, member
from tests.front import wire
from tests.front.wire import HANDSHAKE
from tests.moderation.helpers import sanctioned
from tests.servers.web import other_site
from tests.streams.clients import EventSource, bearer, command, receive, token_of, websocket


def cookie(client, viewer):
    client.force_login(User.objects.get(id=viewer.id))
    return {"Cookie": f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}"}


def flood(author, count):
    """Tweets that are too much for a socket's buffers."""
    long = {"author_id": author.id, "text": "a" * 10_000, "html": "a" * 10_000}
    Tweet.objects.bulk_create(Tweet(**long) for _ in range(count))
    return list(Tweet.objects.order_by("id").values_list("id", flat=True))


def test_a_client_resumes_on_another_server_when_its_own_stops(serve, ana, client, monkeypatch):
    monkeypatch.setattr(selectors, "EVENTS_A_STEP", 2)
    first, second, token = serve(), serve(), token_of(ana)
    with (
        EventSource(first.port, headers=bearer(token)) as stream,
        websocket(first.port, f"access_token={token}") as socket,
        EventSource(second.port, headers=cookie(client, ana)) as page,
    ):
        assert stream.response.headers["Content-Type"] == "text/event-stream"
        tweet = TweetFactory(actor=ana)
        seen, on_page = stream.next(), page.next()
        assert (seen.data["id"], seen.position) == (tweet, on_page.position)
        first.stop()  # It would log an error if it had to wait for them.
        assert list(stream.events) == []
        with pytest.raises(ConnectionClosed, match="1012"):
            receive(socket)
        missed = [TweetFactory(actor=ana) for _ in range(5)]
        assert [page.next().data["id"] for _ in missed] == missed
        resuming = bearer(token) | {"Last-Event-ID": str(seen.position)}
        with EventSource(second.port, headers=resuming) as again:
            missed.append(TweetFactory(actor=ana))
            assert [again.next().data["id"] for _ in missed] == missed


def test_mastodon_py_reads_its_streams(port, ana, ben):
    follows.follow(actor=ben, user_id=ana.id)
    app = Mastodon(access_token=token_of(ben), api_base_url=f"http://{LOOPBACK}:{port}")
    assert app.instance_v1().urls.streaming_api == f"ws://{LOOPBACK}:{port}"
    assert app.instance_v2().configuration.urls.streaming == f"ws://{LOOPBACK}:{port}"
    assert app.stream_healthy()
    heard, tagged = SimpleQueue(), SimpleQueue()
    names = ("update", "status_update", "notification", "delete")
    handlers = {
        f"{name}_handler": lambda data, name=name: heard.put((name, data)) for name in names
    }
    handles = [
        app.stream_user(CallbackStreamListener(**handlers), run_async=True),
        app.stream_hashtag("CAFE", CallbackStreamListener(tagged.put), run_async=True),
    ]
    assert wait_until(lambda: all(handle.connection for handle in handles), 60)
    tweet = TweetFactory(actor=ana, text="@ben #café")
    first = dict(heard.get(timeout=60) for _ in range(2))
    assert first["update"] == first["notification"].status == app.status(tweet)
    assert tagged.get(timeout=60).id == str(tweet)
    tweets.edit_tweet(actor=ana, tweet_id=tweet, changes=Changes(text="Edited"))
    assert heard.get(timeout=60) == ("status_update", app.status(tweet))
    tweets.delete_tweet(actor=ana, tweet_id=tweet)
    name, id_ = heard.get(timeout=60)
    assert (name, str(id_)) == ("delete", str(tweet))
    revoke_all_tokens(user_id=ben.id)
    assert wait_until(lambda: not any(handle.is_alive() for handle in handles), 60)
    app.session.close()


def test_a_websocket_subscribes_and_unsubscribes(port, ana, ben, monkeypatch):
    monkeypatch.setattr(front_limits, "HEADER_SECONDS", 1)
    token = token_of(ben)
    with websocket(port, subprotocols=[token]) as socket:
        assert socket.subprotocol == token
        for name in ("public:local", "user:notification", "direct", "public:media"):
            command(socket, "subscribe", name)
        command(socket, "subscribe", "hashtag", tag="Birds")
        tweet = TweetFactory(actor=ana, text="#birds @ben")
        got = {(*each["stream"], each["event"]): each for each in map(receive, [socket] * 3)}
        assert json.loads(got["public:local", "update"]["payload"])["id"] == str(tweet)
        assert json.loads(got["hashtag", "Birds", "update"]["payload"])["tags"]
        assert json.loads(got["user:notification", "notification"]["payload"])["type"] == "mention"

        # An ordinary connection misses its deadline for headers, which the upgraded one has left.
        with wire.connect(port) as idle:
            assert wire.until_closed(idle) == b""
        for name in ("public:local", "public:media"):
            command(socket, "unsubscribe", name)
        TweetFactory(actor=ana)
        tweets.delete_tweet(actor=ana, tweet_id=tweet)
        deletion = receive(socket)
        assert (deletion["stream"], deletion["payload"]) == (["hashtag", "Birds"], str(tweet))
        socket.send('{"type": "subscribe", "stream": "nothing"}')
        assert receive(socket)["status"] == 400

    later = TweetFactory(actor=ben)
    query = f"stream=user&last_event_id={deletion['id']}"
    with websocket(port, query, additional_headers=bearer(token)) as socket:
        assert json.loads(receive(socket)["payload"])["id"] == str(later)


def test_a_websocket_is_refused_with_the_reason(port, ana, client):
    token = token_of(ana)
    AccessToken.objects.update(scope="read:statuses")
    for options, status in [
        ({}, 401),
        ({"query": "access_token=unknown"}, 401),
        ({"additional_headers": cookie(client, ana)}, 401),
        ({"additional_headers": cookie(client, ana), "path": "/api/stream/"}, 404),
        ({"query": f"access_token={token}&stream=user:notification"}, 403),
    ]:
        with pytest.raises(InvalidStatus) as refusal:
            websocket(port, **options)
        assert refusal.value.response.status_code == status
        assert json.loads(refusal.value.response.body)["error"]


def signing_out(viewer, client):
    client.logout()
    revoke_all_tokens(user_id=viewer.id)


def a_new_password(viewer, client):
    User.objects.filter(id=viewer.id).update(password="another")
    AccessToken.objects.filter(user_id=viewer.id).update(expires="2020-01-01T00:00Z")


def suspension(viewer, client):
    sanctioned(member("mod", is_staff=True, is_superuser=True), viewer, "suspension")


def deletion(viewer, client):
    request_deletion(actor=viewer, password=PASSWORD)


@pytest.mark.parametrize(
    ("end", "is_idle"),
    [(signing_out, True), (a_new_password, False), (suspension, False), (deletion, True)],
)
def test_a_stream_ends_with_its_access(port, ana, ben, client, monkeypatch, end, is_idle):
    """An idle one is found by the periodic check. Without that, the next event ends it."""
    if not is_idle:
        monkeypatch.setattr(hub, "CHECK_SECONDS", 3600)
    follows.follow(actor=ben, user_id=ana.id)
    with (
        EventSource(port, headers=bearer(token_of(ana))) as bystander,
        EventSource(port, headers=cookie(client, ben)) as page,
        websocket(port, f"stream=public&access_token={token_of(ben)}") as socket,
    ):
        end(ben, client)
        if not is_idle:
            TweetFactory(actor=ana)
        assert [event.name for event in page.events] == ["close"]
        with pytest.raises(ConnectionClosed, match="1000"):
            receive(socket)
        TweetFactory(actor=ana)
        assert bystander.next().name == "tweet"


@pytest.mark.parametrize("upgrade", [{}, HANDSHAKE], ids=["events", "websocket"])
def test_a_slow_reader_is_dropped_and_then_misses_nothing(port, ana, monkeypatch, upgrade):
    token = bearer(token_of(ana))
    head = wire.head("GET", "/api/v1/streaming/user", token | upgrade)
    with monkeypatch.context() as patch, wire.connect(port, head) as slow:
        patch.setattr(limits, "SEND_SECONDS", 0.1)
        patch.setattr(limits, "HEARTBEAT_SECONDS", 0.1)
        patch.setattr(selectors, "EVENTS_A_STEP", 20)
        assert slow.recv(12)[9:] in (b"200", b"101")
        posted = flood(ana, 60)
        assert wait_until(lambda: not front_limits.CONNECTIONS.used, 60)
    with EventSource(port, "/api/stream/?last_event_id=0", token) as again:
        assert [again.next().data["id"] for _ in posted] == posted


def test_a_reader_that_has_stalled_does_not_hold_up_a_shutdown(serve, ana):
    server, token = serve(), bearer(token_of(ana))
    heads = [wire.head("GET", "/api/v1/streaming/user", token | each) for each in ({}, HANDSHAKE)]
    with wire.connect(server.port, heads[0]) as one, wire.connect(server.port, heads[1]) as other:
        assert one.recv(1) == other.recv(1) == b"H"
        flood(ana, 60)
        assert wait_until(lambda: front_limits.MEMORY.used > 500_000, 60)
        server.stop()


@pytest.mark.may_log("Service Unavailable")
def test_streams_are_limited_and_never_evicted(serve, ana, ben, cai, monkeypatch, settings):
    settings.ROOST_RATE_LIMIT_SCALE = 1
    monkeypatch.setattr(limits, "STREAMS_A_MEMBER", 1)
    monkeypatch.setattr(front_limits, "MAX_STREAMS", 2)
    monkeypatch.setattr(front_limits.CONNECTIONS, "total", 2)
    port, tokens = serve().port, [bearer(token_of(each)) for each in (ana, ben, cai)]
    with EventSource(port, headers=tokens[0]) as stream:
        refusal = wire.send(port, "GET", "/api/stream/", headers=tokens[0])
        assert (refusal.status, b"1 stream open" in refusal.body) == (429, True)
        with EventSource(port, headers=tokens[1]), wire.connect(port) as idle:
            assert wire.send(port, "GET", "/api/stream/", headers=tokens[2]).status == 503
            assert wire.until_closed(idle) == b""
        tweet = TweetFactory(actor=ana)
        assert stream.next().data["id"] == tweet

    def is_admitted():
        with EventSource(port, headers=tokens[0]) as again:
            return again.response.status == 200

    assert wait_until(is_admitted, 60)


def test_a_websockets_client_cannot_send_without_end(port, ana):
    query = f"access_token={token_of(ana)}"
    with websocket(port, query) as socket:
        socket.send("a" * 5000)
        with pytest.raises(ConnectionClosed, match="1009"):
            receive(socket)

    def chatter(socket):
        for _ in range(100):
            socket.send("a" * 4000)
            receive(socket)

    with websocket(port, query) as socket, pytest.raises(ConnectionClosed):
        chatter(socket)


def test_a_stream_has_a_heartbeat_and_outlives_its_database_connection(port, ana, monkeypatch):
    monkeypatch.setattr(limits, "HEARTBEAT_SECONDS", 0.02)
    monkeypatch.setattr(hub, "RETRY_SECONDS", 0.01)
    with EventSource(port, "/api/stream/?heartbeat=1", bearer(token_of(ana))) as stream:
        assert [stream.next().name for _ in range(3)] == ["ping"] * 3
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        tweet = TweetFactory(actor=ana)
        assert next(each for each in stream.events if each.name != "ping").data["id"] == tweet


def test_the_doctor_tells_whether_a_websocket_gets_through(port, settings):
    settings.ROOST_URL = settings.ROOST_LINK_URL = f"http://{LOOPBACK}:{port}"
    assert [each.level for each in doctor.check()] == [Level.OK]
    with other_site() as proxy:
        proxy.serve(doctor.PATH, "OK")
        settings.ROOST_LINK_URL = proxy.url
        [finding] = doctor.check()
    assert (finding.level, "Upgrade" in finding.remedy) == (Level.PROBLEM, True)
