"""One step of an import: its memory, and the writes that meet it."""

import tracemalloc

import pytest

from apps.transfer import selectors, services
from apps.tweets import counters
from apps.tweets.models import Like, Tweet
from apps.tweets.services import like_tweet
from tests.helpers import at_once, run_jobs, wrong_counts
from tests.transfer.archives import START, archive, tweet
from tests.transfer.helpers import imported, previewed

MOST_BYTES = 40_000_000


def wide_text(length):
    """One emoji makes Python keep every character in four bytes."""
    return "🐦" + "a" * length


def peak_of_a_step(import_id):
    tracemalloc.start()
    try:
        services.advance(import_id=import_id)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_oversized_posts_are_dropped_as_they_are_read(ana):
    file = archive([tweet(id_, wide_text(900_000)) for id_ in range(1, 21)])
    import_id = services.upload_archive(actor=ana, file=file)
    assert peak_of_a_step(import_id) < MOST_BYTES
    run_jobs()
    assert selectors.get_import(viewer=ana, import_id=import_id).preview.unreadable == 20


@pytest.mark.parametrize("kind", ["tweets", "notes"])
def test_a_step_loads_only_the_long_texts_that_it_brings_in(ana, kind):
    text = wide_text(100_000)
    if kind == "tweets":
        file = archive([tweet(id_, text) for id_ in range(1, 151)])
    else:
        note = {"createdAt": START.isoformat(), "core": {"text": text}}
        file = archive([tweet(1, "Another…", at=START)], notes=[note] * 150)
    import_id = previewed(ana, file).id
    services.start_import(actor=ana, import_id=import_id)
    assert peak_of_a_step(import_id) < MOST_BYTES


def test_a_like_that_is_on_its_way_as_its_tweet_is_undone_does_not_fail(ana, ben, monkeypatch):
    import_id = imported(ana, archive([tweet(1)])).id
    services.undo_import(actor=ana, import_id=import_id)
    count = counters.LIKES.add

    def count_after_a_step(*arguments):
        at_once(lambda: services.advance(import_id=import_id))
        count(*arguments)

    monkeypatch.setattr(counters.LIKES, "add", count_after_a_step)
    like_tweet(actor=ben, tweet_id=Tweet.objects.get().id)
    assert Tweet.objects.get().deleted_at
    run_jobs()
    assert (Tweet.objects.count(), Like.objects.count(), wrong_counts()) == (0, 0, {})
