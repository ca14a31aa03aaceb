from typing import Any

from django.utils.translation import gettext as _
from rest_framework.request import Request

from apps.api.mastodon import translation
from apps.api.mastodon.endpoint import MastodonEndpoint
from apps.api.mastodon.entities import Notification
from apps.api.mastodon.translation import NOTIFICATION_TYPES
from apps.core.errors import Forbidden, Invalid, NotFound
from apps.core.ids import ID_CEILING, time_of
from apps.core.paging import PageRequest
from apps.notifications.selectors import read_up_to, ungrouped_notifications
from apps.notifications.services import mark_read


class Notifications(MastodonEndpoint):
    topic = "notifications"

    def get(self, request: Request) -> list[Notification]:
        self.params.refuse("account_id", _("Notifications cannot be filtered by account."))
        wanted = set(self.params.texts("types") or NOTIFICATION_TYPES.values())
        wanted -= set(self.params.texts("exclude_types"))
        kinds = [kind for kind, type_ in NOTIFICATION_TYPES.items() if type_ in wanted]
        if not kinds:
            return []
        cards = self.by_id(
            lambda page: ungrouped_notifications(viewer=self.viewer, page=page, kinds=kinds)
        )
        return translation.notifications(self.viewer, cards)


class OneNotification(MastodonEndpoint):
    topic = "notifications"

    def get(self, request: Request, id: int) -> Notification:
        just_it = PageRequest(cursor=str(min(id + 1, ID_CEILING)), limit=1, since_id=id - 1)
        page = ungrouped_notifications(viewer=self.viewer, page=just_it, kinds=NOTIFICATION_TYPES)
        for notification in translation.notifications(self.viewer, page.results):
            return notification
        raise NotFound


class Dismiss(MastodonEndpoint):
    topic = "notifications"

    def post(self, request: Request, id: int | None = None) -> None:
        raise Forbidden(_("Notifications can be marked as read, but not removed."))


class Markers(MastodonEndpoint):
    """The answer lists the markers that are kept, which is how an app learns that home's is not."""

    topic = "markers"

    def get(self, request: Request) -> dict[str, Any]:
        return self._markers() if "notifications" in self.params.texts("timeline") else {}

    def post(self, request: Request) -> dict[str, Any]:
        up_to_id = self.params.number("notifications[last_read_id]")
        if up_to_id is None:
            reason = _("This is required: the site keeps no position in the home timeline.")
            raise Invalid("notifications[last_read_id]", reason)
        mark_read(actor=self.viewer, up_to_id=up_to_id)
        return self._markers()

    def _markers(self) -> dict[str, Any]:
        if not (last_read_id := read_up_to(viewer=self.viewer)):
            return {}
        # When it moved is not kept, but that cannot be before the notification it points at.
        updated_at = translation.timestamp(time_of(last_read_id))
        marker = {"last_read_id": str(last_read_id), "version": 0, "updated_at": updated_at}
        return {"notifications": marker}
