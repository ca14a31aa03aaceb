"""One reading of a URL, so that the host that is checked or shown is the one that is asked."""

import re
from ipaddress import IPv6Address
from typing import Final, NamedTuple, Self
from urllib.parse import quote, urljoin, urlsplit

import idna
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.core import formats
from apps.core.outgoing.errors import Refused

# Percent-encoded. Web servers refuse a request line from about this length.
MAX_URL_LENGTH: Final = 8000

_DEFAULT_PORTS: Final = {"http": 80, "https": 443}
_NAME: Final = re.compile(r"(?=.{1,253}$)[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")
_UNQUOTED: Final = "%/:?@[]!$&'()*+,;=~"


class Url(NamedTuple):
    """An http or https URL, in ASCII."""

    scheme: str
    host: str  # In lower case and Punycode. An IPv6 address has no brackets.
    port: int
    target: str  # The path and the query.
    fragment: str

    @classmethod
    def parse(cls, text: str, *, base: Self | None = None) -> Self:
        """Raises `Refused`. A relative URL is read against `base`."""
        try:
            parts = urlsplit(urljoin(str(base), text.strip()) if base else text.strip())
            if parts.scheme not in _DEFAULT_PORTS:
                raise Refused(_("The address must start with http:// or https://."))
            if "@" in parts.netloc:
                raise Refused(_("The address must not hold a name or a password."))
            query = parts.query and f"?{parts.query}"
            url = cls(
                scheme=parts.scheme,
                host=_ascii_host(parts.hostname or ""),
                port=parts.port or _DEFAULT_PORTS[parts.scheme],
                target=_quote((parts.path or "/") + query),
                fragment=_quote(parts.fragment),
            )
        except ValueError as error:
            raise Refused(_("The address is malformed.")) from error
        if len(str(url)) > MAX_URL_LENGTH:
            message = ngettext(
                "The address is longer than %(count)d character.",
                "The address is longer than %(count)d characters.",
                MAX_URL_LENGTH,
            )
            raise Refused(formats.fill(message, count=MAX_URL_LENGTH))
        return url

    @property
    def bracketed_host(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host

    @property
    def authority(self) -> str:
        is_default = self.port == _DEFAULT_PORTS[self.scheme]
        return self.bracketed_host if is_default else f"{self.bracketed_host}:{self.port}"

    def __str__(self) -> str:
        fragment = self.fragment and f"#{self.fragment}"
        return f"{self.scheme}://{self.authority}{self.target}{fragment}"


def _ascii_host(host: str) -> str:
    if ":" in host and "%" not in host:
        return str(IPv6Address(host))
    name = (host if host.isascii() else idna.encode(host, uts46=True).decode()).removesuffix(".")
    if not _NAME.fullmatch(name):
        raise ValueError(host)
    return name


def _quote(text: str) -> str:
    # A header's bytes that are not UTF-8 arrive as surrogates, and go out again as they came.
    return quote(text, safe=_UNQUOTED, errors="surrogateescape")
