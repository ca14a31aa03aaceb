"""The length limit is a site setting, unless the operator's variable sets it."""

import pytest
from django.test import Client
from django.urls import reverse

from apps.core.models import Site
from config.options import read_options
from tests.api.client import Api
from tests.factories import member
from tests.mastodon.client import App
from tests.moderation.helpers import drawn, signed_in


@pytest.fixture
def save(db):
    client = signed_in(member(is_staff=True, is_superuser=True))
    url = reverse("admin:core_site_changelist")
    return lambda **fields: client.post(url, drawn(client, url) | fields)


def assert_holds(viewer, limit):
    api, app = Api(viewer), App(viewer)
    assert Api().get("site/")["tweet_length"] == limit
    for version in "v1", "v2":
        assert (
            app.get(f"{version}/instance")["configuration"]["statuses"]["max_characters"] == limit
        )
    assert f"Say it in {limit:,} characters" in Client().get("/").text
    assert f'data-limit="{limit}"' in signed_in(viewer).get("/").text
    tweet = api.tweet("x" * limit)
    api.post(f"tweets/{tweet}/comments/", {"text": "x" * (limit + 1)}, 400)
    app.post("v1/statuses", {"status": "x" * (limit + 1)}, 422)


def test_a_new_limit_holds_at_once(ana, save):
    assert_holds(ana, 140)
    assert save(tweet_length=500).status_code == 302
    assert_holds(ana, 500)


@pytest.mark.parametrize("value", ["0", "-1", "10001", "9" * 30, "many"])
def test_a_bad_limit_is_refused(save, value):
    assert "errorlist" in save(tweet_length=value).text
    assert Site.objects.get().tweet_length == 140


def test_the_variable_outranks_the_admin_which_says_so(ana, save, settings):
    assert read_options({}).tweet_length is None
    settings.ROOST_TWEET_LENGTH = read_options({"ROOST_TWEET_LENGTH": "280"}).tweet_length
    assert "ROOST_TWEET_LENGTH sets this" in save(name="").text
    assert save(name="Hedge", tweet_length=500).status_code == 302
    assert_holds(ana, 280)
    assert Site.objects.values_list("name", "tweet_length").get() == ("Hedge", 140)
