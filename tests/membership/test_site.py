"""The operator's settings, and a members-only site."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.accounts.links import setup_path
from apps.accounts.models import User
from apps.accounts.services import set_avatar, set_banner
from apps.core.site import get_site, update_site
from apps.moderation.models import LogEntry
from tests.api.client import Api
from tests.factories import CommentFactory, TweetFactory
from tests.media import picture
from tests.membership.helpers import sign_in, sign_up, who
from tests.web.routes import routes

SETTINGS = "/admin/core/site/"
MARKUP = "<blink>Wren & co"
SECRET = "swordfish"


def test_a_change_is_logged_and_holds_on_the_next_request(browse, boss, ana):
    clients = [browse(), browse(ana)]
    assert all("· Roost</title>" in client.get("/").text for client in clients)
    typed = {"name": MARKUP, "description": MARKUP, "rules": f"Be kind\r\n\r\n {MARKUP}"}
    assert browse(boss).post(SETTINGS, typed | {"sign_ups": "closed"}).status_code == 302
    for client in clients:
        for path in ("/", "/about", "/nowhere", "/@ana", "/@ana.atom", "/accounts/logout/"):
            text = client.get(path, follow=True).text
            assert "&lt;blink&gt;Wren &amp; co</title>" in text, path
            assert "<blink" not in text
            assert "Roost" not in text
    assert browse().get("/manifest.webmanifest").json()["name"] == MARKUP
    site = Api().get("site/")
    assert set(site.pop("appearance").values()) == {None}
    assert site == typed | {
        "pages": ["rules"],
        "language": "en",
        "email_domains": [],
        "rules": ["Be kind", MARKUP],
        "sign_ups": "closed",
        "members_only": False,
        "tweet_length": 140,
        "retention": {"post_days": None, "message_days": None, "keeps_pinned": True},
        "direct_messages": False,  # Its box was not ticked.
    }
    assert "sign-up: Nobody can join" in LogEntry.objects.get(moderator=boss.id).detail


@pytest.mark.parametrize("bad", [{"name": "x" * 41}, {"name": "\u200b"}, {"rules": "x" * 10_001}])
def test_a_bad_setting_changes_nothing_and_keeps_the_draft(browse, boss, bad):
    typed = {"name": "Wrens", "description": "My draft", "sign_ups": "closed"}
    response = browse(boss).post(SETTINGS, typed | bad)
    assert list(response.context["form"].errors) == list(bad)
    assert "My draft" in response.text
    assert get_site().sign_ups == "open"


def test_settings_and_invitations_are_not_for_moderators(mod_client):
    assert mod_client.get(SETTINGS).status_code == 403
    assert mod_client.post(SETTINGS, {"name": "Mine", "sign_ups": "open"}).status_code == 403
    assert mod_client.get("/admin/accounts/invitation/").status_code == 403
    assert (
        mod_client.post("/admin/accounts/invitation/do/invite/", {"note": "x"}).status_code == 403
    )


def test_the_first_run_page_asks_for_the_settings(browse):
    client, typed = browse(), {"sign_ups": "invitation", "members_only": "on"}
    assert sign_up(client, path=setup_path(), name="x" * 41, **typed).status_code == 400
    assert not User.objects.exists()
    sign_up(client, path=setup_path(), name="Wrens", **typed)
    site = get_site()
    assert (site.name, site.sign_ups, site.members_only) == ("Wrens", "invitation", True)
    assert who(client) == "dee"


@pytest.fixture
def private(ana):
    """The path of every route, leading to things of Ana's that anyone could read before."""
    set_avatar(actor=ana, file=picture())
    set_banner(actor=ana, file=picture())
    User.objects.filter(id=ana.id).update(display_name=SECRET)
    tweet = TweetFactory(
        actor=ana, text=f"#birds {SECRET}", parts={"image_ids": [Api(ana).image()]}
    )
    values = {
        "username": "ana",
        "tag": "birds",
        "name": "birds",
        "tweet_id": tweet,
        "comment_id": CommentFactory(actor=ana, tweet_id=tweet, text=SECRET),
    }
    return [
        re.sub(r"<(?:\w+:)?(\w+)>", lambda name: str(values.get(name[1], tweet)), route)
        for route in routes()
        if not route.startswith("/admin/")
    ]


def test_nothing_is_readable_signed_out(browse, private, ben):
    def read(path, **headers):
        return browse().get(path, {"q": "birds"}, headers=headers)

    telling = [path for path in private if SECRET.encode() in read(path).getvalue()]
    assert len(telling) > 15
    update_site(members_only=True)
    for path in telling:
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"HX-Request": "true"}):
            response = read(path, **headers)
            assert response.status_code == 401 or response.url.startswith("/accounts/login/"), path
            assert SECRET not in response.text
    answered = {path for path in [*private, "/healthz"] if read(path).status_code == 200}
    assert {"/about", "/api/site/", "/accounts/login/", "/accounts/signup/", "/healthz"} <= answered
    assert browse().get(Api(ben).get("v1/accounts/verify_credentials")["avatar"]).status_code == 200
    doors = "/accounts/ /invite/ /oauth/ /.well-known/ /avatars/ /banners/ /about /manifest"
    doors += " /service-worker.js /rules"
    facts = "/healthz /readyz /api/site/ /api/schema/ /api/docs/ /api/v1/instance /api/v2/instance"
    facts += " /api/v1/streaming/health /nodeinfo/"
    assert [
        path for path in answered if not path.startswith((*doors.split(), *facts.split()))
    ] == []


def test_an_apps_own_token_reads_nothing(browse, private):
    update_site(members_only=True)
    typed = {"client_name": "App", "redirect_uris": "urn:ietf:wg:oauth:2.0:oob"}
    app = browse().post("/api/v1/apps", typed).json()
    grant = {key: app[key] for key in ("client_id", "client_secret")}
    token = browse().post("/oauth/token", grant | {"grant_type": "client_credentials"}).json()
    client = browse(headers={"Authorization": f"Bearer {token['access_token']}"})
    paths = ["/api/v1/timelines/public", "/api/users/ana/", "/api/users/nobody/"]
    assert [client.get(path).status_code for path in paths] == [401] * 3
    update_site(members_only=False)
    assert [client.get(path).status_code for path in paths] == [200, 200, 404]


def test_members_read_as_before_but_never_into_a_shared_cache(browse, private, ben):
    client, api = browse(ben), Api(ben)
    avatar = f"/media/{User.objects.get(username='ana').avatar}"

    def statements():
        with CaptureQueriesContext(connection) as captured:
            responses = [client.get(path) for path in ("/@ana", "/@ana.atom", avatar)]
            responses.append(api.send("GET", "users/ana/tweets/"))
        assert [response.status_code for response in responses] == [200] * 4
        return len(captured), {response.get("Cache-Control") for response in responses}

    before, _caching = statements()
    update_site(members_only=True)
    assert statements() == (before, {"private, no-cache", "private, no-store"})
    assert sign_in(browse()).url == "/"


def test_a_members_app_loads_images_by_signature(browse, private, ben):
    update_site(members_only=True)
    api = Api(ben)
    user, [tweet] = api.get("users/ana/"), api.get("users/ana/tweets/")["results"]
    [image] = tweet["images"]
    urls = [user["avatar_url"], user["banner_url"], image["url"], image["preview_url"]]
    status = api.get(f"v1/statuses/{tweet['id']}")
    urls += [status["account"]["avatar_static"], status["media_attachments"][0]["preview_url"]]
    for url in urls:
        response = browse().get(url)
        assert (response.status_code, response["Cache-Control"]) == (200, "private, no-cache")
        bare = url.partition("?")[0]
        assert browse().get(bare).status_code == browse().get(url + "x").status_code == 302
    # What a member wrote is left as it is, even if it is an image's address.
    User.objects.filter(id=ben.id).update(bio=f'"url":"{bare}"', link=bare)
    assert [api.get("me/")[field] for field in ("bio", "link")] == [f'"url":"{bare}"', bare]
    User.objects.filter(id=ben.id).update(is_active=False)
    assert {browse().get(url).status_code for url in urls} == {302}
