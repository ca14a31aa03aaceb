from typing import Any

from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.exceptions import missing_as_gone
from apps.api.permissions import PUBLIC_READ
from apps.comments import services as comments
from apps.comments.cards import CommentCard
from apps.mastodon import parts, presenters
from apps.mastodon.entities import Status
from apps.mastodon.serializers.edits import StatusChangesSerializer, read_changes
from apps.mastodon.serializers.statuses import NewStatusSerializer
from apps.mastodon.views.direct import StatusOrMessageView
from apps.mastodon.views.scheduled import schedule_status
from apps.mastodon.visibility import check_visibility
from apps.posts.conversations import conversation
from apps.posts.selectors import get_post, versions_of
from apps.tweets import services as tweets
from apps.tweets.selectors import get_original


class StatusesView(StatusOrMessageView):
    scope = "statuses"
    field_names = {
        **parts.FIELD_NAMES,
        "text": "status",
        "publish_at": "scheduled_at",
        "parent_id": "in_reply_to_id",
        "quote_id": "quoted_status_id",
        "tweet_id": "quoted_status_id",
        "usernames": "status",
    }

    def post(self, request: Request) -> Response:
        data = self.validated(NewStatusSerializer)
        if data["publish_at"]:
            return Response(schedule_status(self.viewer, data, self.idempotency_key))
        answered = self.message_to_open(data["in_reply_to_id"])
        if answered or data["visibility"] == "direct":
            return Response(self.send_direct(data, answered))
        is_reply = data["in_reply_to_id"] is not None
        post_id = self.post_comment(data) if is_reply else self.post_tweet(data)
        with missing_as_gone():
            post = get_post(viewer=self.viewer, post_id=post_id)
        return Response(presenters.status(self.viewer, post))

    def post_tweet(self, data: dict[str, Any]) -> int:
        check_visibility(self.viewer, data["visibility"])
        return tweets.post_tweet(
            actor=self.viewer,
            text=data["text"],
            quote_id=data["quote_id"],
            parts=data,
            language=data["language"],
            idempotency_key=self.idempotency_key,
        )

    def post_comment(self, data: dict[str, Any]) -> int:
        answered = get_post(viewer=self.viewer, post_id=data["in_reply_to_id"])
        if isinstance(answered, CommentCard):
            tweet = get_original(viewer=self.viewer, tweet_id=answered.tweet_id)
        else:
            tweet = answered.retweet_of or answered
        check_visibility(self.viewer, data["visibility"], thread_starter=tweet.author)
        return comments.post_comment(
            actor=self.viewer,
            tweet_id=tweet.id,
            text=data["text"],
            parts=data,
            language=data["language"],
            parent_id=answered.id if isinstance(answered, CommentCard) else None,
            continues=None,
            idempotency_key=self.idempotency_key,
        )


class StatusView(StatusOrMessageView):
    permission_classes = PUBLIC_READ
    scope = "statuses"
    field_names = {**parts.FIELD_NAMES, "text": "status", "descriptions": "media_attributes"}

    def get(self, request: Request, id: int) -> Response:
        if message := self.message_to_open(id):
            return Response(self.direct_status(message))
        return Response(presenters.status(self.viewer, get_post(viewer=self.viewer, post_id=id)))

    def put(self, request: Request, id: int) -> Response:
        data = self.validated(StatusChangesSerializer)
        if message := self.message(id):
            self.edit_direct(data, message)
            return self.get(request, id)
        post = get_post(viewer=self.viewer, post_id=id)
        changes = read_changes(data, self.params, post, presenters.status(self.viewer, post))
        if isinstance(post, CommentCard):
            comments.edit_comment(actor=self.viewer, comment_id=id, changes=changes)
        else:
            tweets.edit_tweet(actor=self.viewer, tweet_id=id, changes=changes)
        return self.get(request, id)

    def delete(self, request: Request, id: int) -> Response:
        """The answer has the text, from which apps make a new draft."""
        if message := self.message(id):
            return _as_draft(self.delete_direct(message), message.text)
        post = get_post(viewer=self.viewer, post_id=id)
        status = presenters.status(self.viewer, post)
        if isinstance(post, CommentCard):
            comments.delete_comment(actor=self.viewer, comment_id=id)
        else:
            tweets.delete_tweet(actor=self.viewer, tweet_id=id)
        return _as_draft(status, post.text)


def _as_draft(status: Status, text: str) -> Response:
    """A deleted status's images are erased, so a draft could not use them."""
    return Response(asdict(status) | {"text": text, "media_attachments": []})


class SourceView(StatusOrMessageView):
    scope = "statuses"

    def get(self, request: Request, id: int) -> Response:
        post = self.message(id) or get_post(viewer=self.viewer, post_id=id)
        return Response({"id": str(id), "text": post.text, "spoiler_text": post.warning})


class HistoryView(StatusOrMessageView):
    permission_classes = PUBLIC_READ
    scope = "statuses"

    def get(self, request: Request, id: int) -> Response:
        if self.message(id):
            return Response([])  # No earlier version is kept.
        post = get_post(viewer=self.viewer, post_id=id)
        if not isinstance(post, CommentCard):
            post = post.retweet_of or post
        return Response(presenters.status_edits(self.viewer, post, reversed(versions_of(post))))


class ContextView(StatusOrMessageView):
    permission_classes = PUBLIC_READ
    scope = "statuses"

    def get(self, request: Request, id: int) -> Response:
        if message := self.message_to_open(id):
            return Response(self.direct_context(message))
        above, below = conversation(viewer=self.viewer, post_id=id)
        statuses = presenters.statuses(self.viewer, [*above, *below])
        return Response(
            {"ancestors": statuses[: len(above)], "descendants": statuses[len(above) :]}
        )
