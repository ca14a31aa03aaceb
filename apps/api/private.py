"""Endpoints for a member's own programs, and for nobody else's app."""

from django.utils.translation import gettext as _
from rest_framework.request import Request

from apps.accounts.selectors import personal_tokens
from apps.accounts.viewers import digest
from apps.api.access import bearer_token
from apps.api.endpoint import Endpoint
from apps.core.errors import Forbidden


class Private(Endpoint):
    """No scope opens it: only a personal token does."""

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        own = personal_tokens(viewer=self.viewer)
        if not own.filter(token_checksum=digest(bearer_token(request))).exists():
            raise Forbidden(_("This takes a token that you made yourself, in your settings."))
