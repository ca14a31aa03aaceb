"""Limits on the age of posts and messages."""

from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from apps.comments.models import Comment
from apps.comments.services import like_comment
from apps.core.errors import Forbidden
from apps.core.retention import Retention
from apps.core.site import get_site
from apps.messaging import services as messaging
from apps.messaging.models import Message
from apps.moderation import services as moderation
from apps.moderation.models import LogEntry
from apps.outbox.models import Job
from apps.retention import selectors, services, tasks
from apps.streams.models import Event
from apps.transfer.models import ImportedPost
from apps.tweets import services as tweets
from apps.tweets.models import Tweet
from apps.tweets.services.editing import Changes
from tests.api.client import Api
from tests.factories import CommentFactory, TweetFactory
from tests.helpers import days_ago, run_job, run_jobs, wrong_counts
from tests.moderation.helpers import drawn, picture, reported, signed_in, standing
from tests.polls.helpers import ask
from tests.transfer import archives
from tests.transfer.helpers import imported, texts

PAGE = "/admin/retention/"
MONTH = Retention(post_days=30, message_days=30)


def limit(boss, policy=MONTH):
    services.set_policy(actor=boss, policy=policy, confirmed=True)


def an_hour_passes():
    tasks.start()
    run_jobs()


def tables_with(word):
    with connection.cursor() as cursor:
        cursor.execute(
            " UNION ".join(
                f"SELECT '{table}' FROM {table} each WHERE each::text ILIKE '%{word}%'"
                for table in connection.introspection.table_names()
            )
        )
        return {table for (table,) in cursor}


def live(model):
    return set(model.objects.filter(deleted_at=None).values_list("id", flat=True))


def test_what_is_old_goes_without_a_trace_or_an_event(ana, ben, boss, stored_images, monkeypatch):
    monkeypatch.setattr(services, "BATCH", 2)
    images = [tweets.upload_image(actor=ana, file=picture(), alt="Quokka").id for _ in range(2)]
    with days_ago(31):
        old = TweetFactory(actor=ana, text="#quokka @ben", parts={"image_ids": images[:1]})
        ask(ben, "Quokka?")
        tweets.retweet(actor=ben, tweet_id=old)
        root = CommentFactory(actor=ben, tweet_id=old, text="Quokka")
        CommentFactory(actor=ana, tweet_id=old, parent_id=root, text="Quokka")
        messaging.send_message(
            actor=ana, usernames=["ben"], text="Quokka", parts={"image_ids": images[1:]}
        )
    with days_ago(29):
        recent = TweetFactory(actor=ben, quote_id=old)
        answer = CommentFactory(actor=ben, tweet_id=old, text="Still here")
    tweets.edit_tweet(actor=ana, tweet_id=old, changes=Changes(text="Quokkas"))
    tweets.like_tweet(actor=ben, tweet_id=old)
    tweets.retweet(actor=boss, tweet_id=old)
    new_retweet = Tweet.objects.get(author_id=boss.id).id
    like_comment(actor=ana, comment_id=root)
    an_hour_passes()
    assert {"tweets_revision", "search_entry", "messaging_messageentry"} < tables_with("quokka")
    assert stored_images()
    assert selectors.preview(MONTH) == {"tweets": 2, "retweets": 2, "comments": 2, "messages": 1}
    Event.objects.all().delete()

    limit(boss)
    run_jobs()
    assert tables_with("quokka") == set()
    assert not stored_images()
    assert (live(Tweet), live(Comment)) == ({recent}, {answer})
    assert set(Tweet.objects.values_list("id", flat=True)) == {old, recent}
    assert (wrong_counts(), Message.objects.count()) == ({}, 0)
    assert Event.objects.get().subject_id == new_retweet
    assert not any(selectors.preview(MONTH).values())
    browser = signed_in(ben)
    assert "Still here" in browser.get(f"/comments/{answer}", follow=True).text
    as_ben = Api(ben)
    [conversation] = as_ben.get("conversations/?box=requests")["results"]
    assert (conversation["last_message"], conversation["unread_count"]) == (None, 0)
    assert browser.get("/messages/requests", follow=True).status_code == 200
    page = browser.get(f"/messages/{conversation['id']}", follow=True).text
    assert "erased 30 days after they were sent" in page
    assert "the beginning of your conversation" not in page


def test_pinned_threads_and_posts_under_review_wait(ana, ben, boss):
    with days_ago(40):
        pinned, accused, removed = TweetFactory.create_batch(3, actor=ana)
        piece, remark = (CommentFactory(actor=each, tweet_id=pinned) for each in (ana, ben))
    Comment.objects.filter(id=piece).update(continues=True)
    tweets.pin_tweet(actor=ana, tweet_id=pinned)
    waiting, decided = (reported(ben, tweet_id=each) for each in (accused, removed))
    moderation.decide(actor=boss, case_id=decided, measures=["removal"], reason="No.")
    appeal = moderation.appeal(actor=ana, sanction_id=standing(ana)[0].id, text="Why?")
    limit(boss)
    run_jobs()
    assert (live(Tweet), live(Comment)) == ({pinned, accused, removed}, {piece})
    assert not Comment.objects.filter(id=remark).exists()

    moderation.dismiss(actor=boss, case_id=waiting)
    moderation.decide_appeal(actor=boss, appeal_id=appeal, grant=False, answer="Because.")
    an_hour_passes()
    assert live(Tweet) == {pinned}
    assert signed_in(boss).get(f"/admin/moderation/case/{waiting}/change/").status_code == 200
    limit(boss, Retention(post_days=30, keeps_pinned=False))
    run_jobs()
    assert (live(Tweet), live(Comment)) == (set(), set())


def test_lifting_the_limit_stops_after_the_batch_that_was_begun(ana, ben, boss, monkeypatch):
    monkeypatch.setattr(services, "BATCH", 1)
    with days_ago(40):
        first, second = TweetFactory.create_batch(2, actor=ana)
        tweets.retweet(actor=ben, tweet_id=first)
    run_jobs()
    limit(boss, Retention(post_days=30))
    while first in live(Tweet):
        tasks.start()
        run_job(Job.objects.get())
    limit(boss, Retention())
    run_jobs()
    assert list(Tweet.objects.values_list("id", flat=True)) == [second]
    assert wrong_counts() == {}


def test_imports_count_by_their_original_dates(ana, boss):
    def archive():
        new = archives.tweet(2, "New", at=timezone.now() - timedelta(days=1))
        return archives.archive([archives.tweet(1, "Old"), new])

    imported(ana, archive())
    limit(boss)
    run_jobs()
    assert (texts(ana), ImportedPost.objects.count()) == (["New"], 1)
    again = imported(ana, archive())
    assert (again.preview.too_old, again.preview.already_here, texts(ana)) == (1, 1, ["New"])


def test_an_administrator_previews_and_confirms_and_members_are_told(ana, boss, mod):
    with days_ago(40):
        TweetFactory(actor=ana)
    run_jobs()
    assert signed_in(mod).get(PAGE).status_code == 403
    with pytest.raises(Forbidden):
        limit(mod)
    admin, browser = signed_in(boss), signed_in(ana)
    assert "How long things are kept" not in browser.get("/about").text
    for bad in ("6", "-1", "9" * 30):
        assert "Choose from 7 to 36,500 days" in admin.get(PAGE, {"post_days": bad}).text

    preview = f"{PAGE}?post_days=30&message_days="
    assert "<span>Tweets</span><b>1</b>" in admin.get(preview).text
    form = drawn(admin, preview)
    assert "Tick the box" in admin.post(PAGE, form).text
    assert (get_site().retention, Job.objects.count()) == (Retention(), 0)
    for _ in range(2):
        assert admin.post(PAGE, form | {"confirmed": "on"}).status_code == 302
    assert "days that posts are kept: 30" in LogEntry.objects.get(deed="change_site").detail
    for path in ("/about", "/settings/privacy/"):
        assert "erased 30 days after they were posted" in browser.get(path).text
    told = {"post_days": 30, "message_days": None, "keeps_pinned": False}
    assert Api().get("site/")["retention"] == told

    assert admin.post(PAGE, drawn(admin, f"{PAGE}?post_days=29")).status_code == 200
    assert admin.post(PAGE, drawn(admin, f"{PAGE}?post_days=60&keeps_pinned=on")).status_code == 302
    run_jobs()
    assert (get_site().retention, len(live(Tweet))) == (Retention(post_days=60), 1)
