from collections.abc import Callable, Iterator

from django.utils.translation import gettext, ngettext, npgettext, pgettext
from jinja2 import Environment
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream
from markupsafe import Markup, escape

from apps.core import formats


def install_translations(env: Environment) -> None:
    """Jinja's own trust a translation to be HTML, and group no digits. Here it is text."""
    env.filters["fill_in"] = _fill_in
    env.globals.update(
        gettext=_filling(gettext),
        ngettext=_filling(ngettext),
        pgettext=_filling(pgettext),
        npgettext=_filling(npgettext),
    )


def _filling(translate: Callable[..., str]) -> Callable[..., Markup]:
    def call(*arguments: str | int, **values: object) -> Markup:
        if not isinstance(arguments[-1], str):
            values.setdefault("num", arguments[-1])
        return _fill_in(str(escape(translate(*arguments))), **values)

    return call


def _fill_in(html: str, /, **values: object) -> Markup:
    """What `_("text", name=value)` comes to. It takes a fraction of the time of Jinja's own."""
    escaped = {
        name: each if isinstance(each, int) else escape(each) for name, each in values.items()
    }
    return Markup(formats.fill(html, **escaped))


class TranslateOnce(Extension):
    """Turns `_("text")` into its translation at compile time. Each language has its templates."""

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        tokens: list[Token] = []
        for token in stream:
            tokens.append(token)
            match [(each.type, each.value) for each in tokens[-4:]]:
                case [("name", "_"), ("lparen", _), ("string", text), ("rparen", _)]:
                    tokens[-4:] = [Token(token.lineno, "string", gettext(text))]
                case [("name", "_"), ("lparen", _), ("string", text), ("comma", _)]:
                    tokens[-4:] = [
                        Token(token.lineno, "string", str(escape(gettext(text)))),
                        Token(token.lineno, "pipe", "|"),
                        Token(token.lineno, "name", "fill_in"),
                        Token(token.lineno, "lparen", "("),
                    ]
            match [(each.type, each.value) for each in tokens[-6:]]:
                case [
                    ("name", "pgettext"),
                    ("lparen", _),
                    ("string", context),
                    ("comma", _),
                    ("string", text),
                    ("rparen", _),
                ]:
                    tokens[-6:] = [Token(token.lineno, "string", pgettext(context, text))]
        return iter(tokens)
