"""What a translation must have in common with its English."""

import gettext
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Final

from babel.messages import Catalog, Message

# A lone % or brace counts too: formatting would fail on it.
PLACEHOLDER: Final = re.compile(r"%(?:\(\w+\))?[.\d]*[sdrf%]|%|\{[\w:]*\}|[{}]")
TAG: Final = re.compile(r"</?[a-zA-Z][^<>]*>|&#?\w+;")
NUMBER: Final = re.compile(r"%\(\w+\)d|%\((?:n|count|days)\)s|\{count\}")
# Django's templates, unlike the site's, put a translation into an attribute without escaping it.
UNESCAPED_IN: Final = ("templates/admin/", "apps/api/templates/")


def forms_of(text: str | Sequence[str] | None) -> tuple[str, ...]:
    return (text or "",) if text is None or isinstance(text, str) else tuple(text)


@cache
def _exact_forms(plural_expression: str) -> set[int]:
    """The forms that serve one number alone, such as Arabic's for two, and so need not show it."""
    uses = Counter(map(gettext.c2py(plural_expression), range(200)))
    return {form for form, count in uses.items() if count == 1}


def fault_of(message: Message, catalogue: Catalog) -> str | None:
    """Why a translated entry cannot be used, if it cannot."""
    english, forms = forms_of(message.id), forms_of(message.string)
    if len(forms) != (wanted := catalogue.num_plurals if message.pluralizable else 1):
        return f"it needs {wanted} forms"
    for index, form in enumerate(forms):
        exact = message.pluralizable and index in _exact_forms(catalogue.plural_expr)
        if fault := _fault_of_form(form, english, may_omit_number=exact):
            return f"form {index}: {fault}" if message.pluralizable else fault
    is_unescaped = any(path.startswith(UNESCAPED_IN) for path, _line in message.locations)
    for sign in '<"' if is_unescaped else "<":
        if any(form.count(sign) > english[-1].count(sign) for form in forms):
            return f"{sign} would break the page. Use a word, or your language’s quotation marks"
    return None


def _fault_of_form(form: str, english: tuple[str, ...], *, may_omit_number: bool) -> str | None:
    if not form.strip():
        return "it is empty"
    wanted, found = set(PLACEHOLDER.findall(english[-1])), set(PLACEHOLDER.findall(form))
    if extra := found - wanted - set(PLACEHOLDER.findall(english[0])):
        return f"the English has no {', '.join(sorted(extra))}"
    lacking = wanted - found  # An unnamed %d is no `NUMBER`: formatting fails without it.
    if lacking and not (may_omit_number and len(lacking) == 1 and NUMBER.fullmatch(*lacking)):
        return f"it lacks {', '.join(sorted(lacking))}"
    if Counter(TAG.findall(form)) != Counter(TAG.findall(english[-1])):
        return "its markup differs from the English"
    # Such a text may be a mail's subject or a header.
    if not any("\n" in each for each in english) and len(f"{form}.".splitlines()) > 1:
        return "it has a line break, and the English has none"
    return None
