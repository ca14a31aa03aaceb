"""Finds the messages that the source marks for translation.

Babel's own walk passes over what it cannot read: a template with a syntax error, a text that is
not a literal and, before Python 3.12, every call inside an f-string. Here nothing is passed over.
"""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import Final, NamedTuple

from babel.messages import Catalog
from django.utils.translation.template import templatize
from jinja2 import TemplateSyntaxError
from jinja2.ext import babel_extract

from apps.ops.host.errors import OperatorError

COMMENT_TAG: Final = "Translators:"
# What the leading arguments of each function are. A `_lazy` or `_noop` variant takes the same.
FUNCTIONS: Final = {
    "gettext": ("text",),
    "ngettext": ("text", "plural"),
    "pgettext": ("context", "text"),
    "npgettext": ("context", "text", "plural"),
}


class Call(NamedTuple):
    line: int
    function: str
    # None stands for an argument that is not a literal string.
    arguments: Sequence[str | None]
    comment: str


def _function(name: str) -> str:
    return "gettext" if name == "_" else name.removesuffix("_lazy").removesuffix("_noop")


def python_calls(source: str) -> Iterator[Call]:
    if "gettext" not in source and "_(" not in source:
        return
    lines, aliases, calls = source.split("\n"), {}, []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.alias(name=name, asname=str(alias)):
                aliases[alias] = name
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
                calls.append((name, node))
    found = []
    for name, node in calls:
        function = _function(aliases.get(name, name))
        # A variable holds text that is marked where it is written, as by `gettext_noop`.
        if function in FUNCTIONS and not any(map(_is_variable, node.args[:1])):
            texts = [_literal(each) for each in node.args]
            found.append(Call(node.lineno, function, texts, _comment_above(lines, node.lineno)))
    # Not by column, which within an f-string depends on Python's version.
    yield from sorted(found, key=lambda call: (call.line, str(call.arguments)))


def _is_variable(node: ast.expr) -> bool:
    return isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Starred)


def _literal(node: ast.expr) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _comment_above(lines: list[str], line: int) -> str:
    words: list[str] = []
    for text in reversed(lines[: line - 1]):
        if not text.lstrip().startswith("#"):
            break
        words[:0] = text.split()[1:]
    return " ".join(words).partition(COMMENT_TAG)[2].strip()


def jinja_calls(source: str) -> Iterator[Call]:
    options = {"silent": "false", "newstyle_gettext": "true", "trim_blocks": "true"}
    found = babel_extract(BytesIO(source.encode()), ["_", *FUNCTIONS], [COMMENT_TAG], options)
    for line, name, arguments, comments in found:
        texts = arguments if isinstance(arguments, tuple) else (arguments,)
        yield Call(line, _function(name), texts, " ".join(" ".join(comments).split()))


def django_calls(source: str) -> Iterator[Call]:
    """`templatize` leaves calls among filler. With the filler gone, they are Python."""
    text = templatize(source)
    call = rf"\b(?:_|{'|'.join(FUNCTIONS)})\((?:'(?:\\.|[^'\\])*'|\"(?:\\.|[^\"\\])*\"|[^)])*\)"
    kept = re.findall(rf"{call}|# ?{COMMENT_TAG}.*|\n", text)
    return python_calls("".join(part + ";" if part[0] not in "#\n" else part for part in kept))


def reader_of(path: str) -> Callable[[str], Iterator[Call]] | None:
    if path.endswith(".py"):
        return None if "/migrations/" in path else python_calls
    if path.startswith(("templates/site/", "apps/mailings/templates/")):
        return jinja_calls
    return django_calls if "templates" in path.split("/") else None


def source_files(root: Path) -> list[str]:
    """In the order of the catalogues: the site's pages, the admin's, and then the code."""
    return [
        name
        for folder in ("templates/site", "templates/admin", "apps", "config")
        for name in sorted(
            path.relative_to(root).as_posix()
            for path in (root / folder).rglob("[!.]*[!~]")
            if path.is_file()
        )
        if reader_of(name)
    ]


def extract(root: Path) -> Catalog:
    template = Catalog()
    for path in source_files(root):
        read = reader_of(path)
        assert read
        try:
            calls = list(read((root / path).read_text("utf-8")))
        except (SyntaxError, TemplateSyntaxError, UnicodeError) as error:
            raise OperatorError(f"{path} cannot be read: {error}") from error
        for call in calls:
            _add(template, path, call)
    return template


def _add(template: Catalog, path: str, call: Call) -> None:
    names = FUNCTIONS[call.function]
    given = {name: text for name, text in zip(names, call.arguments, strict=False) if text}
    if len(given) < len(names):
        raise OperatorError(f"{path}:{call.line}: {call.function} must be given literal text.")
    text, context = given["text"], given.get("context")
    key = (text, given["plural"]) if "plural" in given else text
    # A catalogue has one entry for a text, and a call for the other kind would not find it.
    if (known := template.get(text, context)) and known.id != key:
        raise OperatorError(
            f"{path}:{call.line}: “{text}” has another plural in {known.locations[0][0]}. "
            "Give one of them a context."
        )
    comments = [call.comment] if call.comment else []
    template.add(key, locations=[(path, 0)], auto_comments=comments, context=context)
