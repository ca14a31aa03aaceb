"""Scheduled statuses. Of a scheduled thread, apps see the first piece."""

from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.viewers import Viewer
from apps.api.exceptions import Gone
from apps.comments.continuing import NewThread, Piece
from apps.core.errors import NotFound
from apps.mastodon import presenters
from apps.mastodon.languages import code_of
from apps.mastodon.parts import attachment, video_attachment
from apps.mastodon.serializers.statuses import RescheduleSerializer
from apps.mastodon.times import timestamp
from apps.mastodon.views.base import MastodonView
from apps.mastodon.visibility import check_visibility
from apps.scheduling import selectors, services
from apps.scheduling.cards import ScheduledCard
from apps.tweets.parts.poll import PollInput


def schedule_status(actor: Viewer, data: dict[str, Any], key: str | None) -> dict[str, Any]:
    """`data` is what `NewStatusSerializer` has validated."""
    check_visibility(actor, data["visibility"])
    scheduled_id = services.schedule(
        actor=actor,
        thread=NewThread(
            tweet=Piece(data["text"], data),
            quote_id=data["quote_id"],
            language=data["language"] or None,
        ),
        publish_at=data["publish_at"],
        idempotency_key=key,
    )
    try:
        return _entity(actor, selectors.get_scheduled(viewer=actor, scheduled_id=scheduled_id))
    except NotFound as error:
        raise Gone(error.message) from None


class ScheduledStatusesView(MastodonView):
    scope = "statuses"

    def get(self, request: Request) -> Response:
        cards = self.paginator.by_id(
            lambda page: selectors.scheduled_posts(viewer=self.viewer, page=page)
        )
        entities = [_entity(self.viewer, card) for card in cards]
        return Response(entities, headers=self.paginator.headers)


class ScheduledStatusView(MastodonView):
    scope = "statuses"
    field_names = {"publish_at": "scheduled_at", "text": "status", "quote_id": "quoted_status_id"}

    def get(self, request: Request, id: int) -> Response:
        card = selectors.get_scheduled(viewer=self.viewer, scheduled_id=id)
        return Response(_entity(self.viewer, card))

    def put(self, request: Request, id: int) -> Response:
        publish_at = self.validated(RescheduleSerializer)["scheduled_at"]
        card = services.change(actor=self.viewer, scheduled_id=id, publish_at=publish_at)
        return Response(_entity(self.viewer, card))

    def delete(self, request: Request, id: int) -> Response:
        services.cancel(actor=self.viewer, scheduled_id=id)
        return Response({})


def _entity(viewer: Viewer, card: ScheduledCard) -> dict[str, Any]:
    attachments = [video_attachment(card.video)] if card.video else []
    attachments += map(attachment, card.images)
    return {
        "id": str(card.id),
        "scheduled_at": timestamp(card.publish_at),
        "params": {
            "text": card.text,
            "media_ids": [each.id for each in attachments] or None,
            "sensitive": card.parts.get("sensitive", False),
            "spoiler_text": card.parts.get("warning", ""),
            "poll": _poll_params(poll) if (poll := card.parts.get("poll")) else None,
            "visibility": presenters.visibility(viewer.protected),
            "quoted_status_id": str(card.quote_id) if card.quote_id else None,
            "in_reply_to_id": None,
            "language": code_of(card.language),
            "scheduled_at": None,
            "idempotency": None,
            "application_id": 0,
            "with_rate_limit": False,
        },
        "media_attachments": attachments,
    }


def _poll_params(poll: PollInput) -> dict[str, Any]:
    return {
        "options": poll["options"],
        "expires_in": poll["minutes"] * 60,
        "multiple": poll["multiple"],
        "hide_totals": False,
    }
