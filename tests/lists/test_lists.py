"""Lists, through both APIs and the pages. `tests/timelines` checks that they page exactly."""

import pytest

from apps.follows import services as follows
from apps.lists import services
from apps.timelines.followed_tags import follow_tags
from apps.timelines.highlights import highlights
from apps.tweets import services as tweets
from tests.api.client import Api
from tests.factories import TweetFactory, fresh
from tests.mastodon.client import App
from tests.moderation.helpers import signed_in
from tests.streams.clients import Poller, command, receive, token_of, websocket
from tests.streams.conftest import port, serve  # noqa: F401


@pytest.fixture
def birds(ana, ben):
    """Ana's private list, with Ben on it. She does not follow him."""
    list_id = services.create_list(actor=ana, name="Birds")
    services.add_members(actor=ana, list_id=list_id, user_ids=[ben.id])
    return list_id


def listed(api, path, field="id"):
    return [each[field] for each in api.get(path)["results"]]


def test_a_list_takes_strangers_and_oneself_and_obeys_mutes_and_protection(ana, ben, birds):
    api, path = Api(ana), f"lists/{birds}/tweets/"
    his, hers = TweetFactory(actor=ben), TweetFactory(actor=ana)
    assert listed(api, path) == [his]
    for _ in range(2):
        api.put(f"lists/{birds}/members/ANA/")
    assert (listed(api, path), listed(api, "timelines/home/")) == ([hers, his], [hers])
    follows.mute(actor=ana, user_id=ben.id)
    assert listed(api, path) == [hers]
    follows.unmute(actor=ana, user_id=ben.id)
    follows.set_protected(actor=ben, protected=True)
    assert listed(api, path) == [hers]
    assert listed(api, f"lists/{birds}/members/", "username") == ["ana", "ben"]


def test_others_open_only_a_public_list_and_see_it_with_their_own_eyes(ana, ben, cai, birds):
    tweet = TweetFactory(actor=ben)
    hers, other, visitor = Api(ana), Api(cai), Api()
    for end in ("", "tweets/", "members/"):
        assert other.get(f"lists/{birds}/{end}", 404) == other.get(f"lists/999999/{end}", 404)
    other.delete(f"lists/{birds}/", 404)
    assert listed(other, "users/ana/lists/") == []

    assert hers.patch(f"lists/{birds}/", {"public": True})["name"] == "Birds"
    assert listed(visitor, "users/ana/lists/") == [birds]
    assert listed(visitor, f"lists/{birds}/tweets/") == [tweet]
    other.delete(f"lists/{birds}/", 403)
    follows.follow(actor=ana, user_id=ben.id)
    follows.set_protected(actor=ben, protected=True)
    assert [listed(api, f"lists/{birds}/tweets/") for api in (hers, other)] == [[tweet], []]
    App(ana).put(f"v1/lists/{birds}", {"title": "Gulls"}, 200)
    assert hers.get(f"lists/{birds}/")["public"]


@pytest.mark.parametrize("by_owner", [True, False])
def test_a_block_takes_one_off_for_good(ana, ben, birds, by_owner):
    api, (blocker, blocked) = Api(ana), (ana, ben) if by_owner else (ben, ana)
    follows.block(actor=blocker, user_id=blocked.id)
    for method in (api.put, api.delete):
        method(f"lists/{birds}/members/ben/", status=404)
    follows.unblock(actor=blocker, user_id=blocked.id)
    assert listed(api, f"lists/{birds}/members/") == []


def test_refusals_name_their_cause(ana, ben, cai, birds, monkeypatch):
    api, app = Api(ana), App(ana)
    for name, cause in [(" ", "a name"), ("BIRDS", "already"), ("x" * 257, "256"), ("\0", "")]:
        assert cause in str(api.post("lists/", {"name": name}, 400)["name"])
    assert "title" in app.post("v1/lists", {}, 422)["error"]
    accounts = f"v1/lists/{birds}/accounts"
    app.post(accounts, {"account_ids": [cai.id, 2**40]}, 404)
    monkeypatch.setattr(services, "MAX_MEMBERS", 2)
    monkeypatch.setattr(services, "MAX_LISTS", 1)
    assert "2 people" in app.post(accounts, {"account_ids": [cai.id, ana.id]}, 422)["error"]
    assert app.ids(f"{accounts}?limit=0") == [str(ben.id)]
    monkeypatch.setattr(services, "MAX_OFF_HOME", 0)
    assert "in all" in app.put(f"v1/lists/{birds}", {"exclusive": True}, 422)["error"]
    assert "1 list at most" in str(api.post("lists/", {"name": "More"}, 400))


def test_an_old_page_undoes_nothing(ana, cai, birds):
    client, api = signed_in(ana), Api(ana)
    api.put(f"lists/{birds}/members/cai/")
    client.post(f"/people/{cai.id}/lists", {"name": "Crows"})
    assert len(App(ana).get(f"v1/accounts/{cai.id}/lists")) == 2
    client.post(f"/people/{cai.id}/lists", {"was_on": birds})
    assert [each["title"] for each in App(ana).get(f"v1/accounts/{cai.id}/lists")] == ["Crows"]

    api.patch(f"lists/{birds}/", {"name": "Gulls"})
    form = {"name": "Birds", "initial-name": "Birds", "public": "on", "initial-public": "False"}
    client.post(f"/lists/{birds}/edit", form)
    assert [api.get(f"lists/{birds}/")[key] for key in ("name", "public")] == ["Gulls", True]
    refused = client.post(f"/lists/{birds}/add", {"username": "@nobody"})
    assert (refused.status_code, 'value="@nobody"' in refused.text) == (400, True)


def test_the_stream_follows_the_list(ana, ben, cai, birds):
    stream = Poller(ana, "/api/v1/streaming/list", list=birds)
    tweet, _other = TweetFactory(actor=ben), TweetFactory(actor=cai)
    assert stream.ids() == [("update", str(tweet))]
    tweets.delete_tweet(actor=ben, tweet_id=tweet)
    assert [event[:2] for event in stream()] == [("delete", tweet)]
    services.remove_members(actor=ana, list_id=birds, user_ids=[ben.id])
    TweetFactory(actor=ben)
    assert stream() == []


def test_an_exclusive_list_keeps_its_people_off_home_and_nowhere_else(ana, ben, cai, birds):
    api, app, path = Api(ana), App(ana), f"v1/lists/{birds}"
    follow_tags(actor=ana, tags=["herons"])
    for each in (ben, cai):
        follows.follow(actor=ana, user_id=each.id)
    app.post(f"{path}/accounts", {"account_ids": [ana.id]}, 200)
    assert app.put(path, {"exclusive": True}, 200)["exclusive"]
    assert app.put(path, {"title": "Gulls"}, 200)["exclusive"]
    home, stream = Poller(ana), Poller(ana, "/api/v1/streaming/list", list=birds)
    his, hers, other = (TweetFactory(actor=each, text="#herons") for each in (ben, ana, cai))

    def on_home():
        best = highlights(viewer=fresh(ana), after_id=0, up_to_id=other, limit=9)
        found = api.all("timelines/home/?limit=1")
        assert {card.id for card in best} == set(found) - {hers}
        return found

    assert on_home() == [other, hers]
    assert home.ids() == [("tweet", hers), ("tweet", other)]
    assert stream.ids() == [("update", str(his)), ("update", str(hers))]
    assert listed(api, f"lists/{birds}/tweets/") == [hers, his]
    assert api.patch(f"lists/{birds}/", {"public": True})["exclusive"]
    assert not Api(ben).get(f"lists/{birds}/")["exclusive"]

    api.put(f"lists/{birds}/members/cai/")
    assert on_home() == [hers]
    api.delete(f"lists/{birds}/members/cai/")
    assert on_home() == [other, hers]
    assert not app.put(path, {"exclusive": False}, 200)["exclusive"]
    assert (on_home(), fresh(ana).muting_version) == ([other, hers, his], 0)


@pytest.mark.parametrize("ending", ["deleted", "blocked"])
def test_who_has_left_an_exclusive_list_is_back_on_home(ana, ben, birds, ending):
    api, tweet = Api(ana), TweetFactory(actor=ben)
    api.follow("ben")
    api.patch(f"lists/{birds}/", {"exclusive": True})
    assert listed(api, "timelines/home/") == []
    if ending == "deleted":
        api.delete(f"lists/{birds}/")
    else:
        follows.block(actor=ben, user_id=ana.id)
        follows.unblock(actor=ben, user_id=ana.id)
        api.follow("ben")
    assert listed(api, "timelines/home/") == [tweet]


def test_a_socket_gets_only_its_members_own_list(ana, ben, cai, birds, port):  # noqa: F811
    hers, his = (websocket(port, f"access_token={token_of(each)}") for each in (ana, cai))
    with hers as own, his as other:
        for socket in (own, other):
            command(socket, "subscribe", "list", list=str(birds))
        command(other, "subscribe", "public")
        TweetFactory(actor=ben), TweetFactory(actor=ben)
        assert receive(own)["stream"] == ["list", str(birds)]
        assert [receive(other)["stream"] for _ in range(2)] == [["public"]] * 2
