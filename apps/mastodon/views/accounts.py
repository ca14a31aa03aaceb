from urllib.parse import urlsplit

from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.selectors import profile_id
from apps.accounts.viewers import Viewer
from apps.api.permissions import PUBLIC_READ
from apps.follows import selectors
from apps.mastodon import presenters
from apps.mastodon.serializers.accounts import FamiliarFollowersSerializer, LookupSerializer
from apps.mastodon.views.base import MastodonView


def local_name(viewer: Viewer, address: str) -> str:
    """`ana` for `@ana@this.site`. An address on another host stays whole, and matches nobody."""
    name, _at, host = address.strip().removeprefix("@").partition("@")
    site = urlsplit(viewer.urls.origin.lower())
    return name if host.lower() in ("", site.netloc, site.hostname) else address


class AccountView(MastodonView):
    permission_classes = PUBLIC_READ
    scope = "accounts"

    def get(self, request: Request, id: int) -> Response:
        card = selectors.get_user(viewer=self.viewer, user_id=id)
        return Response(presenters.account(self.viewer, card))


class LookupView(MastodonView):
    permission_classes = PUBLIC_READ
    scope = "accounts"

    def get(self, request: Request) -> Response:
        name = local_name(self.viewer, self.validated(LookupSerializer)["acct"])
        card = selectors.get_user(viewer=self.viewer, user_id=profile_id(name))
        return Response(presenters.account(self.viewer, card))


class FollowersView(MastodonView):
    permission_classes = PUBLIC_READ
    scope = "accounts"

    def get(self, request: Request, id: int) -> Response:
        return self.paginated_accounts(
            lambda page: selectors.followers(viewer=self.viewer, user_id=id, page=page)
        )


class FollowingView(MastodonView):
    permission_classes = PUBLIC_READ
    scope = "accounts"

    def get(self, request: Request, id: int) -> Response:
        return self.paginated_accounts(
            lambda page: selectors.following(viewer=self.viewer, user_id=id, page=page)
        )


class FamiliarFollowersView(MastodonView):
    scope = "follows"

    def get(self, request: Request) -> Response:
        ids = self.validated(FamiliarFollowersSerializer)["id"]
        found = selectors.familiar_followers(viewer=self.viewer, ids=ids)
        return Response(
            [
                {"id": str(id_), "accounts": presenters.accounts(self.viewer, cards)}
                for id_, cards in found.items()
            ]
        )


class BlocksView(MastodonView):
    scope = "blocks"

    def get(self, request: Request) -> Response:
        return self.paginated_accounts(lambda page: selectors.blocks(viewer=self.viewer, page=page))


class MutesView(MastodonView):
    scope = "mutes"

    def get(self, request: Request) -> Response:
        return self.paginated_accounts(lambda page: selectors.mutes(viewer=self.viewer, page=page))


class FollowRequestsView(MastodonView):
    scope = "follows"

    def get(self, request: Request) -> Response:
        return self.paginated_accounts(
            lambda page: selectors.follow_requests(viewer=self.viewer, page=page)
        )
