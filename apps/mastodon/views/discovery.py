"""What an app reads to learn which kind of server this is, and how to sign in to it."""

from typing import Any, Final

from django.conf import settings
from django.urls import reverse
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.oauth import scopes
from apps.accounts.stats import site_totals
from apps.activity.selectors import active_in_a_month
from apps.core.errors import NotFound
from apps.core.site import get_site
from apps.mastodon.views.base import OpenView
from apps.mastodon.views.instance import MASTODON_VERSION

NODEINFO_SCHEMA: Final = "http://nodeinfo.diaspora.software/ns/schema/2.0"


class NodeInfoLinksView(OpenView):
    def get(self, request: Request) -> Response:
        href = f"{self.viewer.urls.origin}/nodeinfo/2.0"
        return Response({"links": [{"rel": NODEINFO_SCHEMA, "href": href}]})


class NodeInfoView(OpenView):
    def get(self, request: Request) -> Response:
        site = get_site()
        usage: dict[str, Any] = {"users": {}}
        if not site.members_only:
            members, tweets = site_totals()
            users = {"total": members, "activeMonth": active_in_a_month()}
            usage = {"users": users, "localPosts": tweets}
        return Response(
            {
                "version": "2.0",
                "software": {"name": "roost", "version": settings.ROOST_VERSION},
                "protocols": [],  # It does not federate.
                "services": {"inbound": [], "outbound": []},
                "openRegistrations": False,  # As in `instance`: people join on the site.
                "usage": usage,
                "metadata": {
                    "nodeName": site.name,
                    "nodeDescription": site.description,
                    # megalodon refuses software that it does not know, unless it names an upstream.
                    "upstream": {"name": "mastodon", "version": MASTODON_VERSION},
                },
            }
        )


class AuthorizationServerView(OpenView):
    """RFC 8414. Apps take its presence to mean that PKCE works."""

    def get(self, request: Request) -> Response:
        origin = self.viewer.urls.origin
        # The RFC requires HTTPS, and Mastodon.py refuses to sign in where this names plain HTTP.
        if not origin.startswith("https://"):
            raise NotFound
        secrets = ["client_secret_basic", "client_secret_post"]
        return Response(
            {
                "issuer": origin,
                "authorization_endpoint": origin + reverse("authorize"),
                "token_endpoint": f"{origin}/oauth/token",
                "revocation_endpoint": f"{origin}/oauth/revoke",
                "app_registration_endpoint": f"{origin}/api/v1/apps",
                "scopes_supported": sorted(scopes.KNOWN),
                "response_types_supported": ["code"],
                "response_modes_supported": ["query"],
                "grant_types_supported": ["authorization_code", "client_credentials"],
                "code_challenge_methods_supported": ["S256"],
                "token_endpoint_auth_methods_supported": secrets,
                "revocation_endpoint_auth_methods_supported": secrets,
            }
        )
