import gzip
from datetime import UTC, datetime, timedelta

import pytest
from django.template import engines
from django.utils import translation

from apps.core.formats import compact
from apps.web.filters import when


def test_a_members_page_is_private_and_allows_nothing_inline(browse, ana):
    response = browse(ana).get("/")
    assert response["Cache-Control"] == "private, no-store"
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]


def test_a_page_is_compressed_for_those_who_ask(browse):
    plain = browse().get("/")
    packed = browse().get("/", headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(packed.content) == plain.content
    assert int(packed["Content-Length"]) == len(packed.content)
    assert packed["Vary"] == "Cookie, Accept-Encoding"


def test_constant_text_is_translated_on_compiling():
    with translation.override("de"):
        template = engines["jinja2"].from_string('{{ _("Yes") }} {{ _("%(n)d%%", n=5) }}')
    assert template.render() == "Ja 5%"


@pytest.mark.parametrize(
    ("number", "text"),
    [(999, "999"), (1000, "1K"), (1299, "1.2K"), (999_999, "999K"), (2_500_000, "2.5M")],
)
def test_counts(number, text):
    assert compact(number) == text


def test_ages():
    now = datetime.now(UTC)
    assert when(now).striptags() == "now"
    assert when(now - timedelta(minutes=5)).striptags() == "5m"
    assert when(now - timedelta(hours=23)).striptags() == "23h"
    old = when(datetime(2019, 3, 4, 5, 6, tzinfo=UTC))
    assert old == '<time datetime="2019-03-04T05:06:00Z">Mar 4, 2019</time>'


def test_the_api_is_open_to_other_sites_and_only_its_json_goes_without_a_policy(db, client):
    plain = client.get("/api/site/")
    crossing = client.get("/api/site/", headers={"Origin": "https://app.example"})
    assert plain["Vary"] == crossing["Vary"] == "origin, Accept-Language"
    assert crossing["Access-Control-Allow-Origin"] == "*"
    assert plain["X-Content-Type-Options"] == "nosniff"
    assert "Content-Security-Policy" not in plain
    docs = client.get("/api/docs/")
    assert (docs["X-Frame-Options"], "Content-Security-Policy" in docs) == ("DENY", True)
