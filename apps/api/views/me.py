from django.db import transaction
from drf_spectacular.utils import extend_schema
from msgspec import UNSET, UnsetType
from rest_framework.request import Request

from apps.accounts import services
from apps.api.bodies import Body, read_body
from apps.api.endpoint import Endpoint
from apps.follows.cards import UserCard
from apps.follows.selectors import get_user
from apps.follows.services import set_protected


class ProfileChanges(Body):
    display_name: str | UnsetType = UNSET
    bio: str | UnsetType = UNSET
    link: str | UnsetType = UNSET
    protected: bool | UnsetType = UNSET


class Me(Endpoint):
    def get(self, request: Request) -> UserCard:
        """Your profile."""
        return get_user(viewer=self.viewer, user_id=self.viewer.id)

    @extend_schema(request=ProfileChanges)
    def patch(self, request: Request) -> UserCard:
        """Change your profile. If one field is refused, none is changed."""
        changes = read_body(request, ProfileChanges).given()
        with transaction.atomic():
            if "protected" in changes:
                set_protected(actor=self.viewer, protected=changes.pop("protected"))
            if changes:
                services.update_profile(actor=self.viewer, **changes)
        return self.get(request)
