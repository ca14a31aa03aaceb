from html.parser import HTMLParser
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.core.errors import Invalid
from apps.core.text import clean_line, fold, fold_tag, parse

FAMILY = "👨\u200d👩\u200d👧\u200d👦"
KISS = "👩🏽\u200d❤️\u200d💋\u200d👨🏿"


def tweet(raw):
    return parse(raw, limit=140)


def links(raw):
    return [span.value for span in tweet(raw).spans if span.kind == "link"]


@pytest.mark.parametrize(
    ("raw", "length"),
    [
        ("a\r\nb\rc\nd", 7),
        (" \n hi \u3000", 2),
        ("e\u0301", 1),
        ("நி", 1),
        ("🇫🇷🇯🇵🇫", 3),
        pytest.param(FAMILY * 140, 140, id="families"),
        pytest.param(KISS * 140, 140, id="longest emoji"),
        ("see t.co", 27),
        pytest.param(" ".join(["https://example.com/" + "a" * 2000] * 4), 95, id="long links"),
    ],
)
def test_length_is_what_a_person_counts(raw, length):
    assert tweet(raw).length == length


def test_text_is_normalised():
    assert tweet(" cafe\u0301\r\n\x1bnext\u2028last\n").text == "café\nnext\nlast"


@pytest.mark.parametrize("clean", [parse, clean_line])
@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ("\u200b\u200d", "invisible"),
        ("\u3164 \u2800\ufe0f", "invisible"),
        ("\u202e", "invisible"),
        ("a\0b", "NUL"),
        ("a\ud83db", "surrogate"),
        ("a" * 141, "141 characters, and the limit is 140"),
        ("\0" * 1_000_000, "1,000,000 Unicode code points"),
        ("a" + "\u0301" * 3000, "pile"),
        ("a" + "\u0301\x01" * 3000, "pile"),
        ("👨\u200d" * 3000, "pile"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_refusals_name_the_cause(clean, raw, cause):
    with pytest.raises(Invalid, match=cause) as caught:
        clean(raw, limit=140, field="bio")
    assert caught.value.field == "bio"


def test_empty_text_needs_permission():
    with pytest.raises(Invalid, match="empty"):
        tweet(" \n")
    assert parse(" \n", limit=140, allow_empty=True).html({}) == ""


@pytest.mark.parametrize(
    ("raw", "line"),
    [
        ("  Ana \n\t Lu\u0301 ", "Ana Lú"),
        ("Ana \u202e\x07 gpj", "Ana gpj"),
        (FAMILY, FAMILY),
        ("می\u200cخواهم", "می\u200cخواهم"),
        (" ", ""),
    ],
)
def test_clean_line(raw, line):
    assert clean_line(raw, limit=10, field="name") == line


def test_mentions_and_tags_are_distinct_and_in_order():
    parsed = tweet("@Bo @ana @BO #Café #b #CAFE #ｃａｆｅ")
    assert (parsed.mentions, parsed.tags) == (["bo", "ana"], ["cafe", "b"])


@pytest.mark.parametrize(
    "raw",
    ["josé@example", "@" + "a" * 21, "@ana@example.social", "#️⃣a", "&#x27;", "#" + "a" * 101],
)
def test_near_misses_stay_plain(raw):
    assert tweet(raw).spans == ()


@pytest.mark.parametrize(
    ("one", "other"),
    [("Straße", "STRASSE"), ("İzmir", "izmir"), ("Łódź", "lodz"), ("ｶﾞｽ", "ガス"), ("ΟΔΟΣ", "οδος")],
)
def test_fold_joins_spellings(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize("word", ["мой", "がす", "हिंदी", "தமிழ்", "한국", "می\u200cخواهم"])
def test_fold_keeps_the_marks_of_other_scripts(word):
    assert fold_tag(f"#{word}") == word


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("(see example.com/a_(b)), ok", ["example.com/a_(b)"]),
        ("wait...example.com!", ["example.com"]),
        ("Look.https://example.com", ["https://example.com"]),
        ("https://example.com/?a[]=1&b=2.", ["https://example.com/?a[]=1&b=2"]),
        ("https://ja.wikipedia.org/wiki/日本語。はい", ["https://ja.wikipedia.org/wiki/日本語"]),
        ("http://www.example.中国/ пример.рф", ["http://www.example.中国/", "пример.рф"]),
        ("http://wiki.corp http://localhost:80", ["http://wiki.corp", "http://localhost:80"]),
        ("http://192.0.2.1/a", ["http://192.0.2.1/a"]),
        (
            "see http://intranet/wiki/Page, or http://nas.",
            ["http://intranet/wiki/Page", "http://nas"],
        ),
        ("edit setup.py, NOTES.md and run.sh", []),
        ("crates.rs/regex and www.example.py", ["crates.rs/regex", "www.example.py"]),
        ('(https://example.com/d?q={job="a"}^2)', ['https://example.com/d?q={job="a"}^2']),
        ("{see https://example.com/a}", ["https://example.com/a"]),
        ("Done.It works, e.g. 3.14 or notes.txt", []),
        ("https://bank.com@evil.com javascript:alert(1) ftp://example.com", []),
    ],
)
def test_links(raw, expected):
    assert links(raw) == expected


def test_signs_inside_a_link_belong_to_it():
    assert [span.kind for span in tweet("example.com/@ana/#top").spans] == ["link"]


def test_html():
    assert tweet("<b> @Ana @nobody\n#Été example.com/?a&b").html({"ana": 7}) == (
        '&lt;b&gt; <a class="mention" href="/@Ana?u=7">@Ana</a> @nobody<br>'
        '<a class="hashtag" href="/tags/ete">#Été</a> '
        '<a class="link" href="https://example.com/?a&amp;b" rel="nofollow noopener ugc">'
        "example.com/?a&amp;b</a>"
    )


@pytest.mark.parametrize(
    ("link", "label"),
    [
        ("https://example.com/", "example.com"),
        ("https://example.com/" + "a" * 50, "example.com/" + "a" * 18 + "…"),
        (f"https://bank.com.{'a' * 50}.evil.com", f"bank.com.{'a' * 50}.evil.com"),
        ("https://\u0430pple.com", "xn--pple-43d.com"),
        ("https://München.de", "münchen.de"),
        ("https://пример.рф", "пример.рф"),
    ],
)
def test_a_label_never_misleads_about_the_host(link, label):
    assert tweet(link).html({}).endswith(f">{label}</a>")


def test_direction_stays_inside_the_text():
    assert tweet("שלום @ana").html({}) == 'שלום <bdi dir="ltr">@ana</bdi>'
    assert '<bdi dir="ltr"><a class="link"' in tweet("שלום example.com/").html({})
    assert tweet("a\u2069\u202eb").html({}) == "ab"


PIECES = [
    *"@#＠＃./:?&=_-()[]<>\"' \n\r\u202e\u2069\u200d\u0301\ufe0f\x01é日をש🇫",
    *["http://", "https://", "a.com", "a.com/", "ana", "@ana", "javascript:", "<script>", FAMILY],
]
texts = st.lists(st.sampled_from(PIECES) | st.characters(min_codepoint=1, codec="utf-8")).map(
    lambda pieces: "x " + "".join(pieces)
)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


@seeded
@given(texts)
def test_html_never_carries_markup_from_the_input(raw):
    parsed = parse(raw, limit=1000)
    html = parsed.html(dict.fromkeys(parsed.mentions, 1))
    elements = Elements(html).found
    assert html.count("<") == html.count(">") == sum(1 if t == "br" else 2 for t, _ in elements)
    anchors = [attrs for tag, attrs in elements if tag not in ("br", "bdi")]
    starts = {"link": ("http://", "https://"), "mention": "/@", "hashtag": "/tags/"}
    for attrs, span in zip(anchors, parsed.spans, strict=True):
        assert attrs.keys() <= {"class", "href", "rel"}
        assert attrs["href"].lower().startswith(starts[span.kind])


@seeded
@given(texts)
def test_parsing_again_changes_nothing(raw):
    parsed = parse(raw, limit=1000)
    assert parse(parsed.text, limit=1000) == parsed
    assert [fold_tag(tag) for tag in parsed.tags] == parsed.tags


@seeded
@given(texts)
def test_spans_are_in_order_and_disjoint(raw):
    parsed = parse(raw, limit=1000)
    assert all(one.end <= other.start for one, other in pairwise(parsed.spans))
    for span in parsed.spans:
        typed = parsed.text[span.start : span.end]
        bare = {"link": typed, "code": typed.strip("`")}.get(span.kind, typed[1:])
        assert bare == span.value != ""
