from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.exceptions import Gone
from apps.api.pagination import paginated_response, requested_page
from apps.api.schema import IDEMPOTENCY_KEY, PAGING, page_of
from apps.api.serializers import validated
from apps.api.serializers.posts import (
    NewScheduledPostSerializer,
    ScheduledPostChangesSerializer,
    new_thread,
)
from apps.api.views.base import BaseView
from apps.comments.continuing import NewThread
from apps.core.errors import NotFound
from apps.scheduling import selectors, services
from apps.scheduling.cards import ScheduledCard


class ScheduledPostsView(BaseView):
    scope = "statuses"

    @extend_schema(parameters=PAGING, responses=page_of(ScheduledCard))
    def get(self, request: Request) -> HttpResponse:
        """Your scheduled posts. One that could not go out has a `problem`."""
        page = selectors.scheduled_posts(viewer=self.viewer, page=requested_page(request))
        return paginated_response(request, page)

    @extend_schema(
        request=NewScheduledPostSerializer,
        parameters=[IDEMPOTENCY_KEY],
        responses={201: ScheduledCard},
    )
    def post(self, request: Request) -> Response:
        """Schedule a tweet or a thread."""
        data = validated(NewScheduledPostSerializer, request.data)
        scheduled_id = services.schedule(
            actor=self.viewer,
            thread=new_thread(data),
            publish_at=data["publish_at"],
            idempotency_key=self.idempotency_key,
        )
        try:
            card = selectors.get_scheduled(viewer=self.viewer, scheduled_id=scheduled_id)
        except NotFound as error:
            raise Gone(error.message) from None
        return Response(card, status.HTTP_201_CREATED)


class ScheduledPostView(BaseView):
    scope = "statuses"

    @extend_schema(responses=ScheduledCard)
    def get(self, request: Request, scheduled_id: int) -> Response:
        """One of your scheduled posts, until it has gone out."""
        return Response(selectors.get_scheduled(viewer=self.viewer, scheduled_id=scheduled_id))

    @extend_schema(request=ScheduledPostChangesSerializer, responses=ScheduledCard)
    def patch(self, request: Request, scheduled_id: int) -> Response:
        """Change a scheduled post. The fields that you leave out stay as they are."""
        data = validated(ScheduledPostChangesSerializer, request.data)
        changes = {name: value for name, value in data.items() if name in request.data}
        card = services.change(
            actor=self.viewer,
            scheduled_id=scheduled_id,
            publish_at=data.get("publish_at"),
            edit=lambda thread: new_thread(_fields(thread) | changes),
        )
        return Response(card)

    def delete(self, request: Request, scheduled_id: int) -> Response:
        """Cancel a scheduled post. A 404 means that it has gone out, or was cancelled before."""
        services.cancel(actor=self.viewer, scheduled_id=scheduled_id)
        return Response(status=status.HTTP_204_NO_CONTENT)


def _fields(thread: NewThread) -> dict[str, object]:
    """The request that gives this thread."""
    return {
        **thread.tweet.parts,
        "text": thread.tweet.text,
        "continuations": [{**each.parts, "text": each.text} for each in thread.continuations],
        "quote_id": thread.quote_id,
        "comment_policy": thread.comment_policy,
        "language": thread.language,
    }
