"""Scheduled posts, through both APIs and the pages. tests/faults has a real worker."""

import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from zipfile import ZipFile

import pytest
from django.utils import timezone

from apps.comments.continuing import Piece
from apps.comments.models import Comment
from apps.core.errors import NotFound
from apps.moderation.models import Case
from apps.moderation.services import add_rules
from apps.notifications.models import Notification
from apps.outbox.models import Job
from apps.posts.selectors import get_post
from apps.scheduling import services
from apps.scheduling.models import ScheduledPost
from apps.transfer.services import recover_account
from apps.tweets.models import Image, Tweet
from apps.tweets.parts import PARTS
from apps.tweets.services import delete_tweet, images
from tests.api.client import Api
from tests.factories import TweetFactory
from tests.helpers import at_once, run_jobs, wrong_counts
from tests.mastodon.client import App
from tests.moderation import conftest
from tests.moderation.helpers import sanctioned, signed_in
from tests.scheduling.helpers import LATER, YEAR, schedule
from tests.transfer.helpers import erase, exported, leave
from tests.tweets.test_parts import SAMPLES

boss, mod = conftest.boss, conftest.mod


def make_due():
    ScheduledPost.objects.update(publish_at=timezone.now() - timedelta(seconds=1))


def its_time_comes():
    make_due()
    while ScheduledPost.objects.filter(problem=""):
        services.publish_due()


def test_a_thread_waits_unseen_is_changed_and_goes_out(ana, ben):
    api, other = Api(ana), Api(ben)
    first, second = api.image(alt="A wren"), api.image()
    rest = [{"text": "Two", "image_ids": [second]}]
    body = {"text": "One @ben", "image_ids": [first], "continuations": rest, "publish_at": LATER}
    key = {"Idempotency-Key": "k"}
    card, again = (api.post("scheduled/", body, headers=key) for _ in range(2))
    path = f"scheduled/{card['id']}/"
    services.publish_due()
    assert (again["id"], api.all("scheduled/")) == (card["id"], [card["id"]])
    assert [model.objects.count() for model in (Tweet, Job, Notification)] == [0, 0, 0]
    assert (other.all("scheduled/"), bool(other.get(path, 404))) == ([], True)
    url = card["images"][0]["url"].partition("?")[0]
    assert [signed_in(each).get(url).status_code for each in (ana, ben)] == [200, 404]

    changed = api.patch(path, {"text": "First @ben", "comment_policy": "following"})
    assert (changed["publish_at"], changed["continuations"][0]["text"]) == (LATER, "Two")
    its_time_comes()
    run_jobs()
    [tweet] = other.get("users/ana/tweets/")["results"]
    assert (tweet["text"], tweet["images"][0]["alt"]) == ("First @ben", "A wren")
    assert Image.objects.get(id=second).post_id == Comment.objects.get(continues=True).id
    assert other.all("notifications/", "kind") == ["mention"]
    assert "has gone out" in api.delete(path, 404)["detail"]
    api.post("scheduled/", body, 410, headers=key)
    assert (Tweet.objects.get().comment_policy, wrong_counts()) == ("following", {})


@pytest.mark.parametrize("part", [p for p in PARTS if p.name in SAMPLES], ids=lambda p: p.name)
def test_it_holds_every_part(ana, part):
    id_ = schedule(ana, parts={part.input_name: SAMPLES[part.name](ana)})
    assert part.input_name in Api(ana).get(f"scheduled/{id_}/")["parts"]
    assert App(ana).ids("v1/scheduled_statuses") == [str(id_)]
    assert [signed_in(ana).get(p).status_code for p in ("/scheduled", f"/scheduled/{id_}")] == [
        200
    ] * 2
    its_time_comes()
    assert getattr(get_post(viewer=ana, post_id=Tweet.objects.get().id), part.name)


def test_a_polls_time_runs_from_when_it_goes_out(ana):
    poll = {"options": ["Tea", "Coffee"], "expires_in": 5400}
    status = App(ana).post("v1/statuses", {"status": "Which?", "poll": poll, "scheduled_at": LATER})
    assert status["params"]["poll"].items() >= poll.items()
    assert 'value="90" selected' in signed_in(ana).get(f"/scheduled/{status['id']}").text
    before = timezone.now()
    its_time_comes()
    ends_at = get_post(viewer=ana, post_id=Tweet.objects.get().id).poll.ends_at
    assert before <= ends_at - timedelta(minutes=90) <= timezone.now()


def test_its_uploads_neither_expire_nor_go_elsewhere_until_it_is_cancelled(ana, monkeypatch):
    api = Api(ana)
    kept, dropped = api.image(), api.image()
    id_ = schedule(ana, parts={"image_ids": [kept, dropped]})
    api.post("tweets/", {"image_ids": [kept]}, 400)
    api.post("scheduled/", {"image_ids": [kept], "publish_at": LATER}, 400)
    api.patch(f"scheduled/{id_}/", {"image_ids": [kept]})
    api.patch(f"scheduled/{id_}/", {"text": "x" * 141}, 400)
    monkeypatch.setattr(images, "UNATTACHED_LIFETIME", timedelta(days=-1))
    images.expire_uploads()
    assert Image.objects.get().id == kept
    api.delete(f"scheduled/{id_}/")
    api.tweet(image_ids=[kept])


@pytest.mark.parametrize(
    "change",
    [
        {"text": "x" * 141},
        {"text": "\ud800"},
        {"quote_id": 5},
        {"continuations": [{"text": ""}]},
        {"publish_at": "2020-01-01T00:00:00Z"},
        {"publish_at": f"{YEAR}-01-01T00:00:00"},
        {"publish_at": "9999-12-31T23:59:59-12:00"},
        {"publish_at": "2999-01-01T00:00:00Z"},
        {"publish_at": 5},
    ],
    ids=ascii,
)
def test_it_is_checked_when_it_is_scheduled(ana, change):
    refusal = Api(ana).post("scheduled/", {"text": "Hello", "publish_at": LATER} | change, 400)
    assert (list(refusal), ScheduledPost.objects.count()) == (list(change), 0)


def test_a_member_has_only_so_many(ana, monkeypatch):
    monkeypatch.setattr(services, "MAX_SCHEDULED", 1)
    schedule(ana)
    assert "at most" in str(Api(ana).post("scheduled/", {"text": "2", "publish_at": LATER}, 400))


@pytest.mark.parametrize("why", ["read-only", "suspended", "not allow", "to quote", "be deleted"])
def test_one_that_can_no_longer_go_out_is_kept_with_the_reason(ana, ben, mod, why):
    quoted, image = TweetFactory(actor=ben), Api(ana).image()
    id_ = schedule(ana, "Cheap pills", {"image_ids": [image]}, quote_id=quoted)
    schedule(ben, "His goes out")
    {
        "read-only": lambda: sanctioned(mod, ana, "read_only"),
        "suspended": lambda: sanctioned(mod, ana, "suspension"),
        "not allow": lambda: add_rules(
            actor=mod, scope="word", patterns=["pills"], effect="refuse"
        ),
        "to quote": lambda: delete_tweet(actor=ben, tweet_id=quoted),
        "be deleted": lambda: leave(ana),
    }[why]()
    its_time_comes()
    recover_account(user_id=ana.id)
    services.publish_due()
    assert why in ScheduledPost.objects.get(id=id_).problem
    assert (Tweet.objects.filter(author=ana.id).count(), Image.objects.get().reserved) == (0, True)
    assert Tweet.objects.filter(text="His goes out").count() == 1
    assert Notification.objects.filter(recipient=ana.id, link="/scheduled").count() == 1


def test_its_author_is_told_and_can_mend_it(ana, ben):
    quoted = TweetFactory(actor=ben)
    id_, api, client = schedule(ana, quote_id=quoted), Api(ana), signed_in(ana)
    delete_tweet(actor=ben, tweet_id=quoted)
    its_time_comes()
    assert "could not go out" in client.get("/notifications").text
    assert "could not go out" in App(ana).get("v1/announcements")[0]["content"]
    assert "The tweet to quote was not found" in client.get("/scheduled").text
    assert "publish_at" in api.patch(f"scheduled/{id_}/", {"quote_id": None}, 400)
    assert not api.patch(f"scheduled/{id_}/", {"quote_id": None, "publish_at": LATER})["problem"]
    its_time_comes()
    assert Tweet.objects.get(author=ana.id).text == "Later"


def test_a_flagged_word_opens_a_case_only_once_it_is_posted(ana, mod):
    add_rules(actor=mod, scope="word", patterns=["pills"], effect="flag")
    schedule(ana, "Cheap pills")
    run_jobs()
    assert not Case.objects.all()
    its_time_comes()
    run_jobs()
    assert Case.objects.get().post_id == Tweet.objects.get().id


@pytest.mark.may_log("Scheduled post")
def test_a_post_that_breaks_holds_up_no_other(ana):
    ScheduledPost.objects.filter(id=schedule(ana)).update(content="{")
    schedule(ana, "Sound")
    its_time_comes()
    assert (Tweet.objects.get().text, ScheduledPost.objects.count()) == ("Sound", 1)


def test_going_out_is_not_counted_against_the_rate_limit_again(ana, settings):
    settings.ROOST_RATE_LIMIT_SCALE = 0.02
    schedule(ana), schedule(ana)
    its_time_comes()
    assert Tweet.objects.count() == 2


def test_workers_and_a_cancel_that_race_agree_on_what_happened(ana):
    def cancel(id_):
        with suppress(NotFound):
            services.cancel(actor=ana, scheduled_id=id_)
            return id_

    ids = {schedule(ana, f"n{n}"): f"n{n}" for n in range(6)}
    make_due()
    cancelled = at_once(*[services.publish_due] * 2, *(partial(cancel, id_) for id_ in [*ids][:3]))
    its_time_comes()
    left = [text for id_, text in ids.items() if id_ not in cancelled]
    assert sorted(Tweet.objects.values_list("text", flat=True)) == left


def test_it_is_exported_and_erased(ana):
    image = Api(ana).image()
    schedule(ana, parts={"image_ids": [image]}, continuations=[Piece("Two")])
    with ZipFile(exported(ana)) as zip_:
        [post] = json.loads(zip_.read("scheduled_posts.json"))
        assert f"images/unposted-{image}.webp" in zip_.namelist()
    assert post["tweet"] == {"text": "Later", "parts": {"image_ids": [image]}}
    leave(ana)
    erase()
    assert (ScheduledPost.objects.count(), Image.objects.count()) == (0, 0)


def test_mastodons_scheduled_statuses(ana, ben):
    app, image = App(ana), str(Api(ana).image())
    body = {"status": "Later", "media_ids": [image], "scheduled_at": f"{YEAR}-07-01T11:00:00+02:00"}
    status = app.post("v1/statuses", body)
    path = f"v1/scheduled_statuses/{status['id']}"
    assert status["scheduled_at"] == f"{YEAR}-07-01T09:00:00.000Z"
    assert (status["params"]["text"], status["params"]["media_ids"]) == ("Later", [image])
    assert app.get(path)["media_attachments"][0]["id"] == image
    App(ben).get(path, 404)
    moved = app.put(path, {"scheduled_at": f"{YEAR}-08-01T09:00:00.000Z"}, 200)
    assert moved["scheduled_at"].startswith(f"{YEAR}-08-01")
    assert "scheduled_at" in app.put(path, {"scheduled_at": "2020-01-01T00:00Z"}, 422)["error"]
    reply = {"status": "Hi", "in_reply_to_id": app.say(), "scheduled_at": LATER}
    assert "cannot be scheduled" in app.post("v1/statuses", reply, 422)["error"]
    assert (app.delete(path, 200), app.get("v1/scheduled_statuses")) == ({}, [])
    assert "content" in app.post("v1/statuses", {"status": "Now", "scheduled_at": ""})


def test_the_pages_keep_to_the_members_own_time_without_javascript(ana):
    client = signed_in(ana)
    form = {"nonce": "n", "text": "One", "c1-text": "Two"}
    assert "<option selected>UTC" in client.post("/compose", form | {"schedule": ""}).text
    form |= {"scheduling": "", "time_zone": "Asia/Calcutta"}
    assert "Choose a date" in client.post("/compose", form).text
    form["publish_at"] = f"{YEAR}-07-01T09:00"
    assert [client.post("/compose", form).url for _ in range(2)] == ["/scheduled"] * 2
    assert client.get("/drafts/sent?nonce=n").json()["url"] == "/scheduled"
    post = ScheduledPost.objects.get()
    assert post.publish_at == datetime(YEAR, 7, 1, 3, 30, tzinfo=UTC)
    assert "9:00\u202fAM Asia/Calcutta" in client.get("/scheduled").text
    page = client.get(path := f"/scheduled/{post.id}").text
    assert all(each in page for each in (form["publish_at"], "selected>Asia/Calcutta", "Two<"))

    client.post(path, form | {"c1-text": "Second", "time_zone": "Europe/Berlin"})
    assert ScheduledPost.objects.get().publish_at.hour == 7
    its_time_comes()
    assert Comment.objects.get().text == "Second"
    late = client.post(path, form | {"text": "Too late"})
    assert ("has gone out" in late.text, "Too late" in late.text) == (True, True)
    assert "has gone out" in client.post(f"{path}/cancel", follow=True).text


@pytest.mark.parametrize(
    ("typed", "zone", "says"),
    [
        ("2030-03-31T02:30", "Europe/Berlin", "skip that time"),
        ("0001-01-01T00:00", "Asia/Tokyo", "Choose a date"),
        ("2030-01-01T09:00", "Mars/Olympus", "not known"),
        ("2030-01-01T09:00", "", "not known"),
    ],
)
def test_a_time_that_does_not_exist_is_refused(ana, typed, zone, says):
    form = {"text": "Kept", "publish_at": typed, "time_zone": zone}
    response = signed_in(ana).post("/compose", form)
    assert (response.status_code, says in response.text, Tweet.objects.count()) == (400, True, 0)
