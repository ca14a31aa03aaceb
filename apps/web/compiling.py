"""Two changes to how Jinja compiles templates. Neither changes what a page says."""

import re
from collections.abc import Iterator
from typing import Any, Final

from django.utils.translation import gettext
from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream
from markupsafe import Markup, escape

_find_special: Final = re.compile("[&<>'\"]").search


class TranslateOnce(Extension):
    """Turns `_("text")` into its translation on compiling, since a site has one language."""

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        tokens: list[Token] = []
        for token in stream:
            tokens.append(token)
            match [(each.type, each.value) for each in tokens[-4:]]:
                case [("name", "_"), ("lparen", _), ("string", text), ("rparen", _)]:
                    tokens[-4:] = [Token(token.lineno, "string", gettext(text))]
        return iter(tokens)


class _Generator(CodeGenerator):
    """Jinja has no public hook for this. If the method goes, its own escaping takes over."""

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        if frame.eval_ctx.autoescape and not frame.eval_ctx.volatile and finalize.src is None:
            self.write("environment.escape_output(")
        else:
            super()._output_child_pre(node, frame, finalize)


class QuickEnvironment(Environment):
    """Jinja wraps each value that it prints in a new `Markup`: a tenth of the home page's time."""

    code_generator_class = _Generator

    @staticmethod
    def escape_output(value: object) -> str:
        if type(value) is str:
            return escape(value) if _find_special(value) else value
        if type(value) is int:
            return str(value)
        return value if type(value) is Markup else escape(value)
