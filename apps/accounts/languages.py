"""A member's language. Mail and push are in their recipient's, whoever's request caused them."""

from contextlib import AbstractContextManager
from typing import Final

from django.utils import translation

from apps.accounts.models import User
from apps.accounts.viewers import Viewer, allow_write
from apps.core import languages
from apps.core.limits import Limit
from apps.core.post_languages import clean_language
from apps.core.site import in_site_language

CHANGES: Final = Limit("language", 600, seconds=3600)


def choose_language(*, actor: Viewer, code: str) -> str:
    """An empty code leaves the choice to their browser. Returns what was stored."""
    allow_write(actor, CHANGES, reaches_others=False)
    chosen = code and languages.checked(code)
    User.objects.filter(id=actor.id).update(language=chosen)
    return chosen


def choose_posting_language(*, actor: Viewer, tag: str) -> str:
    """Any language. An empty tag has posts follow the interface. Returns what was stored."""
    allow_write(actor, CHANGES, reaches_others=False)
    chosen = clean_language(tag, field="posting_language") or ""
    User.objects.filter(id=actor.id).update(posting_language=chosen)
    return chosen


def remember_browser_language(*, user_id: int, code: str) -> None:
    """For the mail and push of a member who has chosen none."""
    User.objects.filter(id=user_id).exclude(browser_language=code).update(browser_language=code)


def in_language_of(user_id: int) -> AbstractContextManager[None]:
    """Word what follows for this member. With their `Viewer` at hand, use its `language`."""
    stored = User.objects.filter(id=user_id).values_list("language", "browser_language").first()
    code = next(filter(None, stored or ()), "")
    return translation.override(code) if code else in_site_language()
