from django.conf import settings
from msgspec.structs import asdict
from rest_framework.request import Request

from apps.api.cards import SiteWithLimits
from apps.api.endpoint import Endpoint
from apps.core.site import get_site


class Site(Endpoint):
    public = True

    def get(self, request: Request) -> SiteWithLimits:
        """The site's name, rules and tweet length. It is open on a members-only site too."""
        return SiteWithLimits(**asdict(get_site()), tweet_length=settings.ROOST_TWEET_LENGTH)
