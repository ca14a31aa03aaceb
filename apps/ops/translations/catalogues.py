"""One language's PO file, brought up to date with the source, and its compiled form."""

from difflib import get_close_matches
from io import BytesIO
from pathlib import Path
from typing import Final

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po, write_po

from apps.core.text.direction import isolate_placeholders
from apps.ops.host.errors import OperatorError
from apps.ops.translations.checks import fault_of, forms_of

HEADER: Final = """\
# Roost in {language}, under the same licence as Roost.
#
# These translations are model-translated: a language model wrote them.
# To correct one, edit its msgstr below, run `./run translations`, and commit
# this file with django.mo. The chosen terms are in ../glossary.md, and
# docs/translating.md has the rules.
#"""
# How alike a changed English text must be to the old one, to be offered its translation.
LIKENESS: Final = 0.8
# CLDR gives these a third form, for whole millions alone. Django counts by each catalogue's own
# rule, so it does not matter that some of its libraries have that form and some do not.
TWO_FORMS: Final = {"es": "(n != 1)", "fr": "(n > 1)", "pt_BR": "(n > 1)"}


class UndatedCatalog(Catalog):
    """Has only the headers that programs read, so that a file changes only with its messages."""

    @property
    def num_plurals(self) -> int:
        return 2 if self.locale_identifier in TWO_FORMS else super().num_plurals

    @property
    def plural_expr(self) -> str:
        return TWO_FORMS.get(str(self.locale_identifier)) or super().plural_expr

    @property  # type: ignore[misc]
    def mime_headers(self) -> list[tuple[str, str]]:
        return [
            ("Project-Id-Version", "Roost"),
            ("Language", str(self.locale_identifier)),
            ("Plural-Forms", self.plural_forms),
            ("MIME-Version", "1.0"),
            ("Content-Type", "text/plain; charset=utf-8"),
            ("Content-Transfer-Encoding", "8bit\n"),
        ]


def po_path(folder: Path) -> Path:
    return folder / "LC_MESSAGES" / "django.po"


def _empty(name: str) -> Catalog:
    try:
        language = Locale.parse(name).english_name
    except (UnknownLocaleError, ValueError) as error:
        raise OperatorError(f"locale/{name} must be named for a locale, like pt_BR.") from error
    return UndatedCatalog(name, header_comment=HEADER.format(language=language), fuzzy=False)


def read(folder: Path) -> Catalog:
    """The catalogue of a folder such as locale/de, which is empty if it has no file yet."""
    path = po_path(folder)
    if not path.exists():
        return _empty(folder.name)
    try:
        with path.open("rb") as file:
            return read_po(file, abort_invalid=True)
    except (PoFileError, ValueError) as error:
        raise OperatorError(f"{path} cannot be read: {error}") from error


def is_translated(message: Message) -> bool:
    return any(forms_of(message.string))


def updated(name: str, old: Catalog, template: Catalog) -> Catalog:
    """A text that has changed a little keeps its translation, marked as fuzzy."""
    new = _empty(name)
    gone = {
        forms_of(each.id)[0]: each
        for each in old
        if each.id and is_translated(each) and not template.get(forms_of(each.id)[0], each.context)
    }
    for source in template:
        if not source.id:
            continue
        text = forms_of(source.id)[0]
        before = old.get(text, source.context)
        if not before and (alike := get_close_matches(text, gone, 1, LIKENESS)):
            before = gone[alike[0]]
        message = new.add(
            source.id,
            ("",) * new.num_plurals if source.pluralizable else "",
            locations=source.locations,
            auto_comments=source.auto_comments,
            user_comments=before.user_comments if before else (),
            context=source.context,
        )
        if before and is_translated(before):
            forms = forms_of(before.string)
            message.string = forms if source.pluralizable else forms[0]
            if before.fuzzy or (before.id, before.context) != (source.id, source.context):
                message.flags.add("fuzzy")
    return new


def faults(catalogue: Catalog) -> list[str]:
    """The entries that claim to be finished, and cannot be used."""
    return [
        f"“{forms_of(each.id)[0]}”: {fault}"
        for each in catalogue
        if each.id and is_translated(each) and not each.fuzzy
        if (fault := fault_of(each, catalogue))
    ]


def unfinished(catalogue: Catalog) -> list[str]:
    return [
        forms_of(each.id)[0]
        for each in catalogue
        if each.id and (each.fuzzy or not is_translated(each))
    ]


def as_po(catalogue: Catalog) -> bytes:
    file = BytesIO()
    write_po(file, catalogue, width=0, include_lineno=False)
    return file.getvalue().rstrip() + b"\n"


def as_mo(catalogue: Catalog) -> bytes:
    """Holds only what can be used. Django shows the English for the rest."""
    usable = _empty(str(catalogue.locale_identifier))
    is_right_to_left = catalogue.locale is not None and catalogue.locale.text_direction == "rtl"
    for each in catalogue:
        if each.id and not each.fuzzy and not fault_of(each, catalogue):
            usable[each.id] = _isolating(each) if is_right_to_left else each
    file = BytesIO()
    write_mo(file, usable)
    return file.getvalue()


def _isolating(message: Message) -> Message:
    """So that no translator has to type invisible marks around names and handles."""
    copy, forms = message.clone(), tuple(map(isolate_placeholders, forms_of(message.string)))
    copy.string = forms if message.pluralizable else forms[0]
    return copy
