import re
from contextlib import suppress
from typing import Any, Final

from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec.structs import replace
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.selectors import member_id
from apps.api.permissions import PUBLIC_READ
from apps.core.errors import Invalid, NotFound
from apps.core.paging import Page, PageRequest
from apps.follows.selectors import among_blocked, get_user
from apps.mastodon import markup, presenters
from apps.mastodon.entities import Account, Status, Tag
from apps.mastodon.pagination import ACCOUNTS_PAGE_SIZE
from apps.mastodon.serializers.search import (
    RESULT_TYPES,
    AccountSearchSerializer,
    OffsetSerializer,
    SearchSerializer,
)
from apps.mastodon.views.accounts import local_name
from apps.mastodon.views.base import MastodonView
from apps.mastodon.views.tags import tag_entity
from apps.posts.selectors import PostCard, get_post
from apps.search import limits, selectors

_OWN_PATH: Final = re.compile(r"/(?:@(?P<name>\w+)|(?:@\w+|comments)/(?P<id>[0-9]{1,16}))/?(\?.*)?")
# Apps search as a member types, and would show an error at the first key.
_JUST_BEGUN: Final = ("#", "@", '"')


class AccountSearchView(MastodonView):
    scope = "accounts"

    def get(self, request: Request) -> Response:
        return Response(self.find_accounts(self.validated(AccountSearchSerializer)))

    def find_accounts(self, query: dict[str, Any]) -> list[Account]:
        name = local_name(self.viewer, query["q"])
        if "@" in name:
            return []
        end = query["offset"] + self.paginator.limit(ACCOUNTS_PAGE_SIZE)
        if query["following"]:
            offered = selectors.complete_people(viewer=self.viewer, prefix=name)
            cards = [card for card in offered if card.following]
        else:
            page = PageRequest(limit=end)
            cards = selectors.search_people(viewer=self.viewer, query=name, page=page).results
        if query["resolve"]:
            # Apps look up an id by its name in this way, even that of an account to unblock.
            with suppress(NotFound):
                cards = among_blocked(viewer=self.viewer, user_id=member_id(name)) + cards
        return presenters.accounts(self.viewer, cards[query["offset"] : end])


class SearchView(AccountSearchView):
    """The response holds three lists, so it has no `Link` header."""

    permission_classes = PUBLIC_READ
    scope = "search"
    visitor_limit = limits.SEARCHES

    def get(self, request: Request) -> Response:
        query = self.validated(SearchSerializer)
        found: dict[str, list[Any]] = {name: [] for name in RESULT_TYPES}
        if query["q"].strip() in _JUST_BEGUN:
            return Response(found)
        if path := _OWN_PATH.fullmatch(query["q"].strip().removeprefix(self.viewer.urls.origin)):
            return Response(found | self.resolve(path))
        if query["type"] in (None, "accounts"):
            found["accounts"] = self.find_accounts(query)
        if query["type"] in (None, "hashtags"):
            found["hashtags"] = self.find_tags(query)
        if query["type"] in (None, "statuses"):
            # A name such as "-ana-" or "__" is no query for posts, and must still find its member.
            try:
                found["statuses"] = self.find_statuses(query)
            except Invalid as error:
                if error.field != "q" or not found["accounts"]:
                    raise
        return Response(found)

    def resolve(self, path: re.Match[str]) -> dict[str, list[Any]]:
        """Apps open a link to a profile or a post by searching for it."""
        with suppress(NotFound):
            if path["name"]:
                card = get_user(viewer=self.viewer, user_id=member_id(path["name"]))
                return {"accounts": [presenters.account(self.viewer, card)]}
            post = get_post(viewer=self.viewer, post_id=int(path["id"]))
            return {"statuses": [presenters.status(self.viewer, post)]}
        return {}

    def find_statuses(self, query: dict[str, Any]) -> list[Status]:
        text, offset = query["q"], query["offset"]
        if author_id := query["account_id"]:
            text = f"from:{get_user(viewer=self.viewer, user_id=author_id).username} {text}"
        if offset and self.params.text("min_id"):
            raise Invalid("offset", _("Page by offset or by min_id, not by both."))

        search = selectors.Search(viewer=self.viewer, query=text)

        def read(page: PageRequest) -> Page[PostCard]:
            found = search.posts(replace(page, limit=offset + page.limit))
            return Page(found.results[offset:], found.cursor)

        cards = self.paginator.by_id(read)
        for card in cards:
            card.html = markup.without_highlights(card.html)
        return presenters.statuses(self.viewer, cards)

    def find_tags(self, query: dict[str, Any]) -> list[Tag]:
        names = selectors.complete_tags(viewer=self.viewer, prefix=query["q"].strip())
        return [
            tag_entity(self.viewer, name)
            for name in names[query["offset"] :][: self.paginator.limit()]
        ]


class TrendsView(MastodonView):
    permission_classes = PUBLIC_READ
    scope = "search"

    def get(self, request: Request) -> Response:
        offset, limit = self.validated(OffsetSerializer)["offset"], self.paginator.limit()
        today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
        day = str(int(today.timestamp()))
        tags = []
        for trend in selectors.trending_tags(viewer=self.viewer)[offset : offset + limit]:
            # Trends count each author once, however often they use the tag.
            count = str(trend.author_count)
            history = [{"day": day, "uses": count, "accounts": count}]
            tags.append(replace(tag_entity(self.viewer, trend.name), history=history))
        return Response(tags)
