"""Who may call a view. What they may then see or change is up to the selectors and services."""

from typing import TYPE_CHECKING, Final, cast

from django.utils.translation import activate, gettext_lazy
from django.utils.translation import gettext as _
from rest_framework.exceptions import NotAuthenticated, PermissionDenied
from rest_framework.permissions import (
    SAFE_METHODS,
    BasePermission,
    IsAuthenticated,
    IsAuthenticatedOrReadOnly,
)
from rest_framework.request import Request

from apps.accounts.oauth.scopes import lacking, sufficient
from apps.accounts.request_language import asked_for
from apps.accounts.selectors import personal_tokens
from apps.accounts.viewers import digest
from apps.api.authentication import bearer_token, member_of
from apps.core.site import get_site
from apps.moderation.permissions import require

if TYPE_CHECKING:  # DRF imports this module while it defines APIView.
    from rest_framework.views import APIView


class IsMemberOrSiteIsPublic(BasePermission):
    """Keeps visitors out of a members-only site."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        if member_of(request):
            return True
        site = get_site()
        activate(asked_for(request) or site.language)
        if not site.members_only:
            return True
        message = _("This site is for members only. Send a token as “Authorization: Bearer TOKEN”.")
        raise NotAuthenticated(message, code="members_only")


class IsNotSuspended(BasePermission):
    """Refuses a suspended member, unless the view is `open_to_suspended`."""

    message = gettext_lazy("Your account is suspended.")

    def has_permission(self, request: Request, view: "APIView") -> bool:
        member = member_of(request)
        return not (member and member.suspended) or getattr(view, "open_to_suspended", False)


class TokenHasScope(BasePermission):
    """A token needs `read` to read and `write` to write, or the view's narrower `scope`.

    For messages and moderation, only the narrower one will do.
    """

    def has_permission(self, request: Request, view: "APIView") -> bool:
        granted = cast(list[str] | None, request.auth)
        verb = "read" if request.method in SAFE_METHODS else "write"
        accepted = sufficient(verb, getattr(view, "scope", ""))
        if granted is None or any(scope in granted for scope in accepted):
            return True
        widest, *narrower = accepted
        message = lacking(widest)
        if narrower:
            message += " " + _("This would do too: %(scopes)s.") % {"scopes": ", ".join(narrower)}
        raise PermissionDenied(message)


class IsPersonalToken(BasePermission):
    """Accepts a token that the member made in their settings, and none that an app was granted."""

    message = gettext_lazy("This takes a token that you made yourself, in your settings.")

    def has_permission(self, request: Request, view: "APIView") -> bool:
        if (member := member_of(request)) is None:
            return False
        checksum = digest(bearer_token(request))
        return personal_tokens(viewer=member).filter(token_checksum=checksum).exists()


class TokenMayPush(IsPersonalToken):
    """An app needs the `push` scope. A personal token has only `read` and `write`, which do."""

    message = gettext_lazy("This token lacks the “push” scope.")

    def has_permission(self, request: Request, view: "APIView") -> bool:
        return "push" in cast(list[str], request.auth) or (
            super().has_permission(request, view) and TokenHasScope().has_permission(request, view)
        )


class IsModerator(BasePermission):
    """The role is read anew for each request, so a dismissal holds for a token at once."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        member = member_of(request)
        return member is not None and bool(require(member.id))


# For a view's `permission_classes`. The default, in the settings, needs a member's token.
PUBLIC_READ: Final = (
    IsMemberOrSiteIsPublic,
    IsAuthenticatedOrReadOnly,
    IsNotSuspended,
    TokenHasScope,
)
PERSONAL_TOKEN_ONLY: Final = (
    IsMemberOrSiteIsPublic,
    IsAuthenticated,
    IsNotSuspended,
    TokenHasScope,
    IsPersonalToken,
)
MAY_PUSH: Final = (IsMemberOrSiteIsPublic, IsAuthenticated, IsNotSuspended, TokenMayPush)
MODERATORS_ONLY: Final = (
    IsMemberOrSiteIsPublic,
    IsAuthenticated,
    IsNotSuspended,
    TokenHasScope,
    IsModerator,
)
