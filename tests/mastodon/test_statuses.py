from io import BytesIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from apps.accounts.models import User
from apps.accounts.services import change_username
from apps.comments.models import Comment
from apps.core.ids import time_of
from apps.mastodon.times import timestamp
from apps.moderation.models import Report
from apps.posts import conversations
from apps.search.services import refresh_trends
from apps.tweets.models import Tweet
from apps.tweets.services import remove_tweet
from tests.api.client import picture
from tests.factories import member
from tests.helpers import run_jobs
from tests.mastodon.client import App


def lock(app):
    app.patch("v1/accounts/update_credentials", {"locked": True})


def upload(app):
    return app.upload("POST", "v2/media", 200, file=picture(), focus="0.0,0.0")["id"]


def test_links_are_whole_and_match_the_mentions_and_tags(as_ana, as_ben):
    status = as_ana.post("v1/statuses/", {"status": '@ben #Birds <b> "mention" href="/x'})
    [mention], [tag] = status["mentions"], status["tags"]
    assert (mention["id"], mention["acct"], tag["name"]) == (as_ben.id, "ben", "Birds")
    assert status["content"] == (
        f'<p><a class="u-url mention" href="{mention["url"]}">@ben</a> '
        '<a class="mention hashtag" rel="tag" href="http://testserver/tags/birds">#Birds</a> '
        "&lt;b&gt; &quot;mention&quot; href=&quot;/x</p>"
    )
    assert mention["url"].startswith("http://testserver/@ben")
    [found] = as_ben.get("v2/search?q=birds")["statuses"]
    assert (found["content"], found["tags"]) == (status["content"], [tag])


def test_default_pictures_are_png(as_ana):
    account = as_ana.get("v1/accounts/verify_credentials")
    for name in ("avatar", "header"):
        image = Image.open(BytesIO(as_ana.http.get(account[name]).content))
        assert image.format == "PNG"
        assert len(image.getcolors(2**16)) > 3


def test_a_time_always_has_a_fraction():
    assert timestamp(time_of(0)) == "2006-01-01T00:00:00.000Z"


@pytest.mark.parametrize(
    "extra",
    [
        *({"visibility": name} for name in ("unlisted", "private", "local")),
        {"poll": {"options": ["a"], "expires_in": 300}},
        {"spoiler_text": "x" * 201},
        {"sensitive": "perhaps"},
        {"scheduled_at": "2020-01-01T00:00:00Z"},
        {"content_type": "text/markdown"},
        {"local_only": True},
        {"status": "x" * 141},
        {"media_ids": ["1"]},
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(as_ana, extra):
    error = as_ana.post("v1/statuses", {"status": "Hi"} | extra, 422)["error"]
    assert error.startswith(f"{next(iter(extra))}: ")
    assert not Tweet.objects.exists()


def test_numbered_parameters_are_not_lost(as_ana):
    ids = [upload(as_ana), upload(as_ana)]
    status = as_ana.post("v1/statuses", {f"media_ids[{n}]": id_ for n, id_ in enumerate(ids)})
    assert [image["id"] for image in status["media_attachments"]] == ids
    as_ana.post("v1/statuses", {"status": "Hi", "visibility[0]": "direct"}, 403)


def test_unused_fields_are_accepted(as_ana):
    unused = {"poll": None, "spoiler_text": "", "sensitive": False, "media_ids": []}
    as_ana.say(**unused, in_reply_to_id=None, language="en", visibility="public")


def test_no_reply_or_boost_reaches_more_people_than_it_asked_for(as_ana, as_ben, as_cai):
    lock(as_ana), lock(as_cai)
    as_ana.post(f"v1/accounts/{as_cai.id}/follow")
    as_cai.post(f"v1/follow_requests/{as_ana.id}/authorize")
    own, public, theirs = as_ana.say(visibility="private"), as_ben.say(), as_cai.say()
    for thread in (public, as_ben.say(in_reply_to_id=public)):
        for asked in ("private", None):
            body = {"status": "Secret", "in_reply_to_id": thread, "visibility": asked}
            assert "visibility" in as_ana.post("v1/statuses", body, 422)["error"]
        as_ana.post("v1/statuses", body | {"visibility": "direct"}, 403)
    assert not Comment.objects.filter(text="Secret").exists()
    as_ben.post(f"v1/statuses/{public}/reblog", {"visibility": "private"}, 422)
    for thread, asked, given in [
        (own, "private", "private"),
        (public, "public", "public"),
        (theirs, "public", "private"),
        (theirs, "private", "private"),
        (theirs, None, "private"),
    ]:
        reply = as_ana.say(in_reply_to_id=thread, visibility=asked)
        assert as_ana.get(f"v1/statuses/{reply}")["visibility"] == given


def test_a_reply_loses_nothing_silently(as_ana):
    tweet = as_ana.say()
    quoting = {"status": "Hi", "in_reply_to_id": tweet, "quoted_status_id": tweet}
    as_ana.post("v1/statuses", quoting, 422)
    reply = as_ana.say(in_reply_to_id=tweet)
    for action in ("reblog", "bookmark", "pin"):
        as_ana.post(f"v1/statuses/{reply}/{action}", status=422)


def test_a_key_posts_once(as_ana):
    for key, extra in (("a", {}), ("b", {"in_reply_to_id": as_ana.say()})):
        body, headers = {"status": "Once", **extra}, {"Idempotency-Key": key}
        first, second = (as_ana.post("v1/statuses", body, headers=headers) for _ in range(2))
        assert first["id"] == second["id"]
        as_ana.post("v1/statuses", body | {"status": "Other"}, 409, headers=headers)


def test_a_boost_is_undone_by_either_id(as_ana, as_ben):
    tweet = as_ben.say()
    boost = as_ana.post(f"v1/statuses/{tweet}/reblog")
    assert (boost["reblog"]["id"], boost["account"]["id"]) == (tweet, as_ana.id)
    assert boost["uri"] != boost["reblog"]["uri"]
    undone = as_ana.post(f"v1/statuses/{boost['id']}/unreblog")
    assert (undone["id"], undone["reblogged"], undone["reblogs_count"]) == (tweet, False, 0)


def test_a_context_is_the_thread_in_top_order(as_ana, as_ben, as_cai, monkeypatch):
    tweet = as_ana.say()
    best, other = as_ben.say(in_reply_to_id=tweet), as_ben.say(in_reply_to_id=tweet)
    first = as_cai.say(in_reply_to_id=best)
    answer = as_ben.say(in_reply_to_id=first)
    later = [as_ana.say(in_reply_to_id=best) for _ in range(3)]

    def context(id_, side):
        found = as_ana.get(f"v1/statuses/{id_}/context")[side]
        return [(s["id"], s["in_reply_to_id"], s["in_reply_to_account_id"]) for s in found]

    assert context(tweet, "descendants") == [
        (best, tweet, as_ana.id),
        (first, best, as_ben.id),
        (answer, first, as_cai.id),
        *((id_, best, as_ben.id) for id_ in later),
        (other, tweet, as_ana.id),
    ]
    assert [row[0] for row in context(answer, "ancestors")] == [tweet, best, first]
    assert [row[0] for row in context(first, "descendants")] == [answer]
    as_ana.post(f"v1/accounts/{as_cai.id}/block")
    assert context(best, "descendants")[0] == (answer, best, as_ben.id)
    as_ben.delete(f"v1/statuses/{best}", 200)
    assert context(tweet, "descendants")[0] == (answer, best, None)
    monkeypatch.setattr(conversations, "MOST_COMMENTS", 1)
    assert other not in [row[0] for row in context(tweet, "descendants")]


HIDINGS = {
    "block": lambda ana, ben, ids: ben.post(f"v1/accounts/{ana.id}/block"),
    "suspend": lambda ana, ben, ids: User.objects.filter(id=ben.id).update(
        suspended_until="2999-01-01T00:00Z"
    ),
    "protect": lambda ana, ben, ids: (
        lock(ben),
        ben.post(f"v1/accounts/{ana.id}/remove_from_followers"),
    ),
    "delete": lambda ana, ben, ids: [ben.delete(f"v1/statuses/{id_}", 200) for id_ in ids],
    "remove": lambda ana, ben, ids: (
        remove_tweet(tweet_id=int(ids[0])),
        ben.delete(f"v1/statuses/{ids[1]}", 200),
    ),
}


@pytest.mark.parametrize("hide", HIDINGS)
def test_what_is_hidden_is_gone_everywhere(as_ana, as_ben, as_cai, hide):
    as_ana.post(f"v1/accounts/{as_ben.id}/follow")
    tweet = as_ben.say("secret #birds @ana")
    comment = as_ben.say("secret @ana", in_reply_to_id=tweet)
    boost = as_cai.post(f"v1/statuses/{tweet}/reblog")["id"]
    for id_, action in ((tweet, "favourite"), (tweet, "bookmark"), (comment, "favourite")):
        as_ana.post(f"v1/statuses/{id_}/{action}")
    as_ben.post(f"v1/statuses/{tweet}/pin")
    run_jobs()
    paths = [
        *(f"v1/timelines/{name}" for name in ("home", "public", "public?min_id=0", "tag/birds")),
        *(f"v1/{name}" for name in ("favourites", "bookmarks", "notifications")),
        *(f"v1/notifications/{id_}" for id_ in as_ana.ids("v1/notifications")),
        *(f"v1/statuses/{id_}" for id_ in (tweet, comment, boost)),
        *(f"v1/statuses/{id_}/context" for id_ in (tweet, comment)),
        *(f"v1/accounts/{as_ben.id}/statuses?{q}" for q in ("", "pinned=1", "exclude_reblogs=1")),
        f"v1/accounts/{as_cai.id}/statuses",
        "v2/search?q=secret",
        f"v2/search?q=http://testserver/@ben/{tweet}",
    ]
    assert [path for path in paths if "secret" not in as_ana.send("GET", path).text] == []
    HIDINGS[hide](as_ana, as_ben, (tweet, comment))
    assert [path for path in paths if "secret" in as_ana.send("GET", path).text] == []
    for id_ in (tweet, comment):
        as_ana.post("v1/statuses", {"status": "Hi", "in_reply_to_id": id_}, 404)
        for action in ("favourite", "unfavourite", "reblog", "bookmark"):
            as_ana.post(f"v1/statuses/{id_}/{action}", status=404)
        for who in ("favourited_by", "reblogged_by"):
            as_ana.get(f"v1/statuses/{id_}/{who}", 404)


def test_a_block_looks_like_a_missing_account(as_ana, as_ben):
    as_ben.post(f"v1/accounts/{as_ana.id}/block")
    blocker, missing = as_ana.get(f"v1/accounts/relationships?id[]={as_ben.id}&id[]=0")
    assert blocker | {"id": "0"} == missing
    as_ana.get(f"v1/accounts/{as_ben.id}", 404), as_ana.get("v1/accounts/lookup?acct=ben", 404)


def test_only_the_blocker_can_resolve_a_name_to_unblock_it(as_ana, as_ben):
    as_ben.post(f"v1/accounts/{as_ana.id}/block")
    assert as_ben.ids("v1/accounts/search?q=ana&resolve=true") == [as_ana.id]
    assert as_ben.ids("v1/accounts/search?q=ana") == []
    assert as_ana.ids("v1/accounts/search?q=ben&resolve=true") == []


def test_trends_are_hashtags_with_a_history(as_ana, as_ben):
    as_ana.say("#Swifts"), as_ben.say("#Swifts")
    refresh_trends()
    [trend] = as_ana.get("v1/trends/tags")
    assert (trend["name"], trend["history"][0]["accounts"]) == ("Swifts", "2")
    assert as_ana.get("v1/trends/tags?offset=1") == []


def test_lookup_finds_a_member_by_a_former_name(as_ana, ben):
    change_username(actor=ben, username="benny")
    assert as_ana.get("v1/accounts/lookup?acct=ben")["username"] == "benny"


def test_an_address_on_another_host_is_somebody_else(as_ana):
    assert as_ana.get("v1/accounts/lookup?acct=@ana@testserver")["id"] == as_ana.id
    as_ana.get("v1/accounts/lookup?acct=ana@elsewhere.example", 404)
    assert as_ana.get("v1/accounts/search?q=ana@elsewhere.example") == []


@pytest.mark.parametrize(
    "extra",
    [
        {"bot": True},
        {"indexable": False},
        {"source": {"privacy": "unlisted"}},
        {"note": "x" * 161},
        {"avatar": "not a file"},
        {"fields_attributes": [{"name": "Pronouns", "value": ""}]},
    ],
)
def test_a_refused_profile_changes_nothing(as_ana, extra):
    body = {"display_name": "Ana", "locked": True} | extra
    as_ana.patch("v1/accounts/update_credentials", body, 422)
    account = as_ana.get("v1/accounts/verify_credentials")
    assert (account["display_name"], account["locked"]) == ("ana", False)


def test_a_report_reaches_the_moderators_even_across_a_block(as_ana, as_ben):
    tweet = as_ben.say()
    ids = [tweet, as_ben.say(in_reply_to_id=tweet)]
    as_ana.post(f"v1/accounts/{as_ben.id}/block")
    body = {"account_id": as_ben.id, "comment": "Look", "category": "spam"}
    as_ana.post("v1/reports", body | {"status_ids": [*ids, "5"]}, 404)
    assert not Report.objects.exists()
    as_ana.post("v1/reports", body | {"status_ids": ids}), as_ana.post("v1/reports", body)
    assert sorted(Report.objects.values_list("case__kind", "category", "note")) == [
        (kind, "spam", "Look") for kind in ("account", "comment", "tweet")
    ]


def test_statements_do_not_grow_with_a_list(as_ana):
    tweet = as_ana.say()
    paths = ["v1/timelines/home", "v1/notifications", f"v1/statuses/{tweet}/context"]

    def grow():
        other = App(member())
        as_ana.post(f"v1/accounts/{other.id}/follow")
        other.say("@ana"), other.say(in_reply_to_id=other.say(in_reply_to_id=tweet))
        run_jobs()

    def statements(path, *, items):
        as_ana.get(path)
        with CaptureQueriesContext(connection) as queries:
            found = as_ana.get(path)
        assert len(found["descendants"] if "context" in path else found) >= items, path
        return len(queries)

    grow()
    few = [statements(path, items=1) for path in paths]
    for _ in range(4):
        grow()
    assert [statements(path, items=5) for path in paths] == few
    assert few[0] == 3


def test_a_reply_carries_images(as_ana, as_ben):
    tweet, image = as_ana.say(), str(as_ben.image())
    reply = {"status": "Look", "in_reply_to_id": tweet, "media_ids": [image]}
    assert as_ana.post("v1/statuses", reply, 422)["error"].startswith("media_ids: ")
    as_ben.post("v1/statuses", reply)
    [status] = as_ana.get(f"v1/statuses/{tweet}/context")["descendants"]
    assert [each["id"] for each in status["media_attachments"]] == [image]
