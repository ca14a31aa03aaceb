from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from apps.api.bodies import Body, Id, read_body
from apps.api.cards import Count
from apps.api.endpoint import Endpoint
from apps.api.schema import SINCE_ID
from apps.core.ids import ID_CEILING
from apps.core.paging import Page
from apps.notifications import selectors, services
from apps.notifications.cards import NotificationCard


class ReadMarker(Body):
    up_to_id: Id = ID_CEILING


class Notifications(Endpoint):
    @extend_schema(parameters=[SINCE_ID])
    def get(self, request: Request) -> Page[NotificationCard]:
        """Your notifications, with those of a kind grouped. Reading them marks nothing."""
        return selectors.notifications(viewer=self.viewer, page=self.page)


class Unread(Endpoint):
    def get(self, request: Request) -> Count:
        """Count your unread notifications, up to 30."""
        return Count(selectors.unread_count(viewer=self.viewer))


class Read(Endpoint):
    @extend_schema(request=ReadMarker)
    def put(self, request: Request) -> None:
        """Mark notifications as read: all of them, or those up to `up_to_id`."""
        services.mark_read(actor=self.viewer, up_to_id=read_body(request, ReadMarker).up_to_id)
