"""From upload to playing, through the pages without JavaScript and through both APIs."""

import json
import re
import time
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest

from apps.accounts import signatures
from apps.accounts.models import User
from apps.core.view_policy import WAIT_FOR_HEADER
from apps.moderation.models import Snapshot
from apps.transfer.exporting import write_export
from apps.tweets.models import Tweet, Video
from apps.tweets.selectors import get_tweet
from apps.tweets.services import delete_tweet, videos
from tests.api.client import Api, picture
from tests.clips import clip
from tests.factories import TweetFactory
from tests.helpers import run_jobs
from tests.mastodon.client import App
from tests.moderation.helpers import fields_in, reported, signed_in
from tests.scheduling.helpers import schedule
from tests.scheduling.test_scheduling import its_time_comes
from tests.videos import convert_waiting, ready_video, recording

pytestmark = pytest.mark.usefixtures("stored")


def cut_short():
    file = BytesIO(clip()[:900])
    file.name = "cut.mp4"
    return file


@pytest.fixture
def tweet(ana):
    tweet_id = TweetFactory(actor=ana, parts={"video_id": ready_video(ana, alt="Waves")})
    return get_tweet(viewer=ana, tweet_id=tweet_id)


def test_roosts_api(ana, ben, client, stored):
    api, once = Api(ana), {"Idempotency-Key": "k"}
    first, again = (api.upload("POST", "videos/", 201, once, file=recording()) for _ in range(2))
    assert first == again
    assert (first["state"], first["url"]) == ("processing", None)
    path, body = f"videos/{first['id']}/", {"video_id": first["id"]}
    assert "still being converted" in str(api.post("tweets/", body, 400))
    run_jobs()
    ready = api.patch(path, {"alt": "Bars"})
    assert ready == api.get(path)
    assert [ready[name] for name in ("state", "percent", "width", "height")] == [
        "ready",
        100,
        64,
        48,
    ]
    assert client.get(ready["poster_url"])["Content-Type"] == "image/webp"
    assert client.get(ready["url"].partition("?")[0]).status_code == 404
    Api(ben).get(path, 404)

    video = api.post("tweets/", body)["video"]
    assert (video["alt"], round(video["seconds"])) == ("Bars", 1)
    assert client.get(video["url"])["Content-Type"] == "video/mp4"
    assert "already in a post" in str(api.post("tweets/", body, 400))
    api.delete(path, 404)
    assert stored() == [".mp4", ".webp"]

    assert "as an image" in str(api.upload("POST", "videos/", 400, file=picture()))
    assert "1,000 MB" in str(api.get("videos/?bytes=2000000000", 400))
    bad = api.upload("POST", "videos/", 201, file=cut_short())["id"]
    run_jobs()
    failed = api.get(f"videos/{bad}/")
    assert (failed["state"], failed["error"]) == ("failed", "This video is damaged or incomplete.")
    assert "damaged" in str(api.post("tweets/", {"video_id": bad}, 400))


def test_mastodons_api(ana):
    app = App(ana, scope="write:media write:statuses")
    media = app.upload("POST", "v2/media", 202, file=recording(), description="Bars")
    assert (media["type"], media["url"]) == ("video", None)
    path, body = f"v1/media/{media['id']}", {"media_ids": [media["id"]]}
    assert app.get(path, 206) == media
    assert "still being converted" in app.post("v1/statuses", body, 422)["error"]
    convert_waiting()
    assert app.get(path)["meta"]["original"]["size"] == "64x48"
    assert "one video" in str(
        app.post("v1/statuses", {"media_ids": [media["id"], ready_video(ana)]}, 422)
    )

    once = {"headers": {"Idempotency-Key": "k"}}
    status = app.post("v1/statuses", body, **once)
    assert app.post("v1/statuses", body, **once)["id"] == status["id"]
    [attached] = status["media_attachments"]
    assert (attached["type"], attached["description"]) == ("video", "Bars")

    gif = ready_video(ana)
    Video.objects.filter(id=gif).update(loops=True)
    image = app.upload("POST", "v2/media", 200, file=picture())["id"]
    reply = app.post("v1/statuses", {"media_ids": [image, gif], "in_reply_to_id": status["id"]})
    assert [each["type"] for each in reply["media_attachments"]] == ["gifv", "image"]
    edit = {"status": "Both", "media_ids": [image, gif]}
    assert app.call("PUT", f"v1/statuses/{reply['id']}", edit, 200)["edited_at"]
    app.call("PUT", f"v1/statuses/{reply['id']}", edit | {"media_ids": [image]}, 422)

    bad = app.upload("POST", "v2/media", 202, file=cut_short())["id"]
    run_jobs()
    assert "damaged" in app.get(f"v1/media/{bad}", 422)["error"]


def test_only_mastodons_v1_has_the_front_wait_for_a_conversion(ana):
    client = App(ana, scope="write:media").http
    v1, v2 = (client.post(f"/api/{v}/media", {"file": recording()}) for v in ("v1", "v2"))
    assert client.get(v1[WAIT_FOR_HEADER]).json() == v1.json()
    assert WAIT_FOR_HEADER not in v2


@pytest.mark.parametrize("is_comment", [False, True])
def test_a_form_keeps_its_draft_while_the_video_is_converted(ana, is_comment):
    browser = signed_in(ana)
    path = f"/tweets/{TweetFactory(actor=ana)}/comment" if is_comment else "/compose"
    form = {"text": "Look", "nonce": "n", "alt-video": "Bars"}
    for _ in range(2):
        waiting = browser.post(path, form | {"video": recording(), "file0": picture()})
    assert Video.objects.count() == 1
    assert "still being converted" in waiting.text
    assert "<progress" in waiting.text
    kept = fields_in(waiting.text)
    assert (kept["text"], kept["alt-video"]) == ("Look", "Bars")
    convert_waiting()
    page = browser.post(path, kept, follow=True).text
    assert 'aria-label="Bars" controls' in page
    assert 'class="gallery' in page


def test_a_form_says_why_a_video_failed_and_lets_it_be_removed(ana):
    browser = signed_in(ana)
    kept = fields_in(browser.post("/compose", {"text": "Look", "video": cut_short()}).text)
    run_jobs()
    refused = browser.post("/compose", kept).text
    assert "damaged or incomplete" in refused
    assert (fields_in(refused)["text"], "video_id" in fields_in(refused)) == ("Look", False)

    kept = fields_in(browser.post("/compose", {"text": "Look", "video": recording()}).text)
    assert browser.post("/compose", kept | {"remove-video": "on"}).status_code == 302
    assert (Tweet.objects.get().parts, Video.objects.filter(state="processing").count()) == (
        None,
        0,
    )


def test_ranges(tweet, client):
    url, whole = tweet.video.url, client.get(tweet.video.url)
    data, etag = whole.getvalue(), whole["ETag"]
    size = len(data)
    assert whole["Accept-Ranges"] == "bytes"
    for header, start, stop in [
        ("bytes=0-1", 0, 2),
        ("bytes=100-", 100, size),
        ("bytes=-10", size - 10, size),
        (f"bytes=5-{10**25}", 5, size),
        (f"bytes=-{2 * size}", 0, size),
    ]:
        part = client.get(url, headers={"Range": header, "If-Range": etag})
        assert (part.status_code, part.getvalue()) == (206, data[start:stop])
        assert part["Content-Range"] == f"bytes {start}-{stop - 1}/{size}"
        assert int(part["Content-Length"]) == stop - start
    for header in (f"bytes={size}-", "bytes=-0", f"bytes={10**25}-{10**26}"):
        beyond = client.get(url, headers={"Range": header})
        assert (beyond.status_code, beyond["Content-Range"]) == (416, f"bytes */{size}")
    ignored = [{"Range": each} for each in ("bytes=9-2", "bytes=0-1,5-6", "bytes=-", "lines=1-2")]
    for headers in (*ignored, {"Range": "bytes=0-1", "If-Range": '"other"'}):
        answer = client.get(url, headers=headers)
        assert (answer.status_code, answer.getvalue()) == (200, data)
    head = client.head(url, headers={"Range": "bytes=0-1"})
    assert (head.status_code, head["Content-Length"]) == (206, "2")
    assert client.get(url, headers={"If-None-Match": etag}).status_code == 304


def test_a_protected_videos_address_lasts_while_it_plays(ana, tweet, client, monkeypatch):
    User.objects.filter(id=ana.id).update(protected=True)
    Video.objects.update(seconds=1200)
    assert client.get(tweet.video.url, headers={"Range": "bytes=0-1"}).status_code == 404
    url, now = Api(ana).get(f"tweets/{tweet.id}/")["video"]["url"], time.time()
    window = signatures.PRIVATE_WINDOW_SECONDS
    for later, status in [(window + 1190, 206), (2 * window + 1201, 404)]:
        monkeypatch.setattr(signatures.time, "time", lambda later=later: now + later)
        assert client.get(url, headers={"Range": "bytes=0-1"}).status_code == status


def test_moderators_play_a_reported_video_even_after_it_is_deleted(
    ana, ben, tweet, mod_client, stored
):
    page = f"/admin/moderation/case/{reported(ben, tweet_id=tweet.id)}/change/"

    def plays(address):
        assert f'<video src="{address}"' in mod_client.get(page).text
        part = mod_client.get(address, headers={"Range": "bytes=4-7"})
        return part.status_code, part["Content-Type"], part.getvalue()

    assert plays(f"/admin/images/{Video.objects.get().file}") == (206, "video/mp4", b"ftyp")
    delete_tweet(actor=ana, tweet_id=tweet.id)
    run_jobs()
    snapshot = Snapshot.objects.get()
    assert (stored(), "Waves" in snapshot.text) == ([], True)
    assert plays(f"/admin/snapshots/{snapshot.id}/0") == (206, "video/mp4", b"ftyp")


def test_an_export_holds_posted_and_unposted_videos(ana, tweet, client):
    ready_video(ana)
    write_export(User.objects.get(id=ana.id), file := BytesIO())
    export = ZipFile(file)
    [post], [unposted] = (
        json.loads(export.read(f"{n}.json")) for n in ("tweets", "unposted_videos")
    )
    assert post["video"]["alt"] == "Waves"
    played = client.get(tweet.video.url).getvalue()
    assert export.read(post["video"]["file"]) == export.read(unposted["file"]) == played


@pytest.mark.parametrize("cover", [{}, {"sensitive": True}, {"warning": "Spoilers"}])
def test_feeds_and_previews_show_only_a_video_that_is_not_covered(ana, client, cover):
    tweet_id = TweetFactory(actor=ana, parts={"video_id": ready_video(ana), **cover})
    tweet = get_tweet(viewer=ana, tweet_id=tweet_id)
    head, _, body = client.get(tweet.url).text.partition("</head>")
    feed = client.get("/@ana.atom").text
    assert [tweet.video.poster_url in text for text in (head, feed)] == [not cover] * 2
    assert bool(re.search(r"<details class=.(cover|fold)[^\0]*<video", body)) == bool(cover)


def test_a_scheduled_post_keeps_its_video_until_it_goes_out(ana, monkeypatch):
    video_id = ready_video(ana, alt="Waves")
    scheduled_id = schedule(ana, parts={"video_id": video_id})
    api, browser = Api(ana), signed_in(ana)
    api.delete(f"videos/{video_id}/", 404)
    api.post("tweets/", {"video_id": video_id}, 400)
    monkeypatch.setattr(videos, "UNATTACHED_LIFETIME", timedelta(seconds=-1))
    videos.tidy_videos()
    assert 'aria-label="Waves"' in browser.get("/scheduled").text
    assert fields_in(browser.get(f"/scheduled/{scheduled_id}").text)["video_id"] == str(video_id)
    [listed] = App(ana).get("v1/scheduled_statuses")
    assert listed["params"]["media_ids"] == [str(video_id)]
    its_time_comes()
    assert Tweet.objects.get().parts == ["video"]
