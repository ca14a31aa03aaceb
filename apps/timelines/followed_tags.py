"""Following a tag. Nothing is fanned out: a read of Home merges in the tags' tweets."""

from collections.abc import Iterable
from typing import Final
from urllib.parse import quote

from django.db import transaction
from django.utils.translation import ngettext
from msgspec import Struct

from apps.accounts.models import User
from apps.accounts.services import lock_members
from apps.accounts.viewers import Viewer, allow_write
from apps.core.errors import Invalid
from apps.core.limits import Limit
from apps.core.paging import FIRST_PAGE, Page, PageRequest, cut_page
from apps.core.text import MAX_TAG_LENGTH, find_spans, fold_tag, is_storable
from apps.core.url_templates import url_template
from apps.timelines.models import FollowedTag

# Each can cost a read of Home an index lookup.
MAX_FOLLOWED_TAGS: Final = 500

CHANGES: Final = Limit("followed-tag", 1000, seconds=3600)


class FollowedTagCard(Struct):
    id: int
    tag: str
    name: str
    url: str


def followed_tags(*, viewer: Viewer, page: PageRequest = FIRST_PAGE) -> Page[FollowedTagCard]:
    """The latest first."""

    def card(row: FollowedTag) -> FollowedTagCard:
        url = viewer.urls.origin + url_template("tag") % quote(row.tag, safe="")
        return FollowedTagCard(row.id, row.tag, row.spelling, url)

    rows = FollowedTag.objects.filter(user_id=viewer.id, id__lt=page.before).order_by("-id")
    return cut_page(list(rows[: page.limit + 1]), page.limit, card=card, cursor=lambda row: row.id)


def is_following_tag(*, viewer: Viewer, tag: str) -> bool:
    return bool(viewer.timeline.tags) and fold_tag(tag) in viewer.timeline.tags.split()


def spelling_of(typed: str) -> str:
    """A tag without its #, or nothing if no tweet could have it."""
    name = typed[1:] if typed.startswith(("#", "＃")) else typed
    # Folding drops accents, so a tag can be typed with more code points than it is stored with.
    if len(name) > 4 * MAX_TAG_LENGTH or not is_storable(name):
        return ""
    spans = [(span.kind, span.value) for span in find_spans(f"#{name}")]
    return name if spans == [("hashtag", name)] and fold_tag(name) else ""


@transaction.atomic
def follow_tags(*, actor: Viewer, tags: Iterable[str], import_id: int | None = None) -> None:
    """All of them, or none. One that is followed already stays as it is."""
    _begin(actor)
    own = FollowedTag.objects.filter(user_id=actor.id)
    followed = set(own.values_list("tag", flat=True))
    new = {fold_tag(name): name for name in map(_checked, tags) if fold_tag(name) not in followed}
    if len(followed) + len(new) > MAX_FOLLOWED_TAGS:
        message = ngettext(
            "You can follow %(count)d tag at most. Unfollow some first.",
            "You can follow %(count)d tags at most. Unfollow some first.",
            MAX_FOLLOWED_TAGS,
        )
        raise Invalid("tag", message % {"count": MAX_FOLLOWED_TAGS})
    FollowedTag.objects.bulk_create(
        FollowedTag(user_id=actor.id, tag=tag, spelling=name, import_id=import_id)
        for tag, name in new.items()
    )
    _copy_to_member(actor.id)


@transaction.atomic
def unfollow_tag(*, actor: Viewer, tag: str) -> None:
    _begin(actor)
    FollowedTag.objects.filter(user_id=actor.id, tag=fold_tag(_checked(tag))).delete()
    _copy_to_member(actor.id)


@transaction.atomic
def unfollow_imported_tags(*, user_id: int, import_id: int) -> None:
    lock_members(user_id)
    FollowedTag.objects.filter(user_id=user_id, import_id=import_id).delete()
    _copy_to_member(user_id)


def _begin(actor: Viewer) -> None:
    allow_write(actor, CHANGES, reaches_others=False)
    lock_members(actor.id)


def _checked(typed: str) -> str:
    if name := spelling_of(typed):
        return name
    message = ngettext(
        "A tag is one word with a letter in it, of at most %(count)d character.",
        "A tag is one word with a letter in it, of at most %(count)d characters.",
        MAX_TAG_LENGTH,
    )
    raise Invalid("tag", message % {"count": MAX_TAG_LENGTH})


def _copy_to_member(user_id: int) -> None:
    tags = FollowedTag.objects.filter(user_id=user_id).order_by("tag").values_list("tag", flat=True)
    User.objects.filter(id=user_id).update(followed_tags=" ".join(tags))
