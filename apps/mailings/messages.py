"""Messages in text and HTML. They load nothing from anywhere: a logo is attached."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email.mime.image import MIMEImage
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.urls import reverse
from django.utils.translation import gettext as _
from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from apps.accounts.mail import as_sentence, site_link
from apps.accounts.viewers import Viewer
from apps.branding.colours import DARK, LIGHT, palette
from apps.branding.selectors import file_of, get_appearance
from apps.core import languages
from apps.core.appearance import AppearanceCard
from apps.core.errors import NotFound
from apps.core.site import get_site
from apps.core.text import find_spans
from apps.core.text.direction import RIGHT_TO_LEFT
from apps.mailings.letters import Letter, Link
from apps.mailings.links import unsubscribe_path
from apps.mailings.models import Mailing


def build_message(
    letter: Letter, viewer: Viewer, mailing: Mailing, address: str
) -> EmailMultiAlternatives:
    site, unsubscribe = viewer.site.name, site_link(unsubscribe_path(viewer.id, mailing.topic))
    footer = [
        Link(_("Unsubscribe"), unsubscribe),
        Link(_("Choose what you get"), site_link(reverse("settings_notifications"))),
    ]
    domain = urlsplit(settings.ROOST_LINK_URL).hostname
    message = EmailMultiAlternatives(
        subject=" ".join(f"[{site}] {letter.subject}".split()),
        body="\n".join(_lines(letter, footer)),
        to=[address],
        headers={
            # A second attempt has the same id, so a mailbox that got the first can drop it.
            "Message-ID": f"<{mailing.topic}.{mailing.id}.{mailing.up_to_id}@{domain}>",
            "List-Unsubscribe": f"<{unsubscribe}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            "Auto-Submitted": "auto-generated",  # No out-of-office answers, please.
            "Content-Language": languages.tag_of(languages.active()),
        },
    )
    context = {"heading": letter.heading, "letter": letter, "footer": footer}
    _attach_html(message, "letter.html", site, viewer.site.appearance, context)
    return message


def add_html(message: EmailMultiAlternatives) -> None:
    """For mail that was written as text, such as that about an account. It keeps its words."""
    site = get_site()
    heading = str(message.subject).removeprefix(f"[{site.name}] ")
    body = str(message.body).removeprefix(as_sentence(heading))
    own_link = re.compile(re.escape(site_link("/")) + r"\S*")
    paragraphs = [
        Link(_("Open the link"), text) if own_link.fullmatch(text) else text
        for text in filter(None, body.split("\n\n"))
    ]
    context = {"heading": heading, "paragraphs": paragraphs}
    _attach_html(message, "notice.html", site.name, site.appearance, context)


def _attach_html(
    message: EmailMultiAlternatives,
    template: str,
    site: str,
    look: AppearanceCard,
    context: dict[str, Any],
) -> None:
    html = (
        _environment()
        .get_template(template)
        .render(
            context,
            site=site,
            language=languages.tag_of(languages.active()),
            direction=languages.direction(),
            light=palette(look.accent or "", LIGHT),
            dark=palette(look.accent or "", DARK),
            logo=look.logo if look.logo and _attach_logo(message) else None,
        )
    )
    message.attach_alternative(html, "text/html")


def _attach_logo(message: EmailMultiAlternatives) -> bool:
    """False if it has been removed, or the storage is down, which must hold up no reset link."""
    with suppress(NotFound, OSError):
        image = MIMEImage(file_of(get_appearance(), "logo-mail.png"), "png")
        image["Content-ID"] = "<logo@roost>"
        image.add_header("Content-Disposition", "inline", filename="logo.png")
        message.attach(image)
        message.mixed_subtype = "related"  # type: ignore[attr-defined]
        return True
    return False


def _lines(letter: Letter, footer: list[Link]) -> Iterator[str]:
    yield from filter(None, [letter.heading, letter.intro])
    for entry in letter.entries:
        yield ""
        yield f"{entry.headline} ({entry.handle})" if entry.handle else entry.headline
        # Quoted, so that nobody's post can pass for the site's own words.
        yield from (f"> {line}" for line in entry.text.splitlines())
        yield from filter(None, [" · ".join(entry.notes), entry.link.url])
    yield from ["", f"{letter.more.label}: {letter.more.url}", "", "-- ", letter.reason]
    yield from (f"{link.label}: {link.url}" for link in footer)


@cache
def _environment() -> Environment:
    env = Environment(loader=PackageLoader("apps.mailings"), autoescape=True, trim_blocks=True)
    env.filters["with_directions"] = _with_directions
    env.tests["right_to_left"] = RIGHT_TO_LEFT.search
    return env


def _with_directions(line: str) -> Markup:
    """As on pages, mentions, links and code run left to right, and do not turn a post that way."""
    html, position = Markup(), 0
    for span in find_spans(line):
        if span.kind != "hashtag":
            pieces = line[position : span.start], line[span.start : span.end]
            html += Markup('%s<span dir="ltr">%s</span>') % pieces
            position = span.end
    return html + line[position:]
