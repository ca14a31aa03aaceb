"""The signed-in member's own account."""

from typing import Any

from django.db import transaction
from msgspec.structs import asdict, replace
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts import services
from apps.accounts.languages import choose_posting_language
from apps.accounts.profile_fields import LINK_FIELD, MAX_FIELDS
from apps.accounts.viewers import Viewer
from apps.directory.services import set_discoverable
from apps.follows.selectors import count_follow_requests, get_user
from apps.follows.services import set_protected
from apps.mastodon import presenters
from apps.mastodon.entities import Field
from apps.mastodon.languages import code_of
from apps.mastodon.presenters import visibility
from apps.mastodon.serializers.accounts import CredentialsSerializer
from apps.mastodon.views.base import MastodonView
from apps.media.images import MAX_IMAGE_BYTES
from apps.tweets.services.compose import default_language


def _own_account(viewer: Viewer) -> dict[str, Any]:
    """Mastodon's CredentialAccount: an account, with the `source` that an app's form edits."""
    card = get_user(viewer=viewer, user_id=viewer.id)
    fields = [Field(name=each.name, value=each.value) for each in card.fields]
    if card.link:
        fields.append(Field(name=LINK_FIELD, value=card.link))
    source = {
        "note": card.bio,
        "fields": fields,
        "discoverable": card.discoverable,
        "privacy": visibility(card.protected),
        "sensitive": False,
        "language": code_of(viewer.posting_language) or "",
        "follow_requests_count": count_follow_requests(viewer=viewer),
    }
    return asdict(presenters.account(viewer, card)) | {"source": source}


def _form_showed_link(viewer: Viewer) -> bool:
    """Many apps edit four fields. Leaving out a link that came fifth must not remove it."""
    return len(get_user(viewer=viewer, user_id=viewer.id).fields) < MAX_FIELDS


class VerifyView(MastodonView):
    scope = "me"

    def get(self, request: Request) -> Response:
        return Response(_own_account(self.viewer))


class UpdateView(MastodonView):
    scope = "accounts"
    upload_bytes = 2 * MAX_IMAGE_BYTES
    field_names = {
        "bio": "note",
        "link": "fields_attributes",
        "fields": "fields_attributes",
        "posting_language": "source[language]",
    }

    def patch(self, request: Request) -> Response:
        """If one field is refused, none is changed."""
        data, actor = self.validated(CredentialsSerializer), self.viewer
        with transaction.atomic():
            if data["locked"] != actor.protected:
                set_protected(actor=actor, protected=data["locked"])
            if "discoverable" in data:
                set_discoverable(actor=actor, discoverable=data["discoverable"])
            if "posting_language" in data:
                tag = choose_posting_language(actor=actor, tag=data["posting_language"])
                actor = replace(actor, posting_language=tag)
            if "fields" in data["profile"] and _form_showed_link(actor):
                data["profile"].setdefault("link", "")
            if data["profile"]:
                services.update_profile(actor=actor, **data["profile"])
            if "avatar" in data:
                services.set_avatar(actor=actor, file=data["avatar"])
            if "header" in data:
                services.set_banner(actor=actor, file=data["header"])
        return Response(_own_account(actor))


class AvatarView(MastodonView):
    scope = "accounts"

    def delete(self, request: Request) -> Response:
        services.set_avatar(actor=self.viewer, file=None)
        return Response(_own_account(self.viewer))


class HeaderView(MastodonView):
    scope = "accounts"

    def delete(self, request: Request) -> Response:
        services.set_banner(actor=self.viewer, file=None)
        return Response(_own_account(self.viewer))


class PreferencesView(MastodonView):
    scope = "accounts"

    def get(self, request: Request) -> Response:
        preferences = {
            "posting:default:visibility": visibility(self.viewer.protected),
            "posting:default:sensitive": False,
            # Never null, at which tooi's composer crashes.
            "posting:default:language": code_of(default_language(self.viewer)),
            "reading:expand:media": "default",
            "reading:expand:spoilers": False,
        }
        return Response(preferences)
