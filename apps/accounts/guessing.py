"""Limits on wrong passwords, kept so that the guesser is locked out rather than the owner.

Guesses at a name count for each address on its own, and for all addresses together. A browser in
which that name has signed in before is exempt from both, and has an allowance of its own.
"""

from datetime import timedelta
from typing import Final

from allauth.core.internal import ratelimit
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from apps.accounts.models import User

COOKIE: Final = "known"
COOKIE_AGE: Final = timedelta(days=365)
MOST_LOGINS_KNOWN: Final = 20


def count_attempt(request: HttpRequest, login: str) -> ratelimit.RateLimitUsage | None:
    """None if it is one too many. Otherwise what to roll back if the password proves right."""
    login = login.lower()
    if _mark(login) in _marks(request):
        keys = {"guess_in_known_browser": login}
    else:
        keys = {"guess": f"{login} {ratelimit.get_ip(request)}", "guess_from_anywhere": login}
    spent = ratelimit.RateLimitUsage([])
    for action, key in keys.items():
        usage = ratelimit.consume(request, app="allauth.account", action=action, key=key)
        if usage is None:
            return None
        spent.usage += usage.usage
    return spent


def remember_browser(request: HttpRequest, response: HttpResponse, user: User) -> None:
    own = [_mark(login.lower()) for login in (user.username, user.email) if login]
    marks = list(dict.fromkeys(own + _marks(request)))[:MOST_LOGINS_KNOWN]
    response.set_cookie(
        COOKIE,
        ".".join(marks),
        max_age=COOKIE_AGE,
        path="/accounts/",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _marks(request: HttpRequest) -> list[str]:
    return [mark for mark in request.COOKIES.get(COOKIE, "").split(".") if mark.isalnum()]


def _mark(login: str) -> str:
    return salted_hmac("roost.known-browser", login, algorithm="sha256").hexdigest()[:24]
