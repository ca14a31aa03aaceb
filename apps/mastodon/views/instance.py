"""Describes the site. It gives no API version, which apps would try to use."""

from html import escape
from typing import Any, Final
from urllib.parse import urlsplit

from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts import profile_fields
from apps.accounts.stats import site_totals
from apps.activity.selectors import active_in_a_month
from apps.api.authentication import OptionalBearerAuthentication
from apps.api.permissions import IsMemberOrSiteIsPublic
from apps.api.views import unknown
from apps.core.site import SiteCard, get_site
from apps.core.site_pages import find_page, get_page
from apps.core.text import LINK_LENGTH
from apps.core.text.markdown import with_origin
from apps.mastodon import polls
from apps.mastodon.times import timestamp
from apps.mastodon.views.base import MastodonView, OpenView
from apps.mastodon.views.push import vapid_key
from apps.media import images
from apps.media.videos import limits as video_limits
from apps.tweets.models import MAX_IMAGES
from apps.tweets.services.images import MAX_ALT_LENGTH

MASTODON_VERSION: Final = "4.0.0"
VERSION: Final = f"{MASTODON_VERSION} (compatible; Roost {settings.ROOST_VERSION})"


class _InstanceView(OpenView):
    def common_fields(self, site: SiteCard) -> dict[str, Any]:
        urls = {
            "streaming": self.streaming_url,
            "about": self.viewer.urls.origin + reverse("about"),
            "privacy_policy": self.page_url(site, "privacy"),
            "terms_of_service": self.page_url(site, "terms"),
        }
        return {
            "title": site.name,
            "version": VERSION,
            "description": site.description,
            "languages": [site.language.partition("-")[0]],
            "configuration": {"urls": urls, **_configuration(site)},
            "rules": _rules(site),
        }

    @property
    def domain(self) -> str:
        return urlsplit(self.viewer.urls.origin).netloc

    @property
    def streaming_url(self) -> str:
        return "ws" + self.viewer.urls.origin.removeprefix("http")

    def icon(self, own: str | None, side: int) -> str:
        return self.viewer.urls.origin + (own or static(f"img/icon-{side}.png"))

    def page_url(self, site: SiteCard, name: str) -> str | None:
        return self.viewer.urls.origin + reverse(name) if name in site.pages else None


class InstanceV1View(_InstanceView):
    def get(self, request: Request) -> Response:
        site = get_site()
        members, tweets = (0, 0) if site.members_only else site_totals()
        instance = self.common_fields(site) | {
            "uri": self.domain,
            "short_description": site.description,
            "description": escape(site.description),  # In this version it is HTML.
            "email": "",
            "urls": {"streaming_api": self.streaming_url},
            "stats": {"user_count": members, "status_count": tweets, "domain_count": 0},
            "thumbnail": self.icon(site.appearance.large_icon_url, 512),
            # People join on the site: apps would offer a form that leads nowhere.
            "registrations": False,
            "approval_required": site.sign_ups == "approval",
            "invites_enabled": site.sign_ups == "invitation",
            "contact_account": None,
        }
        return Response(instance)


class InstanceV2View(_InstanceView):
    def get(self, request: Request) -> Response:
        site = get_site()
        instance = self.common_fields(site) | {
            "domain": self.domain,
            "source_url": "",
            "usage": {"users": {"active_month": 0 if site.members_only else active_in_a_month()}},
            "thumbnail": {"url": self.icon(site.appearance.large_icon_url, 512)},
            "icon": [
                {"src": self.icon(site.appearance.icon_url, 192), "size": "192x192"},
                {"src": self.icon(site.appearance.large_icon_url, 512), "size": "512x512"},
            ],
            "registrations": {
                "enabled": False,
                "approval_required": site.sign_ups == "approval",
                "message": None,
            },
            "contact": {"email": "", "account": None},
        }
        return Response(instance)


class RulesView(OpenView):
    def get(self, request: Request) -> Response:
        return Response(_rules(get_site()))


class PageView(OpenView):
    """The About page or the privacy policy. Apps expect an answer though there is none."""

    authentication_classes = [OptionalBearerAuthentication]
    open_to_suspended = True
    page_name = ""

    def get(self, request: Request) -> Response:
        page = find_page(self.page_name, for_member=self.viewer.is_authenticated)
        return Response(
            {
                "updated_at": timestamp(page.updated_at) if page and page.updated_at else None,
                "content": with_origin(page.html, self.viewer.urls.origin) if page else "",
            }
        )


class TermsView(OpenView):
    def get(self, request: Request) -> Response:
        page = get_page("terms")
        return Response(
            {
                "effective_date": page.updated_at and page.updated_at.date(),
                "effective": True,
                "content": with_origin(page.html, self.viewer.urls.origin),
                "succeeded_by": None,
            }
        )


class EmptyListView(MastodonView):
    """A list of things that Roost lacks. Apps ask for several as they start, with any token."""

    authentication_classes = [OptionalBearerAuthentication]
    permission_classes = [IsMemberOrSiteIsPublic]

    def get(self, request: Request, id: int | None = None) -> Response:
        return Response([])


class UnknownPathView(unknown.UnknownPathView, MastodonView):
    message = _("This site lacks this part of Mastodon's API.")


def _rules(site: SiteCard) -> list[dict[str, str]]:
    return [{"id": str(n), "text": rule, "hint": ""} for n, rule in enumerate(site.rules, start=1)]


def _configuration(site: SiteCard) -> dict[str, Any]:
    return {
        "accounts": {
            "max_featured_tags": 0,
            "max_pinned_statuses": 1,
            "max_profile_fields": profile_fields.MAX_FIELDS,
            "profile_field_name_limit": profile_fields.MAX_NAME_LENGTH,
            "profile_field_value_limit": profile_fields.MAX_VALUE_LENGTH,
        },
        "statuses": {
            "max_characters": site.tweet_length,
            "max_media_attachments": MAX_IMAGES,
            "characters_reserved_per_url": LINK_LENGTH,
        },
        "media_attachments": {
            "supported_mime_types": [*images.MIME_TYPES, *video_limits.MIME_TYPES],
            "description_limit": MAX_ALT_LENGTH,
            "image_size_limit": images.MAX_IMAGE_BYTES,
            "image_matrix_limit": images.MAX_PIXELS,
            "video_size_limit": video_limits.MAX_VIDEO_BYTES,
            "video_frame_rate_limit": video_limits.STATED_FRAME_RATE,
            "video_matrix_limit": video_limits.MAX_PIXELS,
        },
        "polls": polls.CONFIGURATION,
        "vapid": {"public_key": vapid_key()},
        "translation": {"enabled": False},
    }
