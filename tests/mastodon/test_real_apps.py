"""What apps ask for and insist on, as their source has it. None of them runs here."""

import os
import re
from datetime import UTC, datetime, timedelta, timezone
from io import BytesIO

import pytest
import requests
from django.db import connection
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.test.utils import CaptureQueriesContext
from PIL import Image

from apps.announcements import services as announcements
from apps.core.models import Site
from apps.follows import services as follows
from apps.mastodon.times import timestamp
from launcher.ports import LOOPBACK
from tests.api.client import picture
from tests.factories import member
from tests.mastodon.client import App
from tests.streams.clients import bearer
from tests.streams.conftest import port, serve  # noqa: F401

TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")
URL = re.compile(r"(https?|wss?)://\S+")


def fields(kind, names):
    return dict.fromkeys(names.split(), kind)


# What Pachli or Feditext cannot decode without. A name that ends in "?" may be null or absent.
ACCOUNT = (
    fields(str, "id username acct display_name note")
    | fields(URL, "url avatar header")
    | fields(int, "followers_count following_count statuses_count")
    | {"locked": bool, "created_at": TIME, "last_status_at?": TIME}
)
POLL = (
    fields(bool, "expired multiple")
    | {"id": str, "expires_at?": TIME, "votes_count": int, "emojis": list}
    | {"options": [{"title": str, "votes_count": int}]}
)
SIZE = {"width?": int, "height?": int, "aspect?": float, "size?": str}
ATTACHMENT = {"id": str, "type": str, "url": URL, "preview_url?": URL, "meta": {"original": SIZE}}
STATUS = (
    fields(str, "id uri content spoiler_text visibility in_reply_to_id? language?")
    | fields(int, "reblogs_count favourites_count replies_count")
    | fields(bool, "sensitive reblogged favourited bookmarked")
    | {"created_at": TIME, "edited_at?": TIME, "account": ACCOUNT, "poll?": POLL, "emojis": list}
    | {"media_attachments": [ATTACHMENT], "tags": [{"name": str, "url": URL}]}
    | {"mentions": [fields(str, "id url acct username")]}
)
ANNOUNCEMENT = (
    fields(str, "id content")
    | fields(TIME, "published_at updated_at")
    | fields(bool, "all_day read")
    | fields(list, "mentions statuses tags emojis reactions")
)
RELATIONSHIP = {"id": str} | fields(
    bool,
    "following followed_by blocking muting muting_notifications requested showing_reblogs "
    "domain_blocking",
)
INSTANCE_V1 = fields(str, "uri title description email version") | {
    "urls": {"streaming_api": URL},  # Mastodon for iOS and Elk need it too.
    "stats": fields(int, "user_count status_count domain_count"),
}
INSTANCE_V2 = fields(str, "domain title version description") | {
    "usage": {"users": dict},
    "thumbnail": {"url": URL},
    "languages": [str],
    "configuration": {
        "urls": {"streaming": URL},
        "statuses": fields(int, "max_characters max_media_attachments"),
        "media_attachments": fields(int, "image_matrix_limit video_matrix_limit"),
        "polls": fields(int, "max_options max_characters_per_option min_expiration"),
    },
    "registrations": fields(bool, "enabled approval_required"),
    "contact": dict,
}
NODEINFO = {
    "software": fields(str, "name version"),
    "openRegistrations": bool,
    "usage": {"users": dict},
}


def faults(value, form, path=""):
    """Where a decoder of this form would fail. Kotlin's Int has 32 bits."""
    if isinstance(form, dict) and isinstance(value, dict):
        return [
            fault
            for name, inner in form.items()
            if (found := value.get(name.rstrip("?"))) is not None or not name.endswith("?")
            for fault in faults(found, inner, f"{path}.{name}")
        ]
    if isinstance(form, list) and isinstance(value, list):
        return [fault for item in value for fault in faults(item, form[0], path)]
    if isinstance(form, re.Pattern):
        fits = isinstance(value, str) and form.fullmatch(value)
    else:
        fits = type(value) is form and (form is not int or abs(value) < 2**31)
    return [] if fits else [(path, value)]


def test_strict_decoders_read_all_that_an_app_starts_with(as_ana, as_ben):
    as_ana.post(f"v1/accounts/{as_ben.id}/follow", {"reblogs": True})
    image = as_ben.upload("POST", "v1/media", 200, file=picture(), focus="0.0,0.0")["id"]
    poll = {"options": ["Yes", "No"], "expires_in": 3600, "multiple": False}
    as_ben.say("Well?", poll=poll, spoiler_text="", sensitive=False, media_attributes=[])
    tweet = as_ben.say("@ana #swifts", media_ids=[image])
    as_ben.put(f"v1/statuses/{tweet}", {"status": "@ana #swifts!", "media_ids": [image]}, 200)
    as_ana.post("v1/markers", {"home": {"last_read_id": tweet}})
    announcements.publish(text="Welcome")
    notifications = "min_id=0&include_filtered=true&exclude_types[]=admin.sign_up"
    for path, form in {
        "v1/instance": INSTANCE_V1,
        "v2/instance": INSTANCE_V2,
        "v1/accounts/verify_credentials": ACCOUNT | {"source": {"fields": list}},
        "v1/preferences": {"posting:default:language": str},  # For tooi.
        "v1/timelines/home": [STATUS],
        "v1/timelines/public?local=false": [STATUS],
        f"v1/accounts/{as_ben.id}/statuses?exclude_replies=true": [STATUS],
        f"v1/accounts/relationships?id[]={as_ben.id}": [RELATIONSHIP],
        f"v1/notifications?{notifications}": [{"created_at": TIME, "status": STATUS}],
        "v1/notifications/unread_count": {"count": int},
        "v1/markers?timeline[]=home": {"home": {"version": int, "updated_at": TIME}},
        "v1/announcements": [ANNOUNCEMENT],
    }.items():
        assert (answer := as_ana.get(path)), path
        assert faults(answer, form) == [], path
    for path in ("custom_emojis", "lists", "filters", "followed_tags", "follow_requests"):
        assert as_ana.get(f"v1/{path}") == []
    assert faults({"id": 1}, {"id": str, "url": URL}) == [(".id", 1), (".url", None)]


def test_times_have_exactly_three_decimals():
    whole = datetime(2030, 1, 31, 9, tzinfo=UTC)
    abroad = whole.replace(microsecond=999_999).astimezone(timezone(timedelta(hours=2)))
    assert [timestamp(each) for each in (whole, whole.replace(microsecond=120_000), abroad)] == [
        f"2030-01-31T09:00:00.{fraction}Z" for fraction in ("000", "120", "999")
    ]


def test_no_version_is_advertised_whose_calls_are_missing(as_ana):
    instance = as_ana.get("v2/instance")
    assert instance["version"].startswith("4.0.0 ")
    assert "api_versions" not in instance
    as_ana.get("v2/notifications", 404)  # Apps call it from `api_versions.mastodon` 2.


@pytest.mark.parametrize("members_only", [False, True])
def test_nodeinfo_tells_the_kind_of_server_to_any_origin(ana, members_only):
    Site.objects.update(members_only=members_only)
    client = Client(headers={"Origin": "https://app.example"})
    links = client.get("/.well-known/nodeinfo")
    [link] = links.json()["links"]
    assert link["rel"] == "http://nodeinfo.diaspora.software/ns/schema/2.0"
    response = client.get(link["href"])
    assert [each["Access-Control-Allow-Origin"] for each in (links, response)] == ["*", "*"]
    info = response.json()
    assert faults(info, NODEINFO) == []
    assert (info["software"]["name"], info["metadata"]["upstream"]["name"]) == ("roost", "mastodon")
    assert (info["usage"] == {"users": {}}) == members_only


def test_oauths_metadata_names_real_endpoints_but_only_over_https(db):
    path, client = "/.well-known/oauth-authorization-server", Client()
    assert client.get(path).status_code == 404
    response = client.get(path, secure=True, headers={"Origin": "https://app.example"})
    assert response["Access-Control-Allow-Origin"] == "*"
    found = response.json()
    assert found["issuer"] == "https://testserver"
    assert found["code_challenge_methods_supported"] == ["S256"]
    assert found["authorization_endpoint"] == "https://testserver/oauth/authorize"
    app = {"client_name": "All", "redirect_uris": "app://back"}
    scope = " ".join(found["scopes_supported"])
    made = client.post(found["app_registration_endpoint"], app | {"scopes": scope}).json()
    own = {name: made[name] for name in ("client_id", "client_secret")}
    token = client.post(found["token_endpoint"], own | {"grant_type": "client_credentials"}).json()
    revoked = client.post(found["revocation_endpoint"], own | {"token": token["access_token"]})
    assert revoked.status_code == 200


def test_a_png_of_ten_megabytes_may_come_in_chunks(as_ana, port):  # noqa: F811
    """So Mastodon for iOS sends a photo."""
    file = BytesIO()
    Image.frombytes("RGB", (2100, 1600), os.urandom(2100 * 1600 * 3)).save(
        file, "PNG", compress_level=0
    )
    file.seek(0)
    body = encode_multipart(BOUNDARY, {"file": file})
    assert len(body) > 10_000_000
    response = requests.post(
        f"http://{LOOPBACK}:{port}/api/v2/media",
        data=(body[start : start + 65536] for start in range(0, len(body), 65536)),
        headers=bearer(as_ana.token) | {"Content-Type": MULTIPART_CONTENT},
        timeout=60,
    )
    assert response.request.headers["Transfer-Encoding"] == "chunked"
    assert (response.status_code, faults(response.json(), ATTACHMENT)) == (200, [])


def test_a_follower_replies_privately_to_a_protected_tweet(ana, ben, as_ana, as_ben):
    follows.follow(actor=ben, user_id=ana.id)
    follows.set_protected(actor=ana, protected=True)
    tweet = as_ben.get(f"v1/statuses/{as_ana.say()}")
    reply = as_ben.say(in_reply_to_id=tweet["id"], visibility=tweet["visibility"])
    assert as_ana.get(f"v1/statuses/{reply}")["visibility"] == "private"
    App().get(f"v1/statuses/{reply}", 404)


def test_elk_drafts_a_poll_anew_with_a_fraction_of_a_second(as_ana):
    poll = {"options": ["Yes", "No"], "expires_in": 3599.412, "hide_totals": False}
    assert as_ana.get(f"v1/statuses/{as_ana.say(poll=poll)}")["poll"]["expired"] is False
    as_ana.post("v1/statuses", {"status": "Well?", "poll": poll | {"expires_in": "1.x"}}, 422)


def test_the_first_key_of_a_search_is_no_error(as_ana):
    for typed in ("%23", "@", "%22"):
        found = as_ana.get(f"v2/search?q={typed}&resolve=true")
        assert found == {"accounts": [], "statuses": [], "hashtags": []}


def test_familiar_followers_are_those_whom_the_viewer_follows(ana, ben, cai, as_ana):
    dan, eve, locked = member("dan"), member("eve"), member("locked")
    for source, targets in [
        (ana, [ben, cai]),
        (ben, [dan, eve, locked]),
        (cai, [dan]),
        (eve, [dan]),
    ]:
        for target in targets:
            follows.follow(actor=source, user_id=target.id)
    follows.set_protected(actor=locked, protected=True)

    def ask(*ids):
        query = "&".join(f"id[]={id_}" for id_ in ids)
        with CaptureQueriesContext(connection) as run:
            found = as_ana.get(f"v1/accounts/familiar_followers?{query}")
        assert [each["id"] for each in found] == list(map(str, ids))
        return [[account["acct"] for account in each["accounts"]] for each in found], len(run)

    assert ask(eve.id) == ([["ben"]], 3)
    assert ask(dan.id, eve.id, locked.id, 2**40) == ([["cai", "ben"], ["ben"], [], []], 3)
    follows.block(actor=dan, user_id=ana.id)
    assert ask(dan.id)[0] == [[]]
    too_many = "&".join(f"id[]={id_}" for id_ in range(1, 42))
    as_ana.get(f"v1/accounts/familiar_followers?{too_many}", 422)
