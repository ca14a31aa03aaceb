"""The environment of templates/site."""

import json
import secrets
from collections.abc import MutableMapping
from functools import cache, lru_cache, partial
from typing import Any, Final

from django.conf import settings
from django.template import engines
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from django.utils.functional import lazy
from jinja2 import Environment, Undefined
from markupsafe import escape

from apps.accounts.time_zones import zone_names
from apps.comments.continuing import MAX_CONTINUATIONS
from apps.core import formats
from apps.core.forms import nonce_field
from apps.core.languages import active, direction, per_language, tag_of
from apps.core.site_pages import TITLES
from apps.core.text.direction import isolated
from apps.core.url_templates import url_template
from apps.messaging.errors import explain
from apps.messaging.limits import MAX_GROUP_SIZE, MAX_MESSAGE_LENGTH
from apps.messaging.wording import event_of, gist_of, message_path, title_of
from apps.notifications.wording import sentence
from apps.posts.wording import gist, language_of_gist, summary
from apps.sign_on.issuer import sign_on
from apps.tweets.models import MAX_IMAGES, CommentPolicy
from apps.web import filters, message_filters, news, part_html, poll_html, post_html
from apps.web.constant_urls import ConstantUrls
from apps.web.context import appearance, csrf_field, site_name
from apps.web.translate_once import TranslateOnce, install_translations

SCRIPT_ROUTES: Final = (
    "account_login",
    "account_logout",
    "api:stream",
    "complete",
    "continuation",
    "emoji",
    "keys",
    "marker",
    "messages",
    "newer",
    "notifications",
    "search",
    "sent_draft",
    "upload",
    "upload_video",
)


@lru_cache(maxsize=1000)
def url(name: str, *args: int | str) -> str:
    """The cache serves the layout's links. A card, whose ids vary, takes `url_template`."""
    return reverse(name, args=args)


@cache
def script_urls() -> str:
    """The routes that static/js uses, as JSON for the `urls` of dom.js."""
    return json.dumps({name.removeprefix("api:"): url(name) for name in SCRIPT_ROUTES})


def has_setting(name: str) -> bool:
    """Whether this site has a use for the settings page of this name."""
    if name == "settings_sign_on":
        return bool(settings.ROOST_OIDC_ISSUER)
    return not (settings.ROOST_OIDC_ONLY and name in ("account_change_password", "mfa_index"))


class SiteEnvironment(Environment):
    """The templates in one language, which are compiled with their constant text translated."""

    language: str

    def compile(self, *args: Any, **kwargs: Any) -> Any:
        with translation.override(self.language):
            return super().compile(*args, **kwargs)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's `ChainMap` is walked at every `{% from %}`, and these globals never change."""
        return {**self.globals, **(d or {})}


class ActiveEnvironment:
    """For Django's backend: it hands each call to the environment of the active language."""

    def __init__(self, **options: Any) -> None:
        self._current = per_language()(partial(environment, **options))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._current(), name)


def environment(**options: Any) -> Environment:
    """The active language's. It is made when that language is first used."""
    options["undefined"] = Undefined  # Django's choice under DEBUG prints the missing name.
    env = SiteEnvironment(
        extensions=["jinja2.ext.i18n", TranslateOnce, ConstantUrls],
        trim_blocks=True,
        lstrip_blocks=True,
        **options,
    )
    env.language = active()
    install_translations(env)
    env.filters.update(
        compact=formats.compact,
        conversation_state=message_filters.state_of,
        conversation_title=title_of,
        date=formats.day,
        date_and_time=formats.moment,
        icon=filters.icon,
        in_continuation=filters.in_continuation,
        isolated=isolated,
        label=filters.label,
        link_card=part_html.link_card_html,
        listed=formats.listed,
        message_address=message_path,
        message_event=event_of,
        message_excerpt=message_filters.excerpt_of,
        message_gist=gist_of,
        message_version=message_filters.version_of,
        month=formats.month,
        number=formats.number,
        parts=part_html.parts_html,
        size=formats.size,
        static=static,
        summary=summary,
        gist=gist,
        gist_language=language_of_gist,
        unread_label=message_filters.unread_label,
        version=news.version,
        when=filters.when,
        with_cursor=filters.with_cursor,
    )
    env.globals.update(
        appearance=appearance,
        behind_warning=post_html.behind_warning,
        comment_branches=post_html.comment_branches,
        comment_cards=post_html.comment_cards,
        comment_placeholder=post_html.comment_placeholder,
        comment_policies=CommentPolicy.choices,
        comments_cursor=news.comments_cursor,
        csrf_field=csrf_field,
        direction=direction(),
        explain_refusal=explain,
        has_setting=has_setting,
        image_preload=part_html.image_preload,
        language=tag_of(env.language),
        languages=[(code, tag_of(code), name) for code, name in settings.LANGUAGES],
        lead_tweet=post_html.lead_tweet,
        max_continuations=MAX_CONTINUATIONS,
        max_group_size=MAX_GROUP_SIZE,
        max_images=MAX_IMAGES,
        max_message_length=MAX_MESSAGE_LENGTH,
        media_html=part_html.media_html,
        nonce=secrets.token_hex,
        nonce_field=nonce_field,
        notification_sentence=partial(sentence, text=escape),
        pill_labels=news.pill_labels,
        poll_option_labels=poll_html.poll_option_labels,
        post_content=post_html.post_content,
        quoted_tweet=post_html.quoted_tweet,
        script_urls=script_urls,
        sign_on=sign_on,
        site_name=lazy(site_name, str)(),
        site_page_titles=TITLES,
        tweet_cards=post_html.tweet_cards,
        url=url,
        zone_names=zone_names,
        url_template=url_template,
    )
    return env


def render_macro(template: str, macro: str, *args: Any, **kwargs: Any) -> str:
    """A fragment for htmx, drawn by the same macro as on the page."""
    env: Environment = engines["jinja2"].env  # type: ignore[attr-defined]
    return str(getattr(env.get_template(template).module, macro)(*args, **kwargs))
