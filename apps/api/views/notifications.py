from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from apps.api.bodies import Body, Id, read_body
from apps.api.cards import Count
from apps.api.endpoint import Endpoint
from apps.api.schema import SINCE_ID
from apps.core.errors import Invalid
from apps.core.ids import ID_CEILING
from apps.core.inputs import one_of
from apps.core.paging import Page
from apps.notifications import selectors, services
from apps.notifications.cards import NotificationCard
from apps.notifications.models import Kind

KINDS = OpenApiParameter(
    "kind",
    enum=Kind.values,
    many=True,
    explode=False,
    description="Only these kinds, separated by commas. Nothing is grouped then.",
)


class ReadMarker(Body):
    up_to_id: Id = ID_CEILING


class Notifications(Endpoint):
    @extend_schema(parameters=[SINCE_ID, KINDS])
    def get(self, request: Request) -> Page[NotificationCard]:
        """Your notifications, with those of a kind grouped. Reading them marks nothing."""
        names = request.query_params.getlist("kind")
        if len(names) > 1:  # `next` would carry only the last.
            raise Invalid("kind", _("Send one value, with commas between the kinds."))
        if not names:
            return selectors.notifications(viewer=self.viewer, page=self.page)
        kinds = [one_of("kind", name, Kind.values) for name in names[0].split(",")]
        return selectors.ungrouped_notifications(viewer=self.viewer, page=self.page, kinds=kinds)


class Unread(Endpoint):
    def get(self, request: Request) -> Count:
        """Count your unread notifications, up to 30."""
        return Count(selectors.unread_count(viewer=self.viewer))


class Read(Endpoint):
    @extend_schema(request=ReadMarker)
    def put(self, request: Request) -> None:
        """Mark notifications as read: all of them, or those up to `up_to_id`."""
        services.mark_read(actor=self.viewer, up_to_id=read_body(request, ReadMarker).up_to_id)
