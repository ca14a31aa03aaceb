"""Draws the parts of a post. As Jinja macros, twenty of them slowed a timeline by a tenth.

Whatever a member or another site wrote must pass `escape`. Roost makes its files' addresses itself.
"""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import Final

from django.utils.translation import gettext as _
from markupsafe import Markup

from apps.core.languages import per_language
from apps.tweets.cards import TweetCard
from apps.tweets.parts import PartCards, descriptions_of
from apps.tweets.parts.images import ImageCard
from apps.tweets.parts.link_card import LinkPreview
from apps.tweets.parts.video import VideoCard
from apps.web.filters import icon
from apps.web.poll_html import poll_html

CARDS_ON_FIRST_SCREEN: Final = 3


def parts_html(card: PartCards) -> Markup:
    """What goes below a post's text."""
    html = _player(card.video) if card.video else ""
    shown = partial(_marked, card) if card.marked else escape
    if card.images:
        html += _gallery(card.images, card.language or "")
    if card.marked:
        html += _matching_descriptions(card, card.marked)
    if card.card:
        html += _link_card(card.card, shown)
    if card.sensitive and (card.video or card.images or (card.card and card.card.image_url)):
        html = f'<details class="cover">{_cover()}<div>{html}</div></details>'
    if card.poll:
        html = poll_html(card.poll, card.language, shown) + html
    return Markup(html)


def media_html(video: VideoCard | None, images: list[ImageCard]) -> Markup:
    return parts_html(PartCards(video=video, images=images))


def link_card_html(link: LinkPreview) -> Markup:
    return Markup(_link_card(link))


def image_preload(entries: Sequence[TweetCard]) -> Markup:
    """For a page's head: the first image that shows without scrolling, likely its largest paint.

    A lazy image is asked for only after the layout, and then shares the line with those below it.
    """
    for entry in entries[:CARDS_ON_FIRST_SCREEN]:
        card = entry.retweet_of or entry
        if card.images and not (card.sensitive or card.warning or card.muted):
            image, sizes = card.images[0], _sizes(card.images)
            srcset = image.srcset and f' imagesrcset="{image.srcset}" imagesizes="{sizes}"'
            link = f'rel="preload" as="image" href="{image.preview_url}" fetchpriority="high"'
            return Markup(f"<link {link}{srcset}>")
    return Markup()


def _marked(card: PartCards, text: str) -> str:
    return (card.marked or {}).get(text) or escape(text)


def _matching_descriptions(card: PartCards, marked: dict[str, str]) -> str:
    """Descriptions are otherwise unseen, so a search's result would show no reason."""
    sentence = escape(_("Described as: %(description)s"))
    return "".join(
        f'<p class="muted">{sentence}</p>' % {"description": f"<bdi>{marked[alt]}</bdi>"}
        for alt in dict.fromkeys(descriptions_of(card).values())
        if alt in marked
    )


def _player(video: VideoCard) -> str:
    """Nothing of the video is fetched until it is played."""
    return (
        f'<video class="player" src="{video.url}" poster="{video.poster_url}" '
        f'width="{video.width}" height="{video.height}" '
        f'aria-label="{escape(video.alt or _undescribed_video())}" controls '
        f'playsinline preload="none" loading="lazy"{" loop" if video.loops else ""}></video>'
    )


def _gallery(images: list[ImageCard], language: str) -> str:
    sizes, links = _sizes(images), ""
    for image in images:
        alt = f'alt="{escape(image.alt)}" lang="{language}"' if image.alt else _undescribed_image()
        srcset = image.srcset and f' srcset="{image.srcset}" sizes="{sizes}"'
        crop, hint = (f' class="crop-{image.crop}"', _crop_hint()) if image.crop else ("", "")
        links += (
            f'<a href="{image.url}"{crop}><img src="{image.preview_url}"{srcset} {alt} '
            f'width="{image.width}" height="{image.height}" loading="lazy">{hint}</a>'
        )
    return f'<div class="gallery of-{len(images)}">{links}</div>'


def _sizes(images: list[ImageCard]) -> str:
    """Half of a row is filled by cutting an image's sides, so it takes more than half the width."""
    return "(max-width: 40rem) " + ("80vw, 500px" if len(images) == 1 else "50vw, 350px")


def _link_card(link: LinkPreview, shown: Callable[[str], str] = escape) -> str:
    wide = " wide" if link.image_width >= 400 and link.image_width > link.image_height else ""
    image = f'<img src="{link.image_url}" alt="" loading="lazy">' if link.image_url else ""
    return (
        f'<a class="link-card{wide}" href="{escape(link.url)}" rel="nofollow noopener ugc" '
        f'dir="auto" lang="">{image}<span><bdi dir="ltr">{escape(link.host)}</bdi> '
        f"<b>{shown(link.title)}</b> "
        f'<span dir="auto">{shown(link.description)}</span></span></a>'
    )


@per_language()
def _cover() -> str:
    label, show, hide = map(escape, (_("Sensitive media"), _("Show"), _("Hide")))
    return f"<summary>{icon('eye-off')}<span>{label}</span><b>{show}</b><b>{hide}</b></summary>"


@per_language()
def _undescribed_video() -> str:
    return _("Video without a description")


@per_language()
def _undescribed_image() -> str:
    return f'alt="{escape(_("Image without a description"))}" data-undescribed'


@per_language()
def _crop_hint() -> str:
    return f"<span>{escape(_('Show the whole image'))}</span>"
