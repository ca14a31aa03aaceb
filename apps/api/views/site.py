from rest_framework.request import Request

from apps.api.endpoint import Endpoint
from apps.core.site import SiteCard, get_site


class Site(Endpoint):
    public = True

    def get(self, request: Request) -> SiteCard:
        """The site's name and rules, and who may join and read. Open on a members-only site too."""
        return get_site()
