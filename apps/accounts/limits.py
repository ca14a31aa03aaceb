"""Where a request comes from, and the limits that count by that."""

from contextlib import suppress
from functools import cache, lru_cache
from typing import Final

from allauth.core import context
from allauth.core.internal.httpkit import get_client_ip
from allauth.core.internal.ratelimit import truncate_ip
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest

from apps.core.limits import Limit

# One address may write as much as this many members who all go at their limit, which a school
# never does.
MEMBERS_PER_ADDRESS: Final = 100

_truncated: Final = lru_cache(maxsize=10_000)(truncate_ip)


def address_of(request: HttpRequest) -> str:
    """The address that the trusted proxies vouch for, or else that of the connection."""
    # allauth raises when a request went round one of the proxies, so that its header is short.
    with suppress(ImproperlyConfigured):
        if settings.ALLAUTH_TRUSTED_PROXY_COUNT and (address := get_client_ip(request)):
            return str(address)
    return str(request.META.get("REMOTE_ADDR") or "unknown")


def network_of(request: HttpRequest) -> str:
    """What limits count by: an IPv4 address, or an IPv6 address's /64."""
    return str(_truncated(address_of(request)))


def spend_as_member(limit: Limit, member_id: int) -> None:
    """Count one use by the member and, if a request is being served, one by its address.

    The request is the one that allauth's middleware keeps, so no interface can forget to pass it.
    """
    # The member comes first: one who is refused uses up nothing of their neighbours'.
    limit.spend(member_id)
    if context.request is not None:
        _per_address(limit).spend(network_of(context.request))


@cache
def _per_address(limit: Limit) -> Limit:
    return Limit(f"{limit.name}-address", limit.count * MEMBERS_PER_ADDRESS, seconds=limit.seconds)
