"""`roost translations` on a small source of its own."""

import gettext

import pytest

from apps.ops.host.errors import OperatorError
from apps.ops.translations import catalogues
from apps.ops.translations.command import translations
from apps.ops.translations.extraction import extract
from tests.translations.source import shortcomings

LISTS = ("%(name)s has %(count)d list.", "%(name)s has %(count)d lists.")
SOURCE = {
    "apps/a.py": f"""
from django.utils.translation import gettext_lazy as later
# Translators: A greeting.
hello = later("Hello, %(name)s.")
html = f"<b>{{_('In an f-string')}}</b>"
ngettext("{LISTS[0]}", "{LISTS[1]}", count)
""",
    "templates/site/a.txt": '{# Translators: A button. #}\n{{ pgettext("verb", "Tweet") }}',
    "templates/admin/a.html": """<a title="{% translate 'Open' context 'verb' %}">
      {# Translators: A heading. #}
      {% blocktranslate %}<b>{{ a }}</b> (it's 5%){% endblocktranslate %}
      {{ b|default:_("None") }}
    """,
}
MARKUP = "<b>%(a)s</b> (it's 5%%)"


class Project:
    def __init__(self, root, language):
        self.root, self.folder = root, root / "locale" / language
        self.po = catalogues.po_path(self.folder)
        self.folder.mkdir(parents=True)
        for path, text in SOURCE.items():
            self.write(path, text)
        self.run()
        self.translate({each.id: each.id for each in self.messages()})
        if language == "ar":
            self.translate({LISTS: (LISTS[1],) * 6})
        self.run()

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def run(self):
        translations(self.root, [])

    def messages(self):
        return [each for each in catalogues.read(self.folder) if each.id]

    def translate(self, strings):
        catalogue = catalogues.updated(
            self.folder.name, catalogues.read(self.folder), extract(self.root)
        )
        for each in catalogue:
            each.string = strings.get(each.id, each.string)
        self.po.write_bytes(catalogues.as_po(catalogue))

    def compiled(self):
        with self.po.with_suffix(".mo").open("rb") as file:
            return gettext.GNUTranslations(file)

    def shortcomings(self):
        return shortcomings(self.folder, extract(self.root))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, "de")


def test_it_finds_each_kind_of_mark_with_its_context_and_comment(project):
    assert [(each.context, each.id, each.auto_comments) for each in project.messages()] == [
        ("verb", "Tweet", ["A button."]),
        ("verb", "Open", []),
        (None, MARKUP, ["A heading."]),
        (None, "None", []),
        (None, "Hello, %(name)s.", ["A greeting."]),
        (None, "In an f-string", []),
        (None, LISTS, []),
    ]
    assert "model-translated" in project.po.read_text()
    assert project.shortcomings() == []


def test_moved_lines_change_nothing_and_a_translators_note_stays(project):
    noted = project.po.read_text().replace("#. A button.", "# As on X.\n#. A button.")
    project.po.write_text(noted)
    project.write("apps/a.py", "\n\n" + SOURCE["apps/a.py"])
    project.run()
    assert project.po.read_text() == noted


def test_a_correction_shows_once_it_is_compiled(project):
    project.translate({"None": "Keine"})
    assert project.shortcomings() == ["django.mo is out of date"]
    project.run()
    assert project.compiled().gettext("None") == "Keine"


def test_new_text_is_untranslated_and_changed_text_fuzzy(project):
    project.translate({"In an f-string": "Darin"})
    project.write("apps/a.py", SOURCE["apps/a.py"].replace("an f-", "the f-") + '_("New")')
    assert "django.po is out of date" in project.shortcomings()
    project.run()
    assert project.shortcomings() == [
        "“In the f-string” is untranslated or fuzzy",
        "“New” is untranslated or fuzzy",
    ]
    assert 'fuzzy\nmsgid "In the f-string"\nmsgstr "Darin"' in project.po.read_text()
    assert project.compiled().gettext("In the f-string") == "In the f-string"


@pytest.mark.parametrize(
    ("english", "wrong", "cause"),
    [
        ("Hello, %(name)s.", "Hallo.", "it lacks %(name)s"),
        ("Hello, %(name)s.", "Hallo, %(Name)s.", "the English has no %(Name)s"),
        ("Hello, %(name)s.", "100 % %(name)s", "the English has no %"),
        ("Hello, %(name)s.", "Hallo,\nBcc: %(name)s", "line break"),
        (MARKUP, "<b>%(a)s 5%%", "markup"),
        ("Hello, %(name)s.", "<Hallo %(name)s", "would break the page"),
        ("None", 'Gar "keine"', "would break the page"),
        (LISTS, ("Eine Liste.", LISTS[1]), "form 0: it lacks"),
        (LISTS, (LISTS[0], "%(name)s hat Listen."), "form 1: it lacks %(count)d"),
        (LISTS, (LISTS[0], ""), "form 1: it is empty"),
    ],
)
def test_a_bad_entry_is_named_and_left_out(project, english, wrong, cause):
    project.translate({english: wrong})
    text = english if isinstance(english, str) else english[0]
    with pytest.raises(OperatorError) as refusal:
        project.run()
    assert f"locale/de/LC_MESSAGES/django.po: “{text}”" in str(refusal.value)
    [fault] = project.shortcomings()
    assert cause in fault
    assert project.compiled().gettext(text) == text


def test_only_a_form_for_one_number_alone_may_leave_it_out(tmp_path):
    arabic, french = Project(tmp_path / "a", "ar"), Project(tmp_path / "b", "fr")
    arabic.translate({LISTS: ("%(name)s 0", "%(name)s 1", "%(name)s 2", *[LISTS[1]] * 3)})
    arabic.run()
    assert arabic.compiled().ngettext(*LISTS, 2).endswith(" 2")
    french.translate({LISTS: ("%(name)s a une liste.", LISTS[1])})  # It serves for 0 too.
    with pytest.raises(OperatorError, match="form 0"):
        french.run()


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("templates/site/b.html", "{% unknown %}", "b.html cannot be read"),
        ("templates/site/b.html", '{{ _("a" ~ b) }}', "b.html:1: gettext must be given literal"),
        ("templates/admin/b.html", "{% blocktranslate %}{% if a %}", "b.html cannot be read"),
        ("apps/b.py", '_(f"Hello, {name}")', "b.py:1: gettext must be given literal"),
        ("apps/b.py", 'ngettext("None", "Nones", n)', "another plural"),
        ("locale/de/LC_MESSAGES/django.po", "msgid oops\nwhat", "django.po cannot be read"),
        ("locale/klingon/glossary.md", "", "locale/klingon must be named"),
    ],
)
def test_what_it_cannot_read_stops_it(project, path, text, cause):
    project.write(path, text)
    with pytest.raises(OperatorError, match=cause):
        project.run()
