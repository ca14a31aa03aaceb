from contextlib import suppress
from typing import Any

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from apps.core.errors import NotFound
from apps.follows.selectors import get_user
from apps.mastodon import presenters
from apps.mastodon.serializers.statuses import REPORT_CATEGORIES, NewReportSerializer
from apps.mastodon.times import timestamp
from apps.mastodon.views.base import MastodonView
from apps.messaging.selectors import messages_by_id
from apps.moderation.services import report
from apps.posts.selectors import is_comment


class ReportsView(MastodonView):
    scope = "reports"
    field_names = {
        "note": "comment",
        "user_id": "account_id",
        "tweet_id": "status_ids",
        "comment_id": "status_ids",
        "message_id": "status_ids",
    }

    def post(self, request: Request) -> Response:
        """Each status is reported by itself. With none, the account is."""
        data = self.validated(NewReportSerializer)
        account_id, status_ids, note = data["account_id"], data["status_ids"], data["comment"]
        rule_ids = list(map(str, data["rule_ids"]))
        category = data["category"] or ("violation" if rule_ids else "other")
        if rule_ids:
            with translation.override(self.viewer.site.language):  # Moderators read it.
                note += "\n" + _("Rules broken: %(numbers)s.") % {"numbers": ", ".join(rule_ids)}
        messages = messages_by_id(
            viewer=self.viewer, ids=status_ids if self.may_read_messages else ()
        )
        targets: list[dict[str, Any]] = [
            {
                "message_id"
                if id_ in messages
                else "comment_id"
                if is_comment(id_)
                else "tweet_id": id_
            }
            for id_ in status_ids
        ]
        with transaction.atomic():
            report_ids = [
                report(
                    actor=self.viewer,
                    category=REPORT_CATEGORIES[category].value,
                    note=note,
                    **target,
                )
                for target in targets or [{"user_id": account_id}]
            ]
        target_account = None
        with suppress(NotFound):  # People report those whom they have blocked.
            card = get_user(viewer=self.viewer, user_id=account_id)
            target_account = presenters.account(self.viewer, card)
        entity = {
            "id": str(report_ids[0]),
            "action_taken": False,
            "action_taken_at": None,
            "category": category,
            "comment": data["comment"],
            "forwarded": False,
            "created_at": timestamp(timezone.now()),
            "status_ids": list(map(str, status_ids)),
            "rule_ids": rule_ids,
            "target_account": target_account,
        }
        return Response(entity)
