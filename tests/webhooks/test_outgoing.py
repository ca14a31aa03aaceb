import json
from datetime import timedelta
from unittest.mock import patch

import pytest
from allauth.account.models import EmailAddress
from django.db.models import F
from django.utils import timezone, translation
from standardwebhooks import Webhook as Verifier

from apps.accounts import services as accounts
from apps.accounts.models import User
from apps.accounts.services.erasure import begin_erasure
from apps.accounts.services.passwords import secure_account
from apps.bots.services import give_bot
from apps.comments.services import delete_comment
from apps.core.errors import Forbidden, Invalid
from apps.core.site import update_site
from apps.follows import services as follows
from apps.tweets import services as tweets
from apps.tweets.services.editing import Changes
from apps.webhooks import selectors, services
from apps.webhooks.models import Delivery, Event, Webhook
from apps.webhooks.sender import Sender
from apps.webhooks.services import queueing
from tests.factories import CommentFactory, TweetFactory, fresh, member
from tests.messaging.helpers import write_to
from tests.moderation.helpers import reported, sanctioned, signed_in
from tests.webhooks.helpers import Receiver, Tool, deliver, skip_the_waits


def test_a_posts_whole_life_arrives_signed_and_in_order(web, ana, ben):
    earlier = TweetFactory(actor=ana)
    assert not Event.objects.exists()  # A site without webhooks writes none.
    receiver = Receiver(web, ana, source="everyone")
    tweet = TweetFactory(actor=ben, text="Zoë")
    comment = CommentFactory(actor=ben, tweet_id=tweet)
    tweets.like_tweet(actor=ana, tweet_id=tweet)
    tweets.retweet(actor=ana, tweet_id=tweet)
    write_to(ben, ana)
    first, second = receiver.take()
    assert (first["type"], first["data"]["text"]) == ("tweet.created", "Zoë")
    assert first["data"]["url"] == f"http://roost.test/@ben/{tweet}"
    assert (second["type"], second["data"]["id"]) == ("comment.created", comment)

    tweets.edit_tweet(actor=ben, tweet_id=tweet, changes=Changes(text="Edited"))
    assert receiver.events() == [("tweet.updated", tweet)]
    delete_comment(actor=ben, comment_id=comment)
    tweets.remove_tweet(tweet_id=tweet)
    tweets.delete_tweet(actor=ana, tweet_id=earlier)
    assert [(each["type"], each["data"]) for each in receiver.take()] == [
        ("comment.deleted", {"id": comment, "tweet_id": tweet}),
        ("tweet.deleted", {"id": tweet}),
        ("tweet.deleted", {"id": earlier}),
    ]


def test_each_source_takes_its_own_posts(web, ana, ben, cai):
    follows.follow(actor=ana, user_id=ben.id)
    own, mentions, following = (
        Receiver(web, ana, ["tweet"], source=each) for each in ("own", "mentions", "following")
    )
    ids = [TweetFactory(actor=ana), TweetFactory(actor=ben), TweetFactory(actor=cai, text="@ana")]
    CommentFactory(actor=ana, tweet_id=ids[0])
    got = [[id_ for _type, id_ in each.events()] for each in (own, mentions, following)]
    assert got == [ids[:1], ids[2:], ids[:2]]


HIDING = {
    "protected": lambda ana, author, mod: follows.set_protected(actor=author, protected=True),
    "blocked": lambda ana, author, mod: follows.block(actor=author, user_id=ana.id),
    "author suspended": lambda ana, author, mod: sanctioned(mod, author, "suspension"),
    "owner suspended": lambda ana, author, mod: sanctioned(mod, ana, "suspension"),
    "owner left": lambda ana, *_: User.objects.filter(id=ana.id).update(left_at=timezone.now()),
    "owner deactivated": lambda ana, *_: accounts.set_active(user_id=ana.id, active=False),
    "owner's password reset": lambda ana, *_: secure_account(
        user=User.objects.get(id=ana.id), by_reset=True
    ),
    "forbidden by the site": lambda *_: update_site(member_webhooks=False),
}


@pytest.mark.parametrize("way", HIDING)
def test_what_the_owner_may_see_is_decided_when_it_is_sent(web, ana, ben, mod, way):
    receiver = Receiver(web, ana, source="everyone")
    receiver.answer(500)
    tweet = TweetFactory(actor=ben)
    CommentFactory(actor=ben, tweet_id=tweet)
    assert receiver.events() == [("tweet.created", tweet)]  # The comment waits behind the pause.
    receiver.answer(200)
    HIDING[way](ana, ben, mod)
    skip_the_waits()
    assert receiver.events() == []
    tweets.remove_tweet(tweet_id=tweet)
    # A removal often comes with a suspension, and must still be told.
    assert receiver.events() == ([("tweet.deleted", tweet)] if way == "author suspended" else [])


def test_a_leavers_bot_sends_them_nothing_once_it_is_handed_over(web, ana, ben, boss):
    tool = Tool(ana)
    receiver = Receiver(web, tool.bot, source="everyone")
    tweet = TweetFactory(actor=ben)
    assert receiver.events() == [("tweet.created", tweet)]
    User.objects.filter(id=ana.id).update(left_at=timezone.now())
    TweetFactory(actor=ben)
    assert receiver.events() == []
    give_bot(actor=boss, bot_id=tool.id, owner_id=None, reason="")
    TweetFactory(actor=ben)
    assert receiver.events() == []


def test_the_sites_webhook_hears_of_usable_members_and_of_reports(web, boss, ana, settings):
    with pytest.raises(Invalid):
        Receiver(web, ana, ["member"])
    with pytest.raises(Forbidden):
        Receiver(web, ana, ["member"], for_site=True)
    receiver = Receiver(web, boss, ["tweet", "member", "report"], for_site=True)
    settings.EMAIL_URL = "smtp://localhost"
    update_site(sign_ups="approval", members_only=True)
    accounts.join(user=(dee := User(username="dee", email="dee@example.org")), reason="Birds")
    accounts.approve_applicant(user_id=dee.id)
    TweetFactory(actor=member(protected=True))
    assert receiver.events() == []
    EmailAddress.objects.create(user=dee, email=dee.email, verified=True)
    assert receiver.events() == [("member.created", dee.id)]

    tweet = TweetFactory(actor=ana)
    reported(fresh(boss), tweet_id=tweet, note="A private note")
    begin_erasure(user_id=dee.id)
    posted, report, erased = receiver.take()
    assert (posted["data"]["id"], erased["data"]) == (tweet, {"id": dee.id})
    assert sorted(report["data"]) == ["category", "id", "kind", "url"]
    assert "127.0.0.1" in signed_in(boss).get("/admin/webhooks/webhook/").text


def test_a_relay_back_to_an_incoming_webhook_goes_round_once(web, ana, boss):
    tool = Tool(ana)
    relays = [Receiver(web, ana, source="everyone"), Receiver(web, boss, for_site=True)]
    TweetFactory(actor=ana, text="Echo " * 20)
    for relay in relays:
        [body] = relay.take()
        assert tool.send(body).status_code == 400
        assert tool.say(json.dumps(body)) == 200
    assert [relay.take() for relay in relays] == [[], []]


def test_a_failure_is_tried_again_under_its_id_and_then_given_up(web, ana):
    receiver = Receiver(web, ana)
    receiver.answer(302, Location=web.serve("/elsewhere"), Retry_After="600")
    TweetFactory(actor=ana)
    assert len(receiver.take()) == 1
    assert Webhook.objects.get().paused_until > timezone.now() + timedelta(seconds=300)
    assert [(each.state, each.status) for each in receiver.log()] == [("retrying", 302)]
    for _ in range(11):
        skip_the_waits()
        deliver()
    [entry] = receiver.log()
    assert (entry.state, entry.attempts, len(web.requests)) == ("failed", 10, 10)
    assert {each.headers["webhook-id"] for each in receiver.requests} == {entry.id}

    receiver.answer(200)
    services.send_test(actor=ana, webhook_id=receiver.id)  # It does not wait for the pause.
    assert receiver.take()[-1]["type"] == "webhook.test"
    assert selectors.get_webhook(viewer=ana, webhook_id=receiver.id).failing_since is None


@pytest.mark.parametrize(
    ("asked", "minutes"),
    [("Fri, 01 Jan 2100 00:00:00 GMT", 60), ("9" * 5000, 60), ("1200", 20), ("soon", 0)],
    ids=["a date", "too long", "seconds", "neither"],
)
def test_a_receiver_gets_the_pause_that_it_asks_for_up_to_an_hour(web, ana, asked, minutes):
    receiver, before = Receiver(web, ana), timezone.now()
    receiver.answer(429, Retry_After=asked)
    TweetFactory(actor=ana)
    receiver.take()
    pause = timedelta(minutes=minutes) or timedelta(seconds=1)
    assert before <= Webhook.objects.get().paused_until - pause <= timezone.now()


def test_a_receiver_that_is_gone_or_fails_for_days_is_turned_off(web, ana):
    gone, failing = Receiver(web, ana), Receiver(web, ana)
    gone.answer(410), failing.answer(500)
    long_ago = timezone.now() - timedelta(days=6)
    Webhook.objects.filter(id=failing.id).update(failures=20, failing_since=long_ago)
    TweetFactory.create_batch(2, actor=ana)
    deliver()
    assert not selectors.any_enabled()
    assert list(Delivery.objects.values_list("due_at", flat=True)) == [None, None]


def test_a_receiver_that_never_answers_holds_up_no_other(web, ana):
    dead, healthy, sender = Receiver(web, ana), Receiver(web, ana), Sender()
    dead.answer(200, held=True)
    TweetFactory.create_batch(3, actor=ana)
    while len(healthy.requests) < 3 or not dead.requests:
        sender.step(wait=0.005)
    assert len(dead.requests) == 1
    assert dead.log() == []
    web.released.set()
    while sender.step(wait=0.005):
        pass
    assert len(dead.requests) == 3


def test_the_guard_holds_when_a_webhook_is_made_and_when_it_sends(web, ana, settings):
    receiver = Receiver(web, ana)
    settings.ROOST_FETCH_NETWORKS = []
    for url in (web.url, "ftp://example.org", "http://a:b@example.org", "http://\0", "x" * 9000):
        with pytest.raises(Invalid):
            services.update_webhook(actor=ana, webhook_id=receiver.id, url=url)
    services.send_test(actor=ana, webhook_id=receiver.id)
    assert receiver.take() == []
    [failure] = receiver.log()
    assert (failure.state, failure.error) == ("failed", "This site may not send to that address.")
    with translation.override("de"):
        assert receiver.log()[0].error == translation.gettext(failure.error) != failure.error


def test_a_replaced_secret_signs_for_another_day(web, ana):
    receiver = Receiver(web, ana)
    services.replace_secret(actor=ana, webhook_id=receiver.id)
    new = selectors.with_secret(viewer=ana, webhook_id=receiver.id).secret
    TweetFactory(actor=ana)
    assert len(receiver.take()) == 1
    Verifier(new).verify(receiver.requests[0].body, dict(receiver.requests[0].headers))
    Webhook.objects.update(secret_replaced_at=F("secret_replaced_at") - timedelta(days=1))
    TweetFactory(actor=ana)
    with pytest.raises(Exception, match="No matching signature"):
        receiver.take()


def test_the_log_and_the_queue_are_bounded(web, ana):
    receiver = Receiver(web, ana)
    rows = [Delivery(webhook_id=receiver.id, due_at=None) for _ in range(102)]
    rows += [Delivery(webhook_id=receiver.id) for _ in range(5)]
    ids = [each.id for each in Delivery.objects.bulk_create(rows)]
    with patch.object(queueing, "MAX_WAITING", 3):
        queueing.trim()
    assert sorted(Delivery.objects.values_list("id", flat=True)) == ids[2:102] + ids[104:]
