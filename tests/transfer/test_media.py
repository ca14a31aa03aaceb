"""Videos, warnings, and what importing again adds to the posts that are here."""

from io import BytesIO
from unittest.mock import patch

import pytest
from django.core.management import call_command
from PIL import Image as Picture

from apps.comments import selectors as comments
from apps.comments.models import Comment
from apps.moderation.services.filtering import add_rules
from apps.transfer import selectors, services, summary
from apps.transfer.models import Import
from apps.tweets import services as tweets
from apps.tweets.models import Image, Video
from apps.tweets.services import images
from tests.clips import clip
from tests.factories import member
from tests.helpers import run_jobs, wrong_counts
from tests.transfer.archives import archive, tweet
from tests.transfer.helpers import counts, exported, previewed, texts, tweets_of
from tests.videos import convert_waiting, ready_video


def png(colour, width=40):
    file = BytesIO()
    Picture.new("RGB", (width, 30), colour).save(file, "PNG")
    return file.getvalue()


ITEMS = [
    tweet(1, "Watch", media=["v.mp4"]),
    tweet(2, "", media=["gif.mp4"]),
    tweet(3, "A photo", answers=1, media=["a.png"]),
    tweet(4, "", answers=2, media=["v.mp4"]),
]


def files():
    return {"1-v.mp4": clip(), "2-gif.mp4": clip(), "3-a.png": png("red"), "4-v.mp4": clip()}


def finish(member, run):
    services.start_import(actor=member, import_id=run.id)
    convert_waiting()
    return selectors.get_import(viewer=member, import_id=run.id)


def imported(member, items, files=None):
    return finish(member, previewed(member, archive(items, photos=files)))


def undo(member, run):
    services.undo_import(actor=member, import_id=run.id)
    run_jobs()


def thread(member, card):
    return comments.get_comment(viewer=member, comment_id=Comment.objects.get(tweet_id=card.id).id)


def test_videos_and_gifs_come_in_tweets_and_replies(ana):
    run = imported(ana, ITEMS, files())
    assert counts(run.report) == {"tweets": 2, "comments": 2, "photos": 1, "videos_imported": 3}
    assert run.preview == run.report
    video, gif = tweets_of(ana)
    assert (video.text, video.video.loops, gif.text, gif.video.loops) == ("Watch", False, "", True)
    assert thread(ana, gif).video
    assert counts(imported(ana, ITEMS, files()).report) == {"already_here": 4}
    undo(ana, run)
    assert (Video.objects.count(), texts(ana), wrong_counts()) == (0, [], {})


def test_further_videos_follow_as_comments_whatever_their_files_are_called(ana):
    items = [tweet(1, "Both", media=["a.mp4", "b.mp4", "c.mp4"])]
    both = {"1-b.mp4": clip(), "1-renamed.mp4": clip()}
    lost = {"videos": 1, "videos_unreadable": 1}
    run = imported(ana, items, both)
    assert counts(run.report) == {"tweets": 1, "comments": 1, "videos_imported": 2} | lost
    assert thread(ana, tweets_of(ana)[0]).video
    assert counts(imported(ana, items, both).report) == {"already_here": 1}


def test_importing_again_adds_what_was_missing_and_undoing_takes_only_that(ana, stored_images):
    imported(ana, ITEMS)
    [before] = tweets_of(ana)
    run = imported(ana, ITEMS, files())
    assert run.preview == run.report
    assert counts(run.report) == {
        "tweets": 1, "comments": 1, "photos": 1, "videos_imported": 3, "completed": 2,
    }  # fmt: skip
    after, _gif = tweets_of(ana)
    assert (after.id, bool(after.video), len(thread(ana, after).images)) == (before.id, True, 1)
    undo(ana, run)
    assert tweets_of(ana) == [before]
    assert (thread(ana, before).images, stored_images(), wrong_counts()) == ([], [], {})
    assert imported(ana, ITEMS, files()).report == run.report


def test_a_post_with_some_of_its_photos_gets_the_others_in_their_places(ana):
    items = [tweet(1, "Three", media=["a.png", "b.png", "c.png"])]
    photos = {"1-a.png": png("red", 41), "1-b.png": png("green", 42), "1-c.png": png("blue", 43)}
    imported(ana, items, {"1-b.png": photos["1-b.png"]})
    run = imported(ana, items, photos)
    assert counts(run.preview) == counts(run.report) == {"photos": 2, "completed": 1}
    assert [image.width for image in tweets_of(ana)[0].images] == [41, 42, 43]
    undo(ana, run)
    assert [image.width for image in tweets_of(ana)[0].images] == [42]


@pytest.mark.parametrize("after_preview", [False, True])
def test_what_was_deleted_or_removed_gains_nothing(ana, after_preview):
    items = [tweet(n, "Watch", media=["v.mp4"]) for n in (1, 2)]
    file = archive(items, photos={"1-v.mp4": clip(), "2-v.mp4": clip()})
    imported(ana, items)
    run = previewed(ana, file) if after_preview else None
    deleted, removed = tweets_of(ana)
    tweets.delete_tweet(actor=ana, tweet_id=deleted.id)
    tweets.remove_tweet(tweet_id=removed.id)
    report = finish(ana, run or previewed(ana, file)).report
    assert (counts(report), Video.objects.count()) == ({"deleted_here": 1, "removed": 1}, 0)


def test_the_word_filter_reads_the_descriptions_that_are_added(ana):
    boss = member("boss", is_staff=True, is_superuser=True)
    item = tweet(1, "Look", media=["a.png"])
    item["extended_entities"]["media"][0]["ext_alt_text"] = "A weasel"
    imported(ana, [item])
    add_rules(actor=boss, scope="word", patterns=["weasel"], effect="refuse")
    assert counts(imported(ana, [item], {"1-a.png": png("red")}).report) == {"filtered": 1}
    assert not Image.objects.exists()


def test_the_report_follows_the_conversions_and_a_failed_one_is_tried_again(ana, tmp_path, capsys):
    items = [tweet(n, "Watch", media=["v.mp4"]) for n in (1, 2)]
    path = tmp_path / "x.zip"
    path.write_bytes(archive(items, photos={"1-v.mp4": clip()[:60], "2-v.mp4": b"text"}).read())
    call_command("import_archive", "ana", str(path))
    assert capsys.readouterr().out.splitlines() == [
        "Imported 2 tweets, 0 comments, 0 images, 1 video.",
        "Left out: 1 video that is missing, damaged or over this site’s limits",
        "1 video has yet to be converted, and will then show in its post.",
    ]
    run_jobs()
    report = selectors.get_import(viewer=ana, import_id=Import.objects.get().id).report
    assert counts(report) == {"tweets": 2, "videos": 2, "videos_unreadable": 2}
    imported(ana, items, {"1-v.mp4": clip(), "2-v.mp4": clip()})
    assert all(card.video for card in tweets_of(ana))


def test_a_post_with_only_a_video_that_fails_goes_unless_it_has_answers(ana):
    items = [
        tweet(1, "", media=["v.mp4"]),
        tweet(2, "", answers=1, media=["v.mp4"]),
        tweet(3, "", media=["v.mp4"]),
        tweet(4, "More", answers=3),
    ]
    names = ["1-v.mp4", "2-v.mp4", "3-v.mp4"]
    run = previewed(ana, archive(items, photos=dict.fromkeys(names, clip()[:60])))
    services.start_import(actor=ana, import_id=run.id)
    run_jobs()
    assert counts(selectors.get_import(viewer=ana, import_id=run.id).report) == {
        "tweets": 1, "comments": 1, "empty": 2, "videos": 3, "videos_unreadable": 3,
    }  # fmt: skip
    [kept] = tweets_of(ana)
    assert (thread(ana, kept).text, wrong_counts()) == ("More", {})
    imported(ana, items, dict.fromkeys(names, clip()))
    assert [(bool(each.video), each.continuation_count) for each in tweets_of(ana)] == [
        (True, 1)
    ] * 2


def test_videos_stop_at_the_quota(ana):
    with patch.object(images, "STORAGE_QUOTA_BYTES", len(clip()) * 19 // 10):
        run = imported(ana, ITEMS[:2], files())
    assert counts(run.report) == {
        "tweets": 1, "videos_imported": 1, "empty": 1, "videos": 1, "videos_over_quota": 1,
    }  # fmt: skip


def test_the_report_of_an_older_roost_reads_as_it_did(ana):
    run = Import.objects.create(user_id=ana.id, origin="x", state="done", report={"videos": 201})
    report = selectors.get_import(viewer=ana, import_id=run.id).report
    assert summary.left_out(report) == ["201 videos and GIFs"]


def test_an_export_brings_its_videos_and_warnings(ana, ben):
    parts = {"video_id": ready_video(ana, alt="A heron"), "warning": "Fish", "sensitive": True}
    tweets.post_tweet(actor=ana, text="", parts=parts)
    file = exported(ana)
    assert counts(finish(ben, previewed(ben, file)).report) == {"tweets": 1, "videos_imported": 1}
    [card] = tweets_of(ben)
    assert (card.video.alt, card.warning, card.sensitive) == ("A heron", "Fish", True)
    assert counts(finish(ana, previewed(ana, file)).report) == {"already_here": 1}


def test_media_that_x_marked_as_sensitive_is_covered(ana):
    items = [tweet(1, media=["a.png"]), tweet(2, "A link")]
    imported(ana, [item | {"possibly_sensitive": True} for item in items], {"1-a.png": png("red")})
    assert [card.sensitive for card in tweets_of(ana)] == [True, False]
