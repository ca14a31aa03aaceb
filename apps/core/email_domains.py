"""The domains at which a member's e-mail address must be, on a site that limits them."""

import re
from collections.abc import Sequence
from typing import Final

import idna
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.core import formats
from apps.core.errors import Invalid
from apps.core.models import Site

MAX_DOMAINS: Final = 200
MAX_SHOWN_LENGTH: Final = 100
# Before a domain, this stands for all of its subdomains, and not for the domain itself.
WILDCARD: Final = "*."


def allowed_domains() -> list[str]:
    """Empty if any domain will do."""
    return Site.objects.values_list("email_domains", flat=True).get().split()


def domain_is_allowed(address: str, domains: Sequence[str] | None = None) -> bool:
    """Takes an address or a bare domain. With many to check, pass `allowed_domains()` along."""
    domains = allowed_domains() if domains is None else domains
    if not domains:
        return True
    domain = ascii_domain(address.rpartition("@")[2])
    return any(
        domain.endswith(each[1:]) if each.startswith(WILDCARD) else domain == each
        for each in domains
    )


def check_domain(email: str) -> None:
    domains = allowed_domains()
    if not domain_is_allowed(email, domains):
        message = _("This site takes only addresses at %(domains)s.")
        raise Invalid("email", message % {"domains": formats.listed(domains, "or")})


def clean_domains(typed: str) -> str:
    """One a line, in lower-case ASCII. They may be typed with commas between, or an @ before."""
    entries = dict.fromkeys(filter(None, re.split(r"[\s,;]+", typed)))
    if len(entries) > MAX_DOMAINS:
        raise Invalid(
            "email_domains",
            ngettext(
                "Give %(count)d domain at most.", "Give %(count)d domains at most.", MAX_DOMAINS
            )
            % {"count": MAX_DOMAINS},
        )
    return "\n".join(dict.fromkeys(map(_clean_domain, entries)))


def _clean_domain(entry: str) -> str:
    name = entry.removeprefix("*@").removeprefix("@").removesuffix(".")
    domain = ascii_domain(name.removeprefix(WILDCARD))
    if "." not in domain:
        message = _("“%(entry)s” is not a domain. Write it as example.org, or *.example.org.")
        raise Invalid("email_domains", message % {"entry": entry[:MAX_SHOWN_LENGTH]})
    return WILDCARD + domain if name.startswith(WILDCARD) else domain


def ascii_domain(domain: str) -> str:
    """Empty if it is not a domain."""
    try:
        return idna.encode(domain, uts46=True).decode()
    except UnicodeError:
        return ""
