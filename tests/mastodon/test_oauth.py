import re
from base64 import b64encode
from contextlib import suppress
from datetime import timedelta
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from django.test import Client
from django.utils import timezone
from oauth2_provider.models import AccessToken, Grant

from apps.accounts.models import Application
from apps.accounts.oauth import services
from apps.accounts.oauth.validator import OAuthRefusal
from apps.accounts.services import create_token, revoke_all_tokens
from apps.accounts.viewers import digest
from apps.core.limits import MOST_TAKEN_AT_ONCE
from tests.factories import PASSWORD
from tests.helpers import at_once
from tests.mastodon.client import App

CALLBACK = "https://app.example/back"
# The example in RFC 7636.
VERIFIER = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
PKCE = {
    "code_challenge": "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM",
    "code_challenge_method": "S256",
}


class Flow:
    def __init__(self, uri=CALLBACK, scopes="read write", name="Perch"):
        app = App().post("v1/apps", {"client_name": name, "redirect_uris": uri, "scopes": scopes})
        self.uri, self.app_id = uri, app["id"]
        self.client = {"client_id": app["client_id"], "client_secret": app["client_secret"]}

    def url(self, **more):
        query = {"client_id": self.client["client_id"], "redirect_uri": self.uri}
        return "/oauth/authorize?" + urlencode(query | {"response_type": "code"} | more)

    def code(self, browser, **more):
        answer = browser.post(self.url(**more), {"approve": "1"})
        return parse_qs(urlsplit(answer["Location"]).query)["code"][0]

    def grant(self, code, **more):
        fields = {"grant_type": "authorization_code", "code": code, "redirect_uri": self.uri}
        return self.client | fields | more

    def exchange(self, code, **more):
        return Client().post("/oauth/token", self.grant(code, **more))

    def connect(self, browser, **more):
        return App().use(self.exchange(self.code(browser, **more)).json()["access_token"])


def signed_in(username):
    browser = Client()
    browser.post("/accounts/login/", {"login": username, "password": PASSWORD})
    return browser


@pytest.fixture
def browser(ana):
    return signed_in("ana")


@pytest.fixture
def flow(db):
    return Flow()


def test_a_code_gives_one_token_that_works_on_both_apis(flow, browser):
    code = flow.code(browser, scope="read write")
    assert not Grant.objects.filter(code=code).exists()
    response = flow.exchange(code)
    assert (response.json()["scope"], response["Cache-Control"]) == ("read write", "no-store")
    app = App().use(response.json()["access_token"])
    assert app.get("v1/accounts/verify_credentials")["acct"] == app.get("me/")["username"] == "ana"
    assert app.get("v1/apps/verify_credentials")["name"] == "Perch"
    assert flow.exchange(code).json()["error"] == "invalid_grant"
    stored = str([*AccessToken.objects.values(), *Application.objects.values()])
    assert app.token not in stored
    assert flow.client["client_secret"] not in stored


def test_a_code_is_spent_once_in_a_race(flow, browser):
    grant = flow.grant(flow.code(browser))

    def exchange():
        with suppress(OAuthRefusal):
            services.grant_token(address="test", parameters=grant)

    at_once(*[exchange] * 4)
    assert AccessToken.objects.count() == 1


def test_an_exchange_needs_every_part_to_be_right(flow, browser):
    code = flow.code(browser, **PKCE)
    for wrong, status, error in [
        ({"client_secret": "wrong"}, 401, "invalid_client"),
        ({"client_secret": digest(flow.client["client_secret"])}, 401, "invalid_client"),
        (Flow().client, 400, "invalid_grant"),
        ({"code_verifier": "x" * 43}, 400, "invalid_grant"),
        ({"code_verifier": ""}, 400, "invalid_request"),
        ({"redirect_uri": CALLBACK + "2"}, 400, "invalid_request"),
        ({"grant_type": "password"}, 400, "unsupported_grant_type"),
        ({"client_id": "a\0"}, 400, "invalid_request"),
    ]:
        response = flow.exchange(code, **{"code_verifier": VERIFIER} | wrong)
        assert (response.status_code, response.json()["error"]) == (status, error), wrong
    assert flow.exchange(code, code_verifier=VERIFIER).status_code == 200
    assert flow.exchange(flow.code(browser), code_verifier=VERIFIER).status_code == 400


def test_an_expired_code_is_refused(flow, browser):
    code = flow.code(browser)
    Grant.objects.update(expires=timezone.now())
    assert flow.exchange(code).json()["error"] == "invalid_grant"


@pytest.mark.parametrize(
    "wrong",
    [
        {"client_id": "nobody"},
        {"redirect_uri": "https://elsewhere.example/"},
        {"redirect_uri": CALLBACK + "/more"},
        {"response_type": "token"},
        {"response_type": "code token"},
        {"scope": "read push"},
        {"code_challenge": VERIFIER},
        {"state": "\0"},
    ],
)
def test_a_bad_request_is_explained_and_redirects_nowhere(flow, browser, wrong):
    assert browser.get(flow.url(**wrong)).status_code == 400
    assert browser.post(flow.url(**wrong), {"approve": "1"}).status_code == 400
    assert not Grant.objects.exists()


@pytest.mark.parametrize(
    ("uri", "start"), [("perch://", "perch://?"), (f"{CALLBACK}?a=1", f"{CALLBACK}?a=1&")]
)
def test_the_answer_goes_to_the_registered_address(browser, uri, start):
    url = Flow(uri).url(state="a b&c")
    approved = browser.post(url, {"approve": "1"})["Location"]
    assert re.fullmatch(re.escape(start) + r"code=\w+&state=a\+b%26c", approved)
    denied = browser.post(url, {"deny": "1"})["Location"]
    assert denied == f"{start}error=access_denied&state=a+b%26c"


def test_consent_takes_a_recent_sign_in_and_the_sites_own_form(flow, browser, settings):
    assert Client().post(flow.url(), {"approve": "1"})["Location"].startswith("/accounts/login/")
    elsewhere = Client(enforce_csrf_checks=True)
    elsewhere.cookies = browser.cookies
    assert elsewhere.post(flow.url(), {"approve": "1"}).status_code == 403
    settings.ACCOUNT_REAUTHENTICATION_TIMEOUT = 0
    asked = browser.post(flow.url(), {"approve": "1"})["Location"]
    assert asked.startswith("/accounts/reauthenticate/")
    assert not Grant.objects.exists()
    assert browser.post(asked, {"password": PASSWORD})["Location"] == flow.url()


def test_an_apps_name_stays_text(browser):
    flow = Flow(name="<i>Perch</i>")
    flow.connect(browser)
    for page in (flow.url(), "/settings/apps/"):
        assert "&lt;i&gt;Perch" in browser.get(page).text
        assert "<i>Perch" not in browser.get(page).text


@pytest.mark.parametrize(
    "wrong",
    [
        *({"redirect_uris": uri} for uri in ("JavaScript:alert(1)", "data:,x", "file:///x", "")),
        *({"redirect_uris": uri} for uri in ("/back", "https://a.example/#x", "https:x", "a:\0")),
        {"client_name": ""},
        {"client_name": "x" * 61},
        {"scopes": "read everything"},
        {"website": "javascript:alert(1)"},
    ],
)
def test_a_bad_registration_names_its_field(visitor, wrong):
    error = visitor.post("v1/apps", {"client_name": "A", "redirect_uris": CALLBACK} | wrong, 422)
    assert error["error"].startswith(f"{next(iter(wrong))}: ")


def test_registration_is_rate_limited(visitor, settings):
    settings.ROOST_RATE_LIMIT_SCALE = 0.001
    body = {"client_name": "A", "redirect_uris": CALLBACK}
    tries = range(MOST_TAKEN_AT_ONCE + 2)  # Earlier tests may have left this process some uses.
    assert any(visitor.send("POST", "v1/apps", body).status_code == 429 for _ in tries)


def test_an_apps_own_token_is_a_visitor(flow, ana):
    basic = b64encode(":".join(flow.client.values()).encode()).decode()
    response = Client().post(
        "/oauth/token/",
        {"grant_type": "client_credentials", "scope": "read write", "user": ana.id},
        "application/json",
        headers={"Authorization": f"Basic {basic}", "Origin": "https://app.example"},
    )
    assert response["Access-Control-Allow-Origin"] == "*"
    app = App().use(response.json()["access_token"])
    assert app.get("v1/apps/verify_credentials")["name"] == "Perch"
    app.get("v1/timelines/public"), app.get("timelines/public/")
    app.get("v1/timelines/home", 401), app.post("v1/statuses", {"status": "Hi"}, 401)


def test_a_personal_token_works_but_its_application_joins_no_flow(flow, ana, browser):
    app = App().use(create_token(actor=ana, name="Bot", can_write=True))
    app.say()
    assert app.get("v1/apps/verify_credentials")["scopes"] == ["read", "write"]
    # Not even if it had all that a registered app has.
    Application.objects.filter(id=flow.app_id).update(personal=True)
    assert browser.get(flow.url()).status_code == 400
    assert flow.exchange("", grant_type="client_credentials").status_code == 401


def test_each_way_of_revoking_holds_at_once(flow, ana, ben, browser):
    bens = flow.connect(signed_in("ben"))
    app = flow.connect(browser)
    Client().post("/oauth/revoke", Flow().client | {"token": app.token})
    app.get("me/")
    assert Client().post("/oauth/revoke", flow.client | {"token": app.token}).json() == {}
    app.get("me/", 401)

    app, unspent = flow.connect(browser), flow.code(browser)
    browser.post(f"/settings/apps/{flow.app_id}/revoke/")
    app.get("v1/timelines/home", 401)
    assert flow.exchange(unspent).status_code == 400
    assert "Perch" not in browser.get("/settings/apps/").text

    app = flow.connect(browser)
    revoke_all_tokens(user_id=ana.id)
    app.get("me/", 401), app.get("v1/instance"), bens.get("me/")


def test_only_what_was_abandoned_is_forgotten(flow, ana, browser, monkeypatch):
    def names_left(kept):
        monkeypatch.setattr(services, "UNAPPROVED_APPS_KEPT", kept)
        services.forget_abandoned()
        return set(Application.objects.values_list("name", flat=True)) - {"Perch", "Bot", "New"}

    reader = services.register_app(address="test", name="Reader", redirect_uris=["app://back"])
    own = {"client_id": reader.client_id, "client_secret": reader.client_secret}
    services.grant_token(address="test", parameters=own | {"grant_type": "client_credentials"})
    flow.code(browser), Flow(name="Abandoned"), create_token(actor=ana, name="Bot", can_write=False)
    Application.objects.update(created=timezone.now() - timedelta(days=31))
    Grant.objects.update(expires=timezone.now())
    Flow(name="New")
    fresh_code = flow.code(browser)
    assert names_left(services.UNAPPROVED_APPS_KEPT) == {"Reader", "Abandoned"}
    assert (names_left(1), names_left(0)) == ({"Reader"}, set())
    assert set(Application.objects.values_list("name", flat=True)) == {"Perch", "Bot", "New"}
    assert [grant.code for grant in Grant.objects.all()] == [digest(fresh_code)]
