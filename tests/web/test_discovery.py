"""Search, tag pages, Explore and the right-hand column."""

import html
import re

import pytest

from apps.search.limits import SEARCHES
from apps.search.services.trends import refresh_trends
from tests.factories import TweetFactory, member


def test_search_marks_matches_and_pages(browse, ana):
    for number in range(21):
        TweetFactory(actor=ana, text=f"Héron <b> {number}")
    client = browse()
    first = client.get("/search?q=heron").text
    assert first.count("<mark>Héron</mark> &lt;b&gt;") == 20
    more = html.unescape(re.search(r'rel="next" href="([^"]+)"', first)[1])
    assert client.get(f"/search{more}").text.count("<mark>") == 1


def test_search_finds_people(browse, ana):
    for path in ("/search?q=an", "/search?q=@an&type=users"):
        assert 'href="/@ana"' in browse().get(path).text


@pytest.mark.parametrize(
    ("query", "status", "message"),
    [
        ("", 200, "Find tweets, comments and people"),
        ('"><script>', 200, "No tweets match"),
        ("heron since:soon", 400, "year-month-day"),
        ("-heron", 400, "Add a word"),
        ("x" * 500, 400, "400"),
        ("a\0b", 400, 'role="alert"'),
    ],
)
def test_a_search_without_results_explains_itself(browse, query, status, message):
    page = browse().get("/search", {"q": query})
    assert page.status_code == status
    assert message in page.text
    assert "from:ana" in page.text
    assert html.unescape(re.search(r'name="q" value="([^"]*)"', page.text)[1]) == query


def test_a_visitor_has_one_allowance_for_pages_and_the_api(browse, ana, monkeypatch):
    monkeypatch.setattr(SEARCHES, "count", 2)
    assert browse().get("/api/search/?q=heron").status_code == 200
    assert browse().get("/search?q=heron").status_code == 200
    page = browse().get("/search?q=heron")
    assert page.status_code == 429
    assert page["Retry-After"]
    assert 'value="heron"' in page.text
    assert browse(ana).get("/search?q=heron").status_code == 200


def test_a_tag_has_a_page_in_any_spelling(browse, ana):
    TweetFactory(actor=ana, text="Morning #Café")
    assert "Morning" in browse().get("/tags/CAFE").text
    assert "No tweets with this tag" in browse().get("/tags/a%00b").text


@pytest.mark.parametrize("path", ["/explore", "/explore/column"])
def test_trends_and_people_are_offered(browse, ana, path):
    for _ in range(6):
        TweetFactory(text="Look up #Swifts")
    refresh_trends()
    page = browse(ana).get(path).text
    assert 'href="/tags/swifts"' in page
    assert "6 people" in page
    assert "/follow?place=" in page


@pytest.mark.parametrize("count", [1, 20])
def test_budgets(browse, ana, count, django_assert_num_queries):
    for number in range(count):
        TweetFactory(actor=member(f"heron{number}"), text="A heron #birds")
    refresh_trends()
    client = browse(ana)
    budgets = {
        "/search?q=heron": 4,
        "/search?q=heron&type=users": 2,
        "/tags/birds": 2,
        "/explore": 3,
        "/explore/column": 3,
    }
    for path, budget in budgets.items():
        with django_assert_num_queries(budget):
            page = client.get(path).text
        assert len(set(re.findall(r"@heron\d+", page))) >= min(count, 3), path


@pytest.mark.parametrize("tag", ["Fußball", "น้ำท่วม", "ＲＯＯＳＴ"])
def test_a_tags_page_is_headed_as_people_write_it(browse, ana, tag):
    TweetFactory(actor=ana, text=f"#{tag}")
    link = re.search(r'href="(/tags/[^"]+)"', browse().get("/@ana").text)[1]
    assert f"#{tag}" in re.search(r"<h1>.*</h1>", browse().get(link).text)[0]
