from collections.abc import Iterator

from django.urls import reverse
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream


class ConstantUrls(Extension):
    """Turns `url("name")` into its path at compile time. The layout alone has twenty of them."""

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        tokens: list[Token] = []
        for token in stream:
            tokens.append(token)
            match [(each.type, each.value) for each in tokens[-5:]]:
                case [(before, _), ("name", "url"), ("lparen", _), ("string", name), ("rparen", _)]:
                    if before != "dot":
                        tokens[-4:] = [Token(token.lineno, "string", reverse(name))]
        return iter(tokens)
