"""One stylesheet serves both directions, and what members write keeps its own."""

import gettext
import re
from io import BytesIO

from babel.messages import Catalog
from django.conf import settings
from django.utils import translation

from apps.core.text.direction import isolate_placeholders, isolated
from apps.ops.translations.catalogues import as_mo
from tests.factories import TweetFactory, member

COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
DECLARATION = re.compile(r"([\w-]+)\s*:\s*([^;{}]+)[;}]")
FOUR_SIDES = re.compile(r"(scroll-)?(margin|padding)|inset|border-(width|style|color)")
SIDEWAYS = {"translate", "box-shadow", "text-shadow", "background-position"}


def values(text):
    """The top-level parts of a value. A function's arguments stay with its name."""
    while (joined := re.sub(r"\(([^()]*)\)", lambda m: re.sub(r"[\s,]", "_", m[1]), text)) != text:
        text = joined
    return [part for part in text.split() if part not in ("inset", "!important")]


def is_physical(name, value):
    parts = values(value)
    if re.search(r"\b(left|right)\b|translate(X|3d)?\(", f"{name} {value}"):
        return True
    if FOUR_SIDES.fullmatch(name):
        return len(parts) == 4 and parts[1] != parts[3]
    if name == "border-radius":
        top_left, top_right, bottom_right, bottom_left = (
            [*parts, parts[1]] if len(parts) == 3 else (parts * 4)[:4]
        )
        return (top_left, bottom_left) != (top_right, bottom_right)
    is_offset = name in SIDEWAYS and not parts[0].startswith("var")
    return is_offset and parts[0] not in ("0", "none") and "--flow" not in parts[0]


def physical(css):
    """A line may have such a declaration if it gives the reason: `/* Not mirrored: … */`."""
    kept = "\n".join(line for line in css.splitlines() if "/* Not mirrored: " not in line)
    found = DECLARATION.findall(COMMENT.sub("", kept))
    return [f"{name}: {value.strip()}" for name, value in found if is_physical(name, value)]


def test_no_style_names_a_side():
    wrong = ["left: 0", "margin-right: 1px", "text-align: left", "padding: 0 1px 0 calc(1px + 2px)"]
    wrong += ["border-radius: 0 1px 1px 0", "box-shadow: inset 3px 0 red", "translate: 1px 0"]
    assert physical(f"a {{ {'; '.join(wrong)}; }}") == wrong
    static = settings.BASE_DIR / "static"
    sheets = [*static.glob("css/*.css"), *static.glob("backoffice/*.css")]
    found = [f"{sheet.name}: {each}" for sheet in sheets for each in physical(sheet.read_text())]
    for mail in (settings.BASE_DIR / "apps/mailings/templates").glob("*.html"):
        styles = re.findall(r'style="([^"]*)"', re.sub("{{.*?}}", "0", mail.read_text()))
        found += [f"{mail.name}: {each}" for each in physical(";\n".join([*styles, ""]))]
    assert len(sheets) > 10
    assert found == []


def test_plain_text_is_isolated_only_where_directions_mix():
    assert isolated("@ana") == "@ana"
    assert isolated("Ana\u2069\u202e") == "Ana"
    assert isolated("هدهد\u2069\u202e") == "\u2068هدهد\u2069"
    with translation.override("ar"):
        assert isolated("@ana") == "\u2068@ana\u2069"


def test_a_right_to_left_catalogue_isolates_what_is_put_into_a_sentence():
    def compiled(locale, text):
        catalogue = Catalog(locale=locale)
        catalogue.add("Block @%(name)s?", text)
        found = gettext.GNUTranslations(BytesIO(as_mo(catalogue)))
        return found.gettext("Block @%(name)s?") % {"name": "ana"}

    assert compiled("ar", "حظر @%(name)s؟") == "حظر \u2068@ana\u2069؟"
    assert compiled("de", "@%(name)s blockieren?") == "@ana blockieren?"
    untouched = '<a href="%(terms)s">%(count)d</a> %(link)s'
    assert isolate_placeholders(untouched) == untouched


def test_names_and_texts_do_not_reorder_a_title(browse):
    author = member("hoopoe", display_name="هدهد")
    id_ = TweetFactory(actor=author, text="@ana مرحبا \u202e!")
    client = browse(headers={"Accept-Language": "ar"})
    assert "<title>\u2068هدهد\u2069 (\u2068@hoopoe\u2069)" in client.get("/@hoopoe").text
    page = client.get(f"/@hoopoe/{id_}").text
    assert "<title>\u2068@hoopoe\u2069: \u2068@ana مرحبا !\u2069" in page
    assert '<bdi dir="ltr">@ana</bdi> مرحبا !' in page
