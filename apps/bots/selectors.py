from django.db.models import QuerySet

from apps.accounts.models import User
from apps.accounts.selectors import personal_tokens
from apps.accounts.viewers import Viewer, viewer_for_user
from apps.bots.cards import BotCard, BotToken
from apps.bots.models import Bot
from apps.core.errors import NotFound
from apps.core.models import BotMakers, SignUps, Site
from apps.follows.queries.visibility import profile_visible_to
from apps.moderation.permissions import is_administrator, manageable_by


def may_make_bots(viewer: Viewer) -> bool:
    makers, sign_ups = Site.objects.values_list("bot_makers", "sign_ups").get()
    is_open = makers == BotMakers.IF_OPEN and sign_ups == SignUps.OPEN
    return not viewer.is_bot and (
        is_open or makers == BotMakers.MEMBERS or is_administrator(viewer)
    )


def managed_by(viewer: Viewer) -> QuerySet[Bot]:
    return Bot.objects.filter(manageable_by(viewer))


def bots(*, viewer: Viewer) -> list[BotCard]:
    rows = managed_by(viewer).select_related("user").order_by("user__username")
    return [_card(viewer, row) for row in rows]


def get_bot(*, viewer: Viewer, bot_id: int) -> BotCard:
    for row in managed_by(viewer).select_related("user").filter(pk=bot_id):
        return _card(viewer, row)
    raise NotFound


def as_bot(*, viewer: Viewer, bot_id: int) -> Viewer:
    """The bot as an actor, for somebody who manages it."""
    if not managed_by(viewer).filter(pk=bot_id).exists():
        raise NotFound
    return viewer_for_user(bot_id, origin=viewer.urls.origin)


def tokens_of(*, viewer: Viewer, bot_id: int) -> list[BotToken]:
    return [
        BotToken(each.id, each.application.name, "write" in each.scope, each.created)
        for each in personal_tokens(viewer=as_bot(viewer=viewer, bot_id=bot_id))
    ]


def operator_of(*, viewer: Viewer, bot_id: int) -> str | None:
    """The owner's username, "" for the site, or None if the viewer may not know of the owner."""
    for owner_id in Bot.objects.filter(pk=bot_id).values_list("owner_id", flat=True):
        if owner_id is None:
            return ""
        owner = User.objects.filter(profile_visible_to(viewer.id), id=owner_id)
        return owner.values_list("username", flat=True).first()
    return None


def _card(viewer: Viewer, row: Bot) -> BotCard:
    user = row.user
    return BotCard(
        id=user.id,
        username=user.username,
        display_name=user.display_name,
        bio=user.bio,
        link=user.link,
        avatar_url=viewer.urls.avatar(user.id, user.avatar),
        owned_by_site=row.owner_id is None,
        has_webhook=row.hook_digest is not None,
        created_at=user.date_joined,
    )
