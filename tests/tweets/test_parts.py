"""What holds for every part of a post, in a tweet and in a comment alike."""

import json
from io import BytesIO
from secrets import token_hex
from zipfile import ZipFile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.accounts.models import User
from apps.comments.selectors import hidden_comments
from apps.comments.services import delete_comment, post_comment, set_comment_hidden
from apps.core.errors import Conflict, NotFound
from apps.posts.media import open_media
from apps.posts.selectors import get_post
from apps.transfer.exporting import write_export
from apps.tweets.parts import PARTS, PartCards
from apps.tweets.services import delete_tweet, post_tweet, upload_image
from tests.api.client import picture
from tests.factories import TweetFactory
from tests.polls.helpers import poll_input
from tests.videos import ready_video

# For each part, a function that makes a new input each time.
SAMPLES = {
    "warning": lambda actor: f"Spoilers {token_hex(4)}",
    "sensitive": lambda actor: True,
    "images": lambda actor: [upload_image(actor=actor, file=picture()).id],
    "poll": lambda actor: poll_input(options=["Heron", token_hex()]),
    "video": ready_video,
}


class AsTweet:
    file = "tweets.json"

    def __init__(self, starter):
        self.post = post_tweet
        self.delete = lambda actor, id_: delete_tweet(actor=actor, tweet_id=id_)


class AsComment:
    file = "comments.json"

    def __init__(self, starter):
        self.thread = TweetFactory(actor=starter)
        self.post = lambda **fields: post_comment(tweet_id=self.thread, **fields)
        self.delete = lambda actor, id_: delete_comment(actor=actor, comment_id=id_)


# A link card takes no input, and has the same tests in tests/link_cards.
@pytest.fixture(
    params=[
        pytest.param((part, kind), id=f"{part.name}-{kind.__name__}")
        for part in PARTS
        for kind in ([AsTweet, AsComment] if part.in_comments else [AsTweet])
        if part.name != "card"
    ]
)
def case(request):
    return request.param


@pytest.fixture
def part(case):
    return case[0]


@pytest.fixture
def kind(case, ben):
    return case[1](ben)


def sample(part, actor):
    return {part.input_name: SAMPLES[part.name](actor)}


def test_cards_have_a_field_for_each_part():
    assert set(PartCards.__struct_fields__) - {"marked", "language"} == {
        part.name for part in PARTS
    }


def test_a_part_is_loaded_with_its_post_exported_and_erased(ana, ben, kind, part):
    plain = kind.post(actor=ana, text="Plain")
    post_id = kind.post(actor=ana, text="Look", parts=sample(part, ana))
    with CaptureQueriesContext(connection) as without:
        assert not get_post(viewer=ben, post_id=plain).has_parts
    with CaptureQueriesContext(connection) as with_part:
        assert getattr(get_post(viewer=ben, post_id=post_id), part.name)
    assert len(with_part) == len(without)

    write_export(User.objects.get(id=ana.id), file := BytesIO())
    exported = json.loads(ZipFile(file).read(kind.file))
    assert [bool(post[part.name]) for post in exported] == [False, True]

    stored = [model.objects.filter(post_id=post_id) for model in part.models]
    assert any(rows.exists() for rows in stored) or not part.models
    kind.delete(ana, post_id)
    assert not any(rows.exists() for rows in stored)


def test_a_repeat_must_have_the_same_part(ana, kind, part):
    request = {"actor": ana, "text": "Look", "idempotency_key": "k"}
    given = sample(part, ana)
    assert kind.post(**request, parts=given) == kind.post(**request, parts=given)
    for other in (each for each in (sample(part, ana), {}) if each != given):
        with pytest.raises(Conflict):
            kind.post(**request, parts=other)


def test_a_comments_image_has_its_threads_audience(ana, ben, cai):
    thread = TweetFactory(actor=ben)
    parts = {"image_ids": SAMPLES["images"](ana)}
    comment_id = post_comment(actor=ana, tweet_id=thread, text="", parts=parts)
    name = get_post(viewer=cai, post_id=comment_id).images[0].url.removeprefix("/media/")

    def is_public(viewer):
        media = open_media(viewer=viewer, name=name)
        media.file.close()
        return media.public

    assert is_public(cai)
    User.objects.filter(id=ben.id).update(protected=True)
    assert not is_public(ben)
    with pytest.raises(NotFound):
        is_public(cai)

    User.objects.filter(id=ben.id).update(protected=False)
    set_comment_hidden(actor=ben, comment_id=comment_id, hidden=True)
    assert hidden_comments(viewer=ben, tweet_id=thread).results[0].images
    assert not is_public(ben)
    with pytest.raises(NotFound):
        is_public(cai)


def test_deleting_a_post_leaves_the_tables_of_other_parts_alone(ana):
    post_id = post_tweet(actor=ana, text="Hello", parts={"warning": "Fish"})
    with CaptureQueriesContext(connection) as queries:
        delete_tweet(actor=ana, tweet_id=post_id)
    tables = {model._meta.db_table for part in PARTS for model in part.models}
    named = [{table for table in tables if table in query["sql"]} for query in queries]
    assert list(filter(None, named)) == [tables, {"tweets_contentwarning"}]
