"""What the operator says about the site. Nothing is cached, so a change holds at once."""

from contextlib import AbstractContextManager
from typing import Any, Final, Literal, TypedDict, Unpack

from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now
from django.utils import translation
from django.utils.translation import gettext as _
from msgspec import Struct

from apps.core import formats, languages, queries
from apps.core.appearance import AppearanceCard, appearance_card
from apps.core.email_domains import clean_domains
from apps.core.errors import Invalid
from apps.core.inputs import one_of
from apps.core.models import BotMakers, SecondFactor, SignUps, Site
from apps.core.retention import Retention
from apps.core.text import clean_line, clean_prose

MAX_NAME_LENGTH: Final = 40
MAX_DESCRIPTION_LENGTH: Final = 1000
MAX_RULES_LENGTH: Final = 10_000
# About thirty printed pages.
MAX_PAGE_LENGTH: Final = 100_000
MAX_TWEET_LENGTH: Final = 10_000

DATED_PAGES: Final = ("about", "privacy", "terms")

_last_read = {"language": "en"}


class SiteCard(Struct):
    name: str
    description: str
    language: str  # The default.
    rules: list[str]
    sign_ups: Literal["open", "approval", "invitation", "closed"]
    email_domains: list[str]  # Empty if any will do.
    members_only: bool
    tweet_length: int
    direct_messages: bool
    retention: Retention
    appearance: AppearanceCard
    pages: list[str]  # Those of "rules", "privacy" and "terms" that it has.


class SiteChanges(TypedDict, total=False):
    name: str
    description: str
    language: str
    rules: str  # One a line.
    about: str
    privacy: str
    terms: str
    sign_ups: str
    email_domains: str
    second_factor: str
    members_only: bool
    link_cards: bool
    direct_messages: bool
    post_text_in_messages: bool
    bot_makers: str
    member_webhooks: bool
    tweet_length: int


def get_site(origin: str = "") -> SiteCard:
    """One statement. A viewer already carries some of it, in `viewer.site`."""
    [row] = queries.SITE.rows()
    pages = {"rules": row.rules, "privacy": row.has_privacy, "terms": row.has_terms}
    # Without mail nobody can prove an address, so a list of domains would keep nobody out.
    is_unprovable = row.sign_ups == "open" and row.email_domains and not settings.EMAIL_URL
    return SiteCard(
        name=row.name,
        description=row.description,
        language=read_language(row.language),
        rules=row.rules.splitlines(),
        sign_ups="invitation" if is_unprovable else row.sign_ups,
        email_domains=row.email_domains.split(),
        members_only=row.members_only,
        tweet_length=tweet_length(row.tweet_length),
        direct_messages=row.direct_messages,
        retention=Retention(
            row.post_retention_days, row.message_retention_days, row.retention_keeps_pinned
        ),
        appearance=appearance_card(row.appearance, origin),
        pages=[name for name, exists in pages.items() if exists],
    )


def read_language(stored: str) -> str:
    """Whoever reads the site's default language passes it through here."""
    _last_read["language"] = stored
    return stored


def last_read_language() -> str:
    """The default language as this process last read it, for answers that make no query."""
    return _last_read["language"]


def in_site_language() -> AbstractContextManager[None]:
    """For what has no one reader, or one of whom nothing is known."""
    return translation.override(Site.objects.values_list("language", flat=True).get())


def sends_post_text() -> bool:
    """Whether mail and push, which leave the site, may hold what a post says."""
    return Site.objects.values_list("post_text_in_messages", flat=True).get()


def tweet_length(stored: int) -> int:
    """The length limit of posts. The operator's variable, if it is set, outranks the admin's."""
    return settings.ROOST_TWEET_LENGTH or stored


def clean_page(name: str, text: str) -> str:
    if name != "rules":
        return clean_prose(text, limit=MAX_PAGE_LENGTH, field=name, allow_empty=True)
    rules = clean_prose(text, limit=MAX_RULES_LENGTH, field=name, allow_empty=True)
    return "\n".join(filter(None, map(str.strip, rules.splitlines())))


@transaction.atomic
def update_site(**changes: Unpack[SiteChanges]) -> dict[str, Any]:
    """Store the given settings, and return those that differed. The caller checks the right to."""
    if "name" in changes:
        changes["name"] = clean_line(changes["name"], limit=MAX_NAME_LENGTH, field="name")
        if not changes["name"]:
            raise Invalid("name", _("Give the site a name."))
    if "description" in changes:
        changes["description"] = clean_prose(
            changes["description"],
            limit=MAX_DESCRIPTION_LENGTH,
            field="description",
            allow_empty=True,
        )
    for page in ("about", "rules", "privacy", "terms"):
        if page in changes:
            changes[page] = clean_page(page, changes[page])
    if "language" in changes:
        changes["language"] = languages.checked(changes["language"])
    if "sign_ups" in changes:
        one_of("sign_ups", changes["sign_ups"], SignUps.values)
    if "email_domains" in changes:
        changes["email_domains"] = clean_domains(changes["email_domains"])
    if "second_factor" in changes:
        one_of("second_factor", changes["second_factor"], SecondFactor.values)
    if "bot_makers" in changes:
        one_of("bot_makers", changes["bot_makers"], BotMakers.values)
    if "tweet_length" in changes and not 1 <= changes["tweet_length"] <= MAX_TWEET_LENGTH:
        raise Invalid(
            "tweet_length", formats.fill(_("Choose from 1 to %(most)d."), most=MAX_TWEET_LENGTH)
        )
    site = Site.objects.select_for_update().get()
    changed = {name: value for name, value in changes.items() if value != getattr(site, name)}
    dates = {f"{name}_updated_at": Now() for name in changed.keys() & DATED_PAGES}
    Site.objects.update(**changed, **dates)
    return changed
