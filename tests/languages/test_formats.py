from datetime import UTC, datetime, timedelta

import pytest
from django.utils import translation

from apps.core import formats
from apps.core.errors import Invalid, RateLimited
from apps.core.text import clean_prose
from apps.web.jinja import environment

MOMENT = datetime(2026, 3, 5, 14, 7, tzinfo=UTC)
FORMS = {
    "en": "999|1.2K|999K|2.5M|Mar 5|Mar 5, 2026, 2:07 PM UTC|5m|45%|1.5 MB|1 day ago|a, b, and c",
    "de": "999|1299|999.999|2,5 Mio.|5. März|05.03.2026, 14:07 UTC|5 Min.|45 %|1,5 MB|vor 1 Tag|"
    "a, b und c",
    "ja": "999|1299|99万|259万|3月5日|2026/03/05 14:07 UTC|5 分|45%|1.5 MB|1 日前|a、b、c",
}


def forms():
    return [
        *map(formats.compact, (999, 1299, 999_999, 2_599_999)),
        formats.day_of_year(MOMENT),
        formats.moment(MOMENT),
        formats.age(5, "minute"),
        formats.percent(45),
        formats.size(1_500_000),
        formats.ago(timedelta(hours=47)),
        formats.listed("abc"),
    ]


def test_each_language_has_its_own_forms_whichever_came_before():
    for code in [*FORMS, *FORMS]:
        with translation.override(code):
            assert " ".join("|".join(forms()).split()) == FORMS[code]


@pytest.mark.parametrize("code", ["es", "fr", "pt-br", "zh-hans", "ar"])
def test_the_other_languages_have_every_form(code):
    english = forms()
    with translation.override(code):
        assert forms()[4] != english[4]
        assert formats.listed("abc", "or") != formats.listed("abc")
        assert formats.enumerated("abc").endswith("c")
        assert "2026" in formats.month(MOMENT)


@pytest.mark.parametrize(("code", "grouped"), [("en", "12,345"), ("de", "12.345")])
def test_counts_in_sentences_are_grouped(code, grouped):
    with translation.override(code):
        source = """{{ ngettext("%(num)d person", "%(num)d people", count) }}|
            {{ _("%(name)s has %(count)d", count=count, name=name) }}"""
        page = environment(autoescape=True).from_string(source)
        plural, plain = page.render(count=12_345, name="<%(count)d>").split("|")
        with pytest.raises(Invalid) as refusal:
            clean_prose("x" * 12_345, limit=10_000, field="rules")
        assert grouped in refusal.value.message
        assert grouped in RateLimited(12_345).message
    assert plural.startswith(f"{grouped} ")
    assert plain.strip() == f"&lt;%(count)d&gt; has {grouped}"
