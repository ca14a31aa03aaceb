"""In which language a request is answered."""

import json
import re
from zipfile import ZipFile

import pytest
from django.utils import translation

from apps.accounts.models import User
from apps.core.errors import Busy
from apps.core.languages import from_header
from apps.core.site import update_site
from apps.polls.limits import MIN_MINUTES
from apps.web.middleware.errors import REFUSAL
from tests.api.client import Api
from tests.factories import PASSWORD, TweetFactory, member
from tests.transfer.helpers import erase, exported, leave

pytestmark = pytest.mark.usefixtures("two_more")


def asking(header):
    return {"headers": {"Accept-Language": header}}


def language_of(response):
    """By the page's mark, which its words must bear out."""
    code, direction = re.search(r'<html lang="(.*?)" dir="(.*?)"', response.text).groups()
    assert direction == ("rtl" if code == "he" else "ltr")
    assert set(re.findall(r"\b(nl|he): ", response.text)) == {code} - {"en"}
    return code


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("de-AT,de;q=0.9,en;q=0.8", "de"),
        ("pt-PT", "pt-br"),
        ("zh-CN", "zh-hans"),
        ("zh-TW,en;q=0.5", "zh-hans"),
        ("ES-419", "es"),
        ("fr_CA", "fr"),
        ("it, en;q=0.2, ja;q=0.7", "ja"),
        ("de;q=0, fr;q=0.1", "fr"),
        ("de;q=0", ""),
        ("*", ""),
        ("it", ""),
        ("de;q=high, ../x, \0, ar ; q=0.5", "ar"),
        ("xx," * 5000 + "de", ""),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_accept_language(header, code):
    assert from_header(header) == code


def test_the_setting_outranks_the_switch_the_browser_and_the_site(browse):
    update_site(language="nl", members_only=True)
    client, page = browse(), "/accounts/login/"
    assert language_of(client.get(page, **asking("it"))) == "nl"
    shown = client.get(page, **asking("en-GB"))
    assert language_of(shown) == "en"
    assert "日本語" in shown.text

    switched = client.post("/language", {"language": "he", "next": page})
    assert (switched.url, language_of(client.get(page, **asking("en")))) == (page, "he")

    member("ana", language="en")
    client.post(page, {"login": "ana", "password": PASSWORD})
    assert language_of(client.get("/settings/language/", **asking("nl"))) == "en"
    saved = client.post("/settings/language/", {"language": ""}, follow=True, **asking("nl"))
    assert language_of(saved) == "nl"
    assert "nl: Your choice was saved." in saved.text
    assert User.objects.values_list("language", "browser_language").get() == ("", "nl")
    assert translation.get_language() == "en"


def test_the_settings_show_what_a_member_switched_to_before_signing_in(browse, ana):
    client = browse(ana)
    client.post("/language", {"language": "nl"})
    page = client.get("/settings/language/", **asking("en")).text
    assert re.findall(r'name="language" value="([^"]*)" checked', page) == ["nl"]


def test_a_page_that_answers_a_form_has_no_switch_to_lose_it_by(browse, db):
    switch = 'action="/language"'
    assert switch in browse().get("/search").text
    rescued = browse().post("/compose", {"text": "My draft"}).text
    assert ("My draft" in rescued, switch in rescued) == (True, False)
    assert "/menu?next=" not in rescued
    refused = browse().post("/accounts/signup/", {"username": "typed"}).text
    assert ('value="typed"' in refused, switch in refused) == (True, False)


def test_what_is_no_language_is_refused_and_other_sites_switch_nothing(browse, ana):
    assert browse(ana).post("/settings/language/", {"language": "xx"}).status_code == 400
    assert browse().post("/language", {"language": "../x"}).status_code == 400
    form = {"language": "nl", "next": "//example.org"}
    crossed = browse().post("/language", form, headers={"Sec-Fetch-Site": "cross-site"})
    assert (crossed.url, list(crossed.cookies)) == ("/", [])


def test_nothing_that_is_kept_serves_one_language_to_a_reader_of_another(browse, ana):
    api = Api(ana)
    api.post("tweets/", {"text": "a", "poll": {"options": ["x", "y"], "minutes": MIN_MINUTES}})
    api.post("tweets/", {"text": "b", "image_ids": [api.image()]})
    client = browse(ana)
    for code in ("en", "nl", "en", "nl"):
        page = client.get("/@ana", **asking(code))
        assert (language_of(page), page["Cache-Control"]) == (code, "private, no-store")
        for words in ("Poll", "Image without a description"):
            assert (f"nl: {words}" in page.text) == (code == "nl")


def test_what_caches_may_keep_varies_by_language_or_has_only_one(browse, ana):
    TweetFactory(actor=ana)
    update_site(language="he")
    feeds = [browse().get("/@ana.atom", **asking(code)) for code in ("en", "nl")]
    assert feeds[0].content == feeds[1].content
    assert 'xml:lang="he"' in feeds[0].text
    assert "Accept-Language" in Api().send("GET", "users/ana/")["Vary"]
    assert "Vary" not in browse().get(f"/avatars/{ana.id}.svg")


@pytest.mark.may_log("Service Unavailable")
def test_errors_that_ask_no_database_are_in_the_members_language_until_they_leave(browse):
    client = browse(member("ana", language="nl"))
    client.get("/settings/language/")
    assert language_of(client.get("/no/such/page", **asking("en"))) == "nl"
    # The front makes its refusal before the request has a language.
    assert "nl: The site is busy" in client.get("/about", **{REFUSAL: Busy()}).text
    client.post("/accounts/logout/")
    assert language_of(client.get("/no/such/page", **asking("en"))) == "en"


def test_the_apis_word_errors_for_their_reader_and_keep_their_keys(ana):
    api = Api(ana)
    assert api.get("me/language/")["language"] is None
    assert api.patch("me/language/", {"language": "pt-BR"})["language"] == "pt-br"
    assert list(api.patch("me/language/", {"language": "xx"}, 400)) == ["language"]
    assert api.patch("me/language/", {})["language"] == "pt-br"
    api.patch("me/language/", {"language": "nl"})
    User.objects.update(suspended_until="2999-01-01T00:00Z")
    words = "Your account is suspended."
    assert api.get("me/language/", 403, **asking("he")) == {"detail": f"nl: {words}"}
    assert api.get("v1/preferences", 403) == {"error": f"nl: {words}"}
    User.objects.update(language="")
    assert api.get("v1/preferences", 403, **asking("he")) == {"error": f"he: {words}"}
    assert api.get("v1/preferences", 403) == {"error": words}


def test_a_members_languages_are_exported_and_erased(db):
    stored = {"language": "nl", "browser_language": "he", "posting_language": "it"}
    ana = member("ana", **stored)
    manifest = json.loads(ZipFile(exported(ana)).read("roost.json"))
    assert stored.items() <= manifest["profile"].items()
    leave(ana)
    erase()
    assert User.objects.values_list(*stored).get(id=ana.id) == ("", "", "")


def test_oauths_errors_stay_in_english(browse):
    form = {"grant_type": "client_credentials", "client_id": "a", "client_secret": "b"}
    refusal = browse().post("/oauth/token", form, **asking("nl")).json()
    assert refusal["error_description"].startswith("The app is not registered here")
