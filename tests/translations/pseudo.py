"""A pseudo-locale, in which no marked text has a Latin letter left.

It takes the place of a language that Roost lacks, so that no other test meets its compiled
templates. That is Russian, in whose own script the libraries' messages and the dates come.
"""

import ast
import re
import string
from functools import cache
from pathlib import Path

from apps.ops.translations import catalogues
from apps.ops.translations.checks import PLACEHOLDER, TAG, UNESCAPED_IN, forms_of
from tests.translations.source import source_messages
from tests.translations.unmarked import shown_in, words_in

CODE = "ru"
CIRCLED = str.maketrans(
    string.ascii_uppercase + string.ascii_lowercase, "".join(map(chr, range(0x24B6, 0x24EA)))
)
KEPT = re.compile(f"({PLACEHOLDER.pattern}|{TAG.pattern})")
# Every translation ends in this, which would end an attribute if it were not escaped.
AWKWARD = "⟦\"⟦'⟧"
UNESCAPED = re.compile("<[^<>]*?⟦[\"']")


def pseudo(text, ending=""):
    pieces = KEPT.split(text)
    pieces[::2] = [piece.translate(CIRCLED) for piece in pieces[::2]]
    return "".join(pieces) + ending


def compile_into(folder):
    catalogue = catalogues.updated(CODE, catalogues.read(folder / CODE), source_messages())
    for each in filter(lambda each: each.id, catalogue):
        # `roost translations` keeps quotes out of these.
        is_guarded = any(path.startswith(UNESCAPED_IN) for path, _line in each.locations)
        text = pseudo(forms_of(each.id)[-1], "" if is_guarded else AWKWARD)
        each.string = (text,) * catalogue.num_plurals if each.pluralizable else text
    path = catalogues.po_path(folder / CODE).with_suffix(".mo")
    path.parent.mkdir(parents=True)
    path.write_bytes(catalogues.as_mo(catalogue))


def typed_in(*modules):
    """The words that these modules of tests may give the site, as names, posts and the like."""
    words = set()
    for module in modules:
        nodes = list(ast.walk(ast.parse(Path(module.__file__).read_text())))
        ignored = set()
        for node in nodes:
            match node:
                case ast.Expr(value=ast.Constant() as docstring):
                    ignored.add(docstring)
                case ast.Dict(keys=keys):
                    ignored.update(keys)
                case ast.Assert():
                    ignored.update(ast.walk(node))
        for node in set(nodes) - ignored:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                words.update(re.findall("[A-Za-z]+", re.sub(r"/[^\s?]*|\w+=", " ", node.value)))
    return words


@cache
def faults_in_text(text, typed):
    text = re.sub(
        r"W{10,}|\b[A-Z]\w+/[A-Z][\w /-]+$|^[\w.\[\]]+: ", "", text
    )  # Filler, zones, fields
    # Letters that are stuck to a translation count too, such as a plural's s.
    left = (words_in(text) - typed) | set(re.findall("[Ⓐ-ⓩ⟧]([a-z]+)", text))
    return [f"unmarked {sorted(left)} in {text[:100]!r}"] if left else []


def faults_in_html(html, typed):
    found = [fault for piece in shown_in(html) for fault in faults_in_text(piece, typed)]
    return found + [f"unescaped in {each[0][-80:]!r}" for each in UNESCAPED.finditer(html)]
