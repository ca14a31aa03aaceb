"""Polls on the pages without JavaScript, in both APIs, and in the admin."""

from datetime import datetime, timedelta

from django.contrib import admin
from django.test import Client
from django.utils import timezone

from apps.moderation.models import Case
from apps.polls.models import Ballot, Poll
from apps.tweets.services.polls import vote
from tests.api.client import Api
from tests.mastodon.client import App
from tests.moderation.helpers import reported, signed_in
from tests.polls.helpers import OPTIONS, ask, deadline_passes, poll_input, workers_run

FORM = "application/x-www-form-urlencoded"


def test_roosts_api(ana, ben):
    hers, his = Api(ana), Api(ben)
    tweet = hers.post("tweets/", {"text": "Which?", "poll": {"options": OPTIONS, "minutes": 5}})
    left = datetime.fromisoformat(tweet["poll"]["ends_at"]) - timezone.now()
    assert timedelta(minutes=4) < left <= timedelta(minutes=5)
    path = f"tweets/{tweet['id']}/"
    assert his.get(path)["poll"]["options"][0] == {"text": "Heron", "vote_count": None}
    for choices, status in ([3], 400), (["1"], 400), ([1], 204), ([1], 204), ([0], 409):
        his.put(f"{path}vote/", {"choices": choices}, status)
    assert his.get(path)["poll"] == tweet["poll"] | {
        "options": [{"text": text, "vote_count": int(text == "Egret")} for text in OPTIONS],
        "voter_count": 1,
        "choices": [1],
    }
    for poll, reason in [
        ({"options": OPTIONS}, "minutes: This field is required."),
        (poll_input(options="ab"), "options: Expected a list"),
        (poll_input(hours=1), "hours: Unknown field"),
        ([1], "Send a JSON object"),
    ]:
        assert hers.post("tweets/", {"text": "Hi", "poll": poll}, 400)["poll"][0].startswith(reason)
    refusal = hers.post(f"{path}comments/", {"text": "Hi", "poll": poll_input()}, 400)
    assert refusal == {"poll": ["A comment cannot have the field “poll”. Only a tweet can."]}


def test_mastodons_api(ana, ben):
    hers, his = App(ana), App(ben)
    form = b"status=Which&poll[options][]=A&poll[options][]=B&poll[expires_in]=300&poll[multiple]=1"
    status = hers.post("v1/statuses", form, content_type=FORM)
    path = f"v1/polls/{status['poll']['id']}"
    assert [option["votes_count"] for option in App().get(path)["options"]] == [0, 0]
    voted = his.post(f"{path}/votes", b"choices[]=1&choices[]=0", content_type=FORM)
    assert voted == status["poll"] | {
        "options": [{"title": "A", "votes_count": 1}, {"title": "B", "votes_count": 1}],
        "votes_count": 2,
        "voters_count": 1,
        "voted": True,
        "own_votes": [0, 1],
    }
    assert his.post(f"{path}/votes", {"choices": [0, 1]}) == his.get(path) == voted
    assert "already voted" in his.post(f"{path}/votes", {"choices": [0]}, 422)["error"]
    assert his.post(f"v1/statuses/{status['id']}/reblog")["reblog"]["poll"] == voted

    deadline_passes()
    workers_run()
    for app in (hers, his):
        [notice] = app.get("v1/notifications?types[]=poll")
        assert (notice["account"]["id"], notice["status"]["poll"]["expired"]) == (hers.id, True)

    poll = {"options": ["A", "B"], "expires_in": 300, "hide_totals": False}
    hers.say(poll=poll)
    for extra in (
        {"poll": poll, "in_reply_to_id": status["id"]},
        {"poll": poll | {"hide_totals": True}},
        {"poll": poll | {"expires_in": 59}},
        {"poll": {"options": ["A", "B"]}},
        {"poll": "yes"},
    ):
        assert hers.post("v1/statuses", {"status": "Hi"} | extra, 422)["error"].startswith("poll: ")
    for version in ("v1", "v2"):
        assert his.get(f"{version}/instance")["configuration"]["polls"]["max_options"] == 10


def test_pages_without_javascript(ana, ben, cai):
    hers, his = signed_in(ana), signed_in(ben)
    form = {"text": "", "poll-option-0": "Heron", "poll-option-1": "", "poll-option-2": "Egret"}
    form |= {"poll-minutes": "60", "poll-multiple": "on"}
    refused = hers.post("/compose", form)
    assert (refused.status_code, 'value="60" selected' in refused.text) == (400, True)
    assert 'name="poll-option-1" value="Egret"' in refused.text
    assert 'name="poll-multiple" checked' in refused.text
    hers.post("/compose", form | {"text": "Which?"})
    poll = Poll.objects.get().post_id
    address, field = f"/tweets/{poll}/vote", f"poll-{poll}"

    assert "%</b>" not in his.get("/@ana").text
    assert "Choose an option first." in his.post(address, {"next": "/@ana"}, follow=True).text
    assert his.post(address, {field: [0, 1], "next": "/@ana"}).url == f"/@ana#p{poll}"
    vote(actor=cai, tweet_id=poll, choices=[0])
    page = his.get("/@ana").text
    assert "2 votes</small> <b>100%</b>" in page  # Of the voters, not of the three votes.
    assert "1 vote</small> <b>50%</b>" in page
    assert (page.count("Your vote"), field in page) == (2, False)
    assert "Your vote" not in hers.get("/@ana").text

    strict = Client(enforce_csrf_checks=True)
    assert strict.post(address, {field: 0, "later": 1}).url.startswith("/accounts/login/")
    strict.cookies = hers.cookies
    assert (strict.post(address, {field: 0}).status_code, Ballot.objects.count()) == (403, 2)

    deadline_passes()
    workers_run()
    assert "Your poll has ended" in hers.get("/notifications").text
    assert "that you voted in has ended" in his.get("/notifications").text


def test_moderators_see_the_options_and_no_ballot(ana, ben):
    case = Case.objects.get(id=reported(ben, tweet_id=ask(ana)))
    assert case.snapshots.get().text == "Which?\nHeron\nEgret\nCrane"
    assert not admin.site.is_registered(Ballot)
