from collections.abc import Iterator

from django.utils.translation import gettext, pgettext
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream


class TranslateOnce(Extension):
    """Turns `_("text")` into its translation at compile time. Each language has its templates."""

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        tokens: list[Token] = []
        for token in stream:
            tokens.append(token)
            match [(each.type, each.value) for each in tokens[-4:]]:
                case [("name", "_"), ("lparen", _), ("string", text), ("rparen", _)]:
                    tokens[-4:] = [Token(token.lineno, "string", gettext(text))]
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
