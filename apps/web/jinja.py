"""The environment of templates/site."""

import secrets
from collections.abc import Iterator
from typing import Any, Final

from django.conf import settings
from django.template import engines
from django.template.defaultfilters import date
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from jinja2 import Environment, Undefined
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream

from apps.tweets.models import MAX_IMAGES
from apps.web import filters
from apps.web.context import csrf_field

SITE_NAME: Final = "Roost"


class TranslateOnce(Extension):
    """Turns `_("text")` into its translation on compiling, since a site has one language."""

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        tokens: list[Token] = []
        for token in stream:
            tokens.append(token)
            match [(each.type, each.value) for each in tokens[-4:]]:
                case [("name", "_"), ("lparen", _), ("string", text), ("rparen", _)]:
                    tokens[-4:] = [Token(token.lineno, "string", translation.gettext(text))]
        return iter(tokens)


def url(name: str, *args: Any, **kwargs: Any) -> str:
    """Too slow for a list's items, which write their paths out."""
    return reverse(name, args=args, kwargs=kwargs)


def environment(**options: Any) -> Environment:
    options["undefined"] = Undefined  # Django's choice under DEBUG prints the missing name.
    env = Environment(
        extensions=["jinja2.ext.i18n", TranslateOnce],
        trim_blocks=True,
        lstrip_blocks=True,
        **options,
    )
    env.install_gettext_translations(translation, newstyle=True)  # type: ignore[attr-defined]
    env.filters.update(
        compact=filters.compact,
        date=date,
        icon=filters.icon,
        month=filters.month,
        static=static,
        when=filters.when,
        with_cursor=filters.with_cursor,
    )
    env.globals.update(
        csrf_field=csrf_field,
        language=settings.LANGUAGE_CODE,
        max_images=MAX_IMAGES,
        nonce=secrets.token_hex,
        site_name=SITE_NAME,
        tweet_length=settings.ROOST_TWEET_LENGTH,
        url=url,
    )
    return env


def render_macro(template: str, macro: str, *args: Any, **kwargs: Any) -> str:
    """A fragment for htmx, drawn by the same macro as on the page."""
    env: Environment = engines["jinja2"].env  # type: ignore[attr-defined]
    return str(getattr(env.get_template(template).module, macro)(*args, **kwargs))
