from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from apps.accounts.models import User
from apps.comments import selectors as comments
from apps.comments.models import Comment
from apps.comments.services import post_comment
from apps.core.errors import Conflict, Forbidden, NotFound
from apps.core.ids import first_id_at
from apps.follows.services import follow
from apps.notifications.models import Notification
from apps.outbox.models import Job
from apps.search.models import Entry, TagUse
from apps.search.selectors import search_tweets
from apps.timelines.selectors import home_timeline
from apps.timelines.services import reset_timelines
from apps.transfer import selectors, services
from apps.transfer.models import Import, ImportedPost, StagedPost
from apps.transfer.services import import_batches, import_posts
from apps.tweets import services as tweets
from apps.tweets.models import Tweet
from apps.tweets.services import images
from tests.factories import fresh
from tests.helpers import at_once, run_jobs, wrong_counts
from tests.media import picture, served
from tests.transfer.archives import LAYOUTS, START, archive, many_tweets, tweet
from tests.transfer.helpers import counts, imported, previewed, texts, tweets_of

PNG = picture().read()


@pytest.fixture
def short_steps(monkeypatch):
    monkeypatch.setattr(import_batches, "POSTS_A_STEP", 2)
    monkeypatch.setattr("apps.transfer.erasure.posts.BATCH", 2)


def home(reader):
    return [card.text for card in home_timeline(viewer=fresh(reader)).results]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_comes_in_whole(ana, layout, stored_zips):
    link = {"https://t.co/abc": "https://example.org/?a=1&copy=2"}
    items = [
        tweet(4, "Two birds", media=["a.png", "b.png"]),
        tweet(1, "Fish &amp; chips &lt;3 &amp;amp; https://t.co/abc", links=link),
        tweet(5, "RT @someone: not mine"),
        tweet(2, "long " * 100 + "heron"),
        tweet(3, "@other yes", answers=777),
    ]
    file = archive(items, photos={"4-a.png": PNG, "4-b.png": PNG}, **LAYOUTS[layout])
    run = imported(ana, file)
    assert run.state == "done"
    assert counts(run.report) == {"tweets": 3, "photos": 2, "retweets": 1, "replies": 1}
    assert run.preview == run.report
    first, second, third = tweets_of(ana)
    assert first.text == "Fish & chips <3 &amp; https://example.org/?a=1&copy=2"
    assert first.created_at == START + timedelta(minutes=1)
    assert (second.text, third.text) == ("long " * 100 + "heron", "Two birds")
    assert [served(ana, image.url) for image in third.images] == ["public"] * 2
    assert [card.id for card in search_tweets(viewer=ana, query="heron").results] == [second.id]
    assert (stored_zips(), StagedPost.objects.count(), wrong_counts()) == ([], 0, {})


def test_a_preview_changes_nothing_and_can_be_discarded(ana, stored_zips):
    run = previewed(ana, archive([tweet(1)]))
    assert (run.state, run.audience, counts(run.preview)) == ("ready", "everyone", {"tweets": 1})
    assert len(stored_zips()) == 1
    with pytest.raises(Conflict, match="another import"):
        services.upload_archive(actor=ana, file=archive([]))
    services.undo_import(actor=ana, import_id=run.id)
    run_jobs()
    assert (texts(ana), stored_zips(), StagedPost.objects.count()) == ([], [], 0)
    with pytest.raises(Conflict):
        services.start_import(actor=ana, import_id=run.id)


def test_an_abandoned_upload_expires(ana, ben, stored_zips):
    old, _new = previewed(ana, archive([tweet(1)])), previewed(ben, archive([tweet(1)]))
    Import.objects.filter(id=old.id).update(created_at=timezone.now() - timedelta(hours=25))
    services.expire_uploads()
    run_jobs()
    assert [run.state for run in Import.objects.order_by("id")] == ["discarded", "ready"]
    assert len(stored_zips()) == StagedPost.objects.count() == 1


def test_replies_to_oneself_become_a_thread(ana, short_steps):
    items = [
        tweet(1, "one"),
        tweet(2, "two", answers=1),
        tweet(3, "three", answers=2, media=["a.png"]),
        tweet(4, "", answers=3, media=["b.png"]),
        tweet(5, "", answers=4, media=["missing.png"]),
        tweet(6, "", answers=5),
        tweet(7, "five", answers=6),
        tweet(8, "@other hm", answers=777),
        tweet(9, "and more", answers=8),
    ]
    run = imported(ana, archive(items, photos={"3-a.png": PNG, "4-b.png": PNG}))
    both = {"tweets": 1, "replies": 2}
    assert run.preview == run.report
    assert counts(run.report) == both | {
        "comments": 4,
        "photos": 2,
        "empty": 2,
        "photos_unreadable": 1,
    }
    pieces = comments.thread(viewer=ana, tweet_id=tweets_of(ana)[0].id).results
    assert [piece.text for piece in pieces if piece.continues] == ["two", "three", "", "five"]
    assert [len(piece.images) for piece in pieces] == [0, 1, 1, 0]
    assert wrong_counts() == {}


def test_edits_long_posts_videos_and_faulty_items(ana):
    whole = "A long story begins, and it goes on https://t.co/n " + "and on " * 3000 + "& ends."
    note = {
        "createdAt": (START + timedelta(minutes=4, seconds=1)).isoformat(),
        "core": {
            "text": whole,
            "urls": [{"shortUrl": "https://t.co/n", "expandedUrl": "https://example.org/n"}],
        },
    }
    items = [
        tweet(1, "Tpyo", versions=[1, 3]),
        tweet(3, "Typo", versions=[1, 3]),
        tweet(4, "A long story begins, and it… https://t.co/more"),
        tweet(14, "A long story", at=START + timedelta(minutes=4)),
        tweet(5, "Watch", media=["v.mp4"]),
        tweet(6, "", media=["v.mp4"]),
        tweet(7, "Of the first version", answers=1),
        tweet(8, at=datetime(1999, 1, 1, tzinfo=UTC)),
        tweet(9, at=timezone.now() + timedelta(days=1)),
        tweet(10) | {"created_at": "Sat Feb 31 12:00:00 +0000 2020"},
        tweet(11, "nul \0"),
        tweet(12, "half \ud83d"),
        tweet(2**70, at=START),
        tweet(13, "Lost", media=["gone.png", "broken.png"]),
        tweet(13, "Lost"),
        "nonsense",
    ]
    run = imported(ana, archive(items, notes=[note], photos={"13-broken.png": PNG[:40]}))
    expanded = whole.replace("https://t.co/n", "https://example.org/n")
    assert texts(ana) == ["Typo", expanded, "A long story", "Watch", "Lost"]
    assert tweets_of(ana)[0].comment_count == 1
    assert counts(run.report) == {
        "tweets": 5, "comments": 1, "old_versions": 1, "empty": 1,
        "videos": 2, "videos_unreadable": 2,
        "impossible_dates": 2, "unreadable": 5, "photos_unreadable": 2, "duplicates": 1,
    }  # fmt: skip


def test_it_is_quiet_and_followers_see_each_tweet_at_its_date(ana, ben):
    follow(actor=ben, user_id=ana.id)
    tweets.post_tweet(actor=ana, text="Today")
    run_jobs()
    assert home(ben) == ["Today"]
    told = Notification.objects.count()
    run = imported(ana, archive([tweet(1, "@ben look #birds"), tweet(2, "@ben again", answers=1)]))
    assert home(ben) == ["Today", "@ben look #birds"]
    assert "mention" not in tweets_of(ana)[0].html + Comment.objects.get().html
    assert (Notification.objects.count(), TagUse.objects.get().quiet) == (told, True)
    services.undo_import(actor=ana, import_id=run.id)
    assert set(Job.objects.values_list("queue", flat=True)) == {"slow"}
    run_jobs()
    assert home(ben) == ["Today"]


def test_the_followers_of_a_celebrity_who_has_not_posted_since_see_it_too(ana, ben, settings):
    settings.ROOST_CELEBRITY_FOLLOWERS = 1
    follow(actor=ben, user_id=ana.id)
    reset_timelines()
    assert home(ben) == []
    imported(ana, archive([tweet(1, "Long ago")]))
    assert home(ben) == ["Long ago"]


def test_a_later_archive_adds_only_what_is_new(ana):
    items = [tweet(1, "one"), tweet(2, "regretted"), tweet(3, "three", answers=1)]
    imported(ana, archive(items))
    tweets.delete_tweet(actor=ana, tweet_id=tweets_of(ana)[1].id)
    run = imported(ana, archive([*items, tweet(4, "four", answers=3), tweet(5, "one")]))
    assert counts(run.report) == {"tweets": 1, "comments": 1, "already_here": 2, "deleted_here": 1}
    assert texts(ana) == ["one", "one"]
    assert Comment.objects.get(text="four").continues
    assert wrong_counts() == {}


def test_one_second_holds_any_number_of_posts_by_several_members(ana, ben):
    crowd = [tweet(n, f"n{n}", at=START, answers=1 if n % 3 == 0 else None) for n in range(1, 4201)]
    runs = [previewed(ana, archive(crowd)), previewed(ben, archive(crowd[:300]))]
    for member, run in zip((ana, ben), runs, strict=True):
        services.start_import(actor=member, import_id=run.id)

    def work(run):
        while services.advance(import_id=run.id):
            pass

    at_once(*(lambda run=run: work(run) for run in runs * 2))
    ids = [
        *Tweet.objects.values_list("id", flat=True),
        *Comment.objects.values_list("id", flat=True),
    ]
    assert len(set(ids)) == len(ids) == 4500
    assert first_id_at(START) <= min(ids) < max(ids) < first_id_at(START + timedelta(seconds=1))
    assert texts(ben) == [f"n{n}" for n in range(1, 301) if n % 3]
    assert wrong_counts() == {}


def test_a_worker_that_dies_in_a_step_leaves_nothing_twice(ana, short_steps, monkeypatch):
    run = previewed(ana, archive(many_tweets(12)))
    services.start_import(actor=ana, import_id=run.id)
    services.advance(import_id=run.id)
    with monkeypatch.context() as patch:
        patch.setattr(import_posts.staging, "drop_staged", lambda ids: exit())
        with pytest.raises(SystemExit):
            services.advance(import_id=run.id)
    assert selectors.get_import(viewer=ana, import_id=run.id).percent == 16
    run_jobs()
    report = selectors.get_import(viewer=ana, import_id=run.id).report
    assert counts(report) == {"tweets": 11, "comments": 1}
    assert (Tweet.objects.count(), Entry.objects.count(), wrong_counts()) == (11, 11, {})


def test_undoing_takes_back_the_import_and_keeps_what_others_wrote(
    ana, ben, short_steps, stored_images
):
    items = [tweet(1, "one", media=["a.png"]), tweet(2, "two", answers=1), tweet(3, answers=2)]
    items += [tweet(4, "four"), tweet(5, "five", answers=4)]
    run = imported(ana, archive(items, photos={"1-a.png": PNG}))
    one, four = tweets_of(ana)
    own = tweets.post_tweet(actor=ana, text="Written here")
    tweets.like_tweet(actor=ben, tweet_id=one.id)
    tweets.retweet(actor=ben, tweet_id=one.id)
    tweets.pin_tweet(actor=ana, tweet_id=one.id)
    five = Comment.objects.get(text="five").id
    post_comment(actor=ben, tweet_id=four.id, parent_id=five, text="Mine")
    with pytest.raises(NotFound):
        services.undo_import(actor=ben, import_id=run.id)
    services.undo_import(actor=ana, import_id=run.id)
    run_jobs()
    assert selectors.get_import(viewer=ana, import_id=run.id).state == "undone"
    assert dict(Tweet.objects.values_list("id", "text")) == {four.id: "", own: "Written here"}
    [placeholder] = comments.thread(viewer=ben, tweet_id=four.id).results
    assert (placeholder.deleted, placeholder.replies[0].text) == (True, "Mine")
    assert (stored_images(), ImportedPost.objects.count(), Entry.objects.count()) == ([], 0, 1)
    assert wrong_counts() == {}
    again = imported(ana, archive(items, photos={"1-a.png": PNG}))
    assert counts(again.report) == {"tweets": 2, "comments": 3, "photos": 1}


def test_undoing_and_importing_again_does_not_restore_a_removed_tweet(ana):
    run = imported(ana, archive([tweet(1, "bad"), tweet(2, "good")]))
    tweets.remove_tweet(tweet_id=tweets_of(ana)[0].id)
    services.undo_import(actor=ana, import_id=run.id)
    run_jobs()
    imported(ana, archive([tweet(1, "bad"), tweet(2, "good")]))
    assert (texts(ana), wrong_counts()) == (["good"], {})


@pytest.mark.parametrize("sanction", ["suspended_until", "read_only_until"])
def test_a_sanction_stops_an_import_and_refuses_the_next(ana, short_steps, stored_zips, sanction):
    run = previewed(ana, archive(many_tweets(6)))
    services.start_import(actor=ana, import_id=run.id)
    services.advance(import_id=run.id)
    User.objects.filter(id=ana.id).update(**{sanction: timezone.now() + timedelta(days=1)})
    run_jobs()
    run = selectors.get_import(viewer=ana, import_id=run.id)
    assert (run.state, run.report.tweets, Tweet.objects.count()) == ("failed", 2, 2)
    assert run.error.startswith("Your account is")
    assert (stored_zips(), StagedPost.objects.count()) == ([], 0)
    with pytest.raises(Forbidden):
        services.upload_archive(actor=fresh(ana), file=archive([]))


def test_photos_stop_at_the_quota_and_the_text_still_comes(ana, monkeypatch):
    tweets.upload_image(actor=ana, file=picture())
    monkeypatch.setattr(images, "STORAGE_QUOTA_BYTES", 2 * images.Image.objects.get().byte_count)
    items = [tweet(n, "Look", media=["a.png"]) for n in (1, 2)]
    run = imported(ana, archive(items, photos={"1-a.png": PNG, "2-a.png": PNG}))
    assert counts(run.report) == {"tweets": 2, "photos": 1, "photos_over_quota": 1}


def test_the_command_needs_no_worker_and_clears_a_waiting_preview(ana, tmp_path, capsys):
    previewed(ana, archive([tweet(9, "Never started")]))
    path = tmp_path / "twitter.zip"
    path.write_bytes(archive([tweet(1), tweet(2, "RT @a: b")]).read())
    call_command("import_archive", "ANA", str(path))
    assert (
        capsys.readouterr().out == "Imported 1 tweet, 0 comments, 0 images.\nLeft out: 1 retweet\n"
    )
    assert texts(ana) == ["Hello"]
    assert path.exists()
    for name, file, cause in (("nobody", path, "No account"), ("ana", tmp_path, "Cannot read")):
        with pytest.raises(CommandError, match=cause):
            call_command("import_archive", name, str(file))
