from collections.abc import Collection
from datetime import datetime
from typing import Final

from django.db.models import Window
from django.db.models.functions import RowNumber
from msgspec.structs import asdict

from apps.accounts.models import User
from apps.accounts.selectors import profile_id
from apps.accounts.usernames import skeleton
from apps.accounts.viewers import Viewer
from apps.core.db.sql import int_array
from apps.core.errors import NotFound
from apps.core.paging import FIRST_PAGE, Page, PageRequest
from apps.follows.cards import RelationshipCard, UserCard
from apps.follows.models import Follow, FollowRequest, Mute
from apps.follows.queries import relationships as queries
from apps.follows.queries.visibility import profile_visible_to, tweets_visible_to

MOST_REQUESTS_COUNTED: Final = 100
# Apps show a few faces and a number.
MOST_FAMILIAR_FOLLOWERS: Final = 80


def get_user(*, viewer: Viewer, user_id: int) -> UserCard:
    for card in queries.MEMBER.page(viewer, FIRST_PAGE, member=user_id).results:
        return card
    raise NotFound


def get_user_named(*, viewer: Viewer, username: str) -> UserCard:
    """Whom a profile's address means. It takes one statement, unless the name is a former one."""
    name = {"name": username.lower(), "skeleton": skeleton(username)}
    for card in queries.MEMBER_NAMED.page(viewer, FIRST_PAGE, **name).results:
        return card
    return get_user(viewer=viewer, user_id=profile_id(username))


def can_see_tweets(*, viewer: Viewer, user_id: int) -> bool:
    """Whether the viewer may see this member's tweets; `NotFound` if not even the member."""
    can_see: bool | None = queries.CAN_SEE_TWEETS.value(viewer=viewer.id, member=user_id)
    if can_see is None:
        raise NotFound
    return can_see


def is_block_between(first_id: int, second_id: int) -> bool:
    return bool(queries.IS_BLOCK_BETWEEN.value(viewer=first_id, member=second_id))


def relationships(*, viewer: Viewer, ids: Collection[int]) -> list[RelationshipCard]:
    """In the order given. The card for a hidden or missing member has every flag false."""
    rows = queries.RELATIONSHIPS.rows(viewer=viewer.id, ids=int_array(ids))
    found = {row.id: RelationshipCard(**asdict(row)) for row in rows}
    return [found.get(id_) or RelationshipCard(id=id_) for id_ in dict.fromkeys(ids)]


def followers(*, viewer: Viewer, user_id: int, page: PageRequest = FIRST_PAGE) -> Page[UserCard]:
    if not can_see_tweets(viewer=viewer, user_id=user_id):
        return Page([])
    return queries.FOLLOWERS.page(viewer, page, member=user_id)


def following(*, viewer: Viewer, user_id: int, page: PageRequest = FIRST_PAGE) -> Page[UserCard]:
    if not can_see_tweets(viewer=viewer, user_id=user_id):
        return Page([])
    return queries.FOLLOWING.page(viewer, page, member=user_id)


def familiar_followers(*, viewer: Viewer, ids: Collection[int]) -> dict[int, list[UserCard]]:
    """For each of these members, those of their latest followers whom the viewer follows."""
    followed = Follow.objects.filter(source_id=viewer.id).values("target_id")
    readable = User.objects.filter(tweets_visible_to(viewer.id), id__in=ids).values("id")
    pairs = list(
        Follow.objects.filter(target_id__in=readable, source_id__in=followed)
        .annotate(place=Window(RowNumber(), partition_by="target_id", order_by="-id"))
        .filter(place__lte=MOST_FAMILIAR_FOLLOWERS)
        .order_by("place")
        .values_list("target_id", "source_id")
    )
    follower_ids = {follower_id for _id, follower_id in pairs}
    page = PageRequest(limit=len(follower_ids))
    shown = queries.BY_IDS.page(viewer, page, ids=int_array(follower_ids)).results if pairs else []
    cards = {card.id: card for card in shown}
    found: dict[int, list[UserCard]] = {id_: [] for id_ in ids}
    for id_, follower_id in pairs:
        if follower_id in cards:
            found[id_].append(cards[follower_id])
    return found


def follow_requests(*, viewer: Viewer, page: PageRequest = FIRST_PAGE) -> Page[UserCard]:
    return queries.REQUESTS.page(viewer, page)


def count_follow_requests(*, viewer: Viewer) -> int:
    waiting = FollowRequest.objects.filter(
        profile_visible_to(viewer.id, "source"), target_id=viewer.id
    )
    return waiting[:MOST_REQUESTS_COUNTED].count()


def blocks(*, viewer: Viewer, page: PageRequest = FIRST_PAGE) -> Page[UserCard]:
    return queries.BLOCKS.page(viewer, page)


def among_blocked(*, viewer: Viewer, user_id: int) -> list[UserCard]:
    """This member's entry in the viewer's list of blocks, if they have one."""
    return queries.BLOCKED_MEMBER.page(viewer, FIRST_PAGE, member=user_id).results


def mutes(*, viewer: Viewer, page: PageRequest = FIRST_PAGE) -> Page[UserCard]:
    return queries.MUTES.page(viewer, page)


def mute_ends(*, viewer: Viewer, user_ids: Collection[int]) -> dict[int, datetime | None]:
    """When the viewer's mute of each of these members ends. None: never."""
    muted = Mute.objects.filter(source_id=viewer.id, target_id__in=user_ids)
    return dict(muted.values_list("target_id", "until"))
