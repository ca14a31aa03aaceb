"""Where two features meet, and the tests of neither would look."""

import pytest

from apps.accounts.links import setup_path
from apps.accounts.services import create_account, set_former
from apps.comments.answers import set_answer
from apps.core.retention import Retention
from apps.core.site import update_site
from apps.directory import default_follows
from apps.follows import services as follows
from apps.lists import services as lists
from apps.messaging import services as messaging
from apps.muting.services import mute_word, set_retweets_hidden
from apps.retention.services import set_policy
from apps.scheduling.models import ScheduledPost
from apps.timelines.followed_tags import follow_tags
from apps.tweets import services as tweets
from apps.tweets.models import Tweet
from apps.tweets.services.editing import Changes
from apps.tweets.services.polls import vote
from tests.api.client import Api
from tests.factories import CommentFactory, TweetFactory, fresh
from tests.helpers import days_ago, run_jobs, wrong_counts
from tests.mailings.helpers import confirm, minutes_later, next_morning, subscriber, whole
from tests.mastodon.client import App
from tests.matrices.pushes import pushed
from tests.membership.mailbox import with_mail  # noqa: F401
from tests.messaging.helpers import group, history, opened, pair, say
from tests.moderation import conftest as moderation
from tests.moderation.helpers import drawn, sanctioned, signed_in
from tests.polls.helpers import OPTIONS, ask, deadline_passes, poll_input, workers_run
from tests.scheduling.helpers import schedule
from tests.scheduling.test_scheduling import its_time_comes
from tests.transfer.helpers import erase, leave
from tests.webhooks.helpers import Tool

boss = moderation.boss
mailing = pytest.mark.usefixtures("with_mail")


def page(reader, path):
    response = signed_in(reader).get(path, follow=True)
    assert response.status_code == 200
    return response.text


def home(reader):
    run_jobs()
    return [each["text"] for each in Api(reader).get("timelines/home/")["results"]]


def digest():
    [message] = next_morning()
    return whole(message)


def edit(author, tweet_id, **changes):
    tweets.edit_tweet(actor=author, tweet_id=tweet_id, changes=Changes(**changes))


def list_of(owner, *people, **options):
    list_id = lists.create_list(actor=owner, name="Waders", **options)
    lists.add_members(actor=owner, list_id=list_id, user_ids=[each.id for each in people])
    return list_id


def test_an_edited_poll_in_a_list(ana, ben):
    list_id, poll = list_of(ana, ben), ask(ben, "Tallest?")
    assert "Tallest?" in page(ana, f"/lists/{list_id}")
    edit(ben, poll, text="Loudest?")
    html = page(ana, f"/lists/{list_id}")
    assert ("Loudest?" in html, "Tallest?" in html, OPTIONS[0] in html) == (True, False, True)
    app = App(ana)
    [status] = app.get(f"v1/timelines/list/{list_id}")
    assert status["edited_at"]
    app.post(f"v1/polls/{status['poll']['id']}/votes", {"choices": [1]})
    assert "Your vote" in page(ana, f"/lists/{list_id}")


@mailing
def test_muted_words_in_a_digest(ben, cai):
    eva = subscriber("eva", ben)
    next_morning()
    mute_word(actor=eva, text="heron")
    mute_word(actor=eva, text="finale", action="fold")
    TweetFactory(actor=ben, text="Harmless")
    ask(ben, "SECRET, by an option")
    edit(ben, TweetFactory(actor=ben, text="SECRET"), text="SECRET heron, by an edit")
    TweetFactory(actor=ben, text="SECRET, by a quote", quote_id=TweetFactory(text="Heron"))
    tweets.retweet(actor=ben, tweet_id=TweetFactory(actor=cai, text="SECRET heron, retweeted"))
    TweetFactory(actor=ben, text="SECRET finale, folded")
    sent = digest()
    assert ("Harmless" in sent, "SECRET" in sent) == (True, False)


@mailing
def test_a_digest_leaves_out_what_home_does(ana, ben, cai):
    eva = subscriber("eva", ana, ben)
    next_morning()
    list_of(eva, ana, exclusive=True)
    set_retweets_hidden(actor=eva, user_id=ben.id, hidden=True)
    follow_tags(actor=eva, tags=["birds"])
    TweetFactory(actor=ana, text="SECRET, on a list")
    tweets.retweet(actor=ben, tweet_id=TweetFactory(text="SECRET, retweeted"))
    TweetFactory(actor=cai, text="SECRET, protected #birds")
    follows.set_protected(actor=cai, protected=True)
    TweetFactory(text="Harmless #birds")
    assert home(eva) == ["Harmless #birds"]
    sent = digest()
    assert ("Harmless" in sent, "SECRET" in sent) == (True, False)


def test_a_former_members_messages_stay_and_their_group_gets_a_leader(ana, ben, cai):
    two, birders = pair(ana, ben), group(ana, ben, cai)
    for conversation in (two, birders):
        say(ana, conversation, "Goodbye")
    assert 'value="@ana"' in page(ben, "/messages/new")
    set_former(user_id=ana.id, former=True)
    html = page(ben, f"/messages/{two}")
    assert ("Goodbye" in html, "You cannot send messages" in html) == (True, True)
    assert 'value="@ana"' not in page(ben, "/messages/new")
    say(ben, birders, "She has gone")
    assert history(cai, birders)[-2:] == ["Goodbye", "She has gone"]
    Api(ben).delete(f"conversations/{birders}/members/cai/")


def test_a_deleted_accounts_messages_go(ana, ben, cai):
    two, birders = pair(ana, ben), group(ana, ben, cai)
    for conversation in (two, birders):
        say(ana, conversation, "SECRET")
        say(ben, conversation, "Harmless")
    for step in (lambda: leave(ana), erase):
        step()
        assert "SECRET" not in page(ben, "/messages") + page(ben, "/messages/search?q=secre")
        assert "SECRET" not in str(App(ben).get("v1/conversations"))
        html = page(cai, f"/messages/{birders}")
        assert ("Harmless" in html, "SECRET" in html) == (True, False)
        assert opened(cai, birders).unread_count <= 1
    Api(ben).delete(f"conversations/{birders}/members/cai/")


def test_a_shared_tweet_keeps_its_warning_and_its_audience(ana, ben, cai):
    two = pair(ana, ben)
    tweet = TweetFactory(actor=cai, text="SECRET", parts={"warning": "Spoilers"})
    say(ana, two, "", tweet_id=tweet)
    assert "Spoilers" in page(ben, f"/messages/{two}")
    assert "SECRET" not in page(ben, "/messages")
    follows.set_protected(actor=cai, protected=True)
    assert "SECRET" not in page(ben, f"/messages/{two}") + str(App(ben).get("v1/conversations"))


def test_a_bots_post_in_a_followed_tag_and_a_list(ana, ben, boss):
    tool = Tool(ana)
    follow_tags(actor=ben, tags=["release"])
    list_id = list_of(ben, tool.bot)
    tool.say("Built #release")
    assert home(ben) == ["Built #release"]
    assert "Built" in page(ben, f"/lists/{list_id}")
    follows.mute(actor=ben, user_id=tool.id)
    assert home(ben) == []


@pytest.mark.parametrize("why", ["suspended", "former", "leaving"])
def test_a_bots_scheduled_post_stops_with_its_owner(ana, boss, why):
    schedule(Tool(ana).bot)
    {
        "suspended": lambda: sanctioned(boss, ana, "suspension"),
        "former": lambda: set_former(user_id=ana.id, former=True),
        "leaving": lambda: leave(ana),
    }[why]()
    its_time_comes()
    assert (Tweet.objects.count(), bool(ScheduledPost.objects.get().problem)) == (0, True)


def test_a_scheduled_post_meets_the_site_as_it_then_is(ana, ben, cai):
    follow_tags(actor=cai, tags=["birds"])
    schedule(ana, "@ben #birds")
    schedule(ana, "A longer one than the site now takes")
    follows.block(actor=ben, user_id=ana.id)
    follows.set_protected(actor=ana, protected=True)
    update_site(tweet_length=20)
    its_time_comes()
    assert (home(ana), home(cai)) == (["@ben #birds"], [])
    assert Api(ben).get("notifications/")["results"] == []
    assert "too long" in page(ana, "/scheduled")


@mailing
def test_a_warning_covers_a_post_in_push_and_mail_even_if_added_later(ana, ben):
    confirm(ana)
    parts = {"warning": "Spoilers", "poll": poll_input(options=["SECRET 1", "SECRET 2"])}
    poll = TweetFactory(actor=ben, text="SECRET?", parts=parts)
    vote(actor=ana, tweet_id=poll, choices=[0])
    deadline_passes()
    workers_run()
    Api(ben).patch(f"tweets/{TweetFactory(actor=ben, text='SECRET @ana')}/", {"warning": "Gore"})
    TweetFactory(actor=ben, text="Look, @ana", quote_id=poll)
    run_jobs()
    mailed = "".join(map(whole, minutes_later()))
    for sent in (mailed, pushed(ana, "push:browser"), pushed(ana, "push:app")):
        assert ("Gore" in sent, "Look" in sent, "SECRET" in sent) == (True, True, False)


def test_retention_and_what_points_at_an_old_post(ana, ben, boss):
    with days_ago(40):
        old, pinned = TweetFactory(actor=ana, text="SECRET"), ask(ana, "Pinned?")
        answer = CommentFactory(actor=ben, tweet_id=pinned, text="SECRET")
    vote(actor=ben, tweet_id=pinned, choices=[0])
    tweets.pin_tweet(actor=ana, tweet_id=pinned)
    set_answer(actor=ana, comment_id=answer, pinned=True)
    tweets.bookmark_tweet(actor=ben, tweet_id=old)
    quote, two = TweetFactory(actor=ben, text="Quoting", quote_id=old), pair(ana, ben)
    messaging.send_message(actor=ana, conversation_id=two, text="Sharing", tweet_id=old)
    schedule(ben, quote_id=old)
    set_policy(actor=boss, policy=Retention(post_days=30), confirmed=True)
    run_jobs()
    its_time_comes()
    for path, kept in {
        f"/tweets/{quote}": "This tweet is not available.",
        f"/tweets/{pinned}": "1 vote",
        f"/messages/{two}": "Sharing",
        "/bookmarks": "Nothing saved yet",
        "/scheduled": "The tweet to quote was not found.",
        "/notifications": "Notifications",
    }.items():
        html = page(ben, path)
        assert (kept in html, "SECRET" in html) == (True, False), path
    assert "SECRET" not in str(App(ben).get(f"v1/statuses/{quote}"))
    assert wrong_counts() == {}


@mailing
def test_a_former_member_is_no_default_follow_and_their_poll_still_ends(ana, ben):
    default_follows.add(username="ana")
    vote(actor=confirm(ben), tweet_id=ask(confirm(ana)), choices=[0])
    set_former(user_id=ana.id, former=True)
    deadline_passes()
    workers_run()
    assert "that you voted in has ended" in page(ben, "/notifications")
    assert "ana@example.org" not in [each.to[0] for each in minutes_later()]
    assert Api(fresh(create_account(username="new"))).get("me/")["following_count"] == 0


@mailing
def test_an_arabic_post_keeps_its_language_in_a_list_a_quote_and_a_digest(ben):
    eva = subscriber("eva", ben)
    next_morning()
    tweet = TweetFactory(actor=ben, text="صباح الخير", language="ar")
    edit(ben, tweet, text="مساء الخير")
    quote = TweetFactory(quote_id=tweet)
    for html in (page(eva, f"/lists/{list_of(eva, ben)}"), page(eva, f"/tweets/{quote}"), digest()):
        assert 'lang="ar"' in html


def test_set_up_starts_from_the_rules_that_the_demo_gave(db, client):
    update_site(rules="Be kind.\nNo cats.")
    assert drawn(client, setup_path())["rules"] == "Be kind.\nNo cats."
