"""Turning what a moderator types into a filter rule's pattern, and describing a pattern."""

import re
from typing import Final

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.core import text
from apps.core.errors import Invalid
from apps.core.text.links import find_links
from apps.moderation.matcher import MAX_PATTERN_LENGTH, Link, tokens_of
from apps.moderation.models import FilterRule

# A pasted link may be far longer than the domain that is taken from it.
MAX_LINE_LENGTH: Final = 2000

_DOMAIN: Final = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")


def clean_pattern(scope: str, raw: str) -> str:
    line = text.clean_line(raw, limit=MAX_LINE_LENGTH, field="patterns")
    pattern = _word(line) if scope == FilterRule.Scope.WORD else _address(scope, line)
    if len(pattern) > MAX_PATTERN_LENGTH:
        message = ngettext(
            "“%(line)s…” is too long. A rule has %(most)d character at most.",
            "“%(line)s…” is too long. A rule has %(most)d characters at most.",
            MAX_PATTERN_LENGTH,
        )
        raise Invalid("patterns", message % {"line": line[:40], "most": MAX_PATTERN_LENGTH})
    return pattern


def is_wider_than_typed(line: str, domain: str) -> bool:
    """Whether the rule for a domain covers more than the line that it was taken from."""
    return "." not in domain or str(_typed_link(line.strip())) != domain


def describe(scope: str, pattern: str) -> str:
    """Exactly what a rule matches."""
    if scope == FilterRule.Scope.WORD:
        words = tokens_of(pattern)
        if len(words) == 1:
            return _("the whole word “%(word)s”") % {"word": words[0]}
        return _("the words “%(words)s”, in this order") % {"words": " ".join(words)}
    if scope == FilterRule.Scope.LINK:
        said = _("links to %(link)s and to pages under it, but not the rest of %(domain)s")
        return said % {"link": pattern, "domain": Link.parse(pattern).host}
    if "." not in pattern:
        return _("every link to a domain that ends in .%(ending)s") % {"ending": pattern}
    return _("every link to %(domain)s and to its subdomains") % {"domain": pattern}


def _word(line: str) -> str:
    # As a phrase, a link would match only with the very scheme and path that were pasted.
    if any(start == 0 and " " not in line for start, _end in find_links(line)):
        message = _("“%(line)s” is a link. Under Match, choose Whole domain or One link.")
        raise Invalid("patterns", message % {"line": line})
    pattern = text.fold(line)
    if not tokens_of(pattern):
        raise Invalid("patterns", _("“%(line)s” has no word in it.") % {"line": line})
    return pattern


def _address(scope: str, line: str) -> str:
    link = _typed_link(line)
    # A site answers with and without "www.", and a rule covers subdomains anyway.
    if link.host.count(".") > 1:
        link = link._replace(host=link.host.removeprefix("www."))
    if not _DOMAIN.fullmatch(link.host) or " " in line:
        message = _("“%(line)s” is not a domain or a link, such as example.org/page.")
        raise Invalid("patterns", message % {"line": line})
    if scope == FilterRule.Scope.DOMAIN:
        return link.host
    if not (link.path or link.query):
        message = _("“%(line)s” names no page. To match all of it, choose Whole domain.")
        raise Invalid("patterns", message % {"line": line})
    return str(link)


def _typed_link(line: str) -> Link:
    return Link.parse(line.removeprefix("*."))
