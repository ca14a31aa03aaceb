from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.selectors import profile_id
from apps.api.exceptions import missing_as_gone
from apps.api.pagination import paginated_response, requested_page
from apps.api.permissions import PUBLIC_READ
from apps.api.schema import IDEMPOTENCY_KEY, PAGING, errors, page_of
from apps.api.serializers import validated
from apps.api.serializers.posts import (
    NewCommentSerializer,
    PostChangesSerializer,
    RuleChangesSerializer,
    ThreadQuerySerializer,
)
from apps.api.views.base import BaseView
from apps.comments import selectors, services
from apps.comments.answers import set_answer
from apps.comments.cards import CommentCard, ThreadRules
from apps.core.paging import Page
from apps.posts.selectors import versions_of
from apps.tweets.cards import Version
from apps.tweets.selectors import get_original
from apps.tweets.services.editing import Changes


class ThreadView(BaseView):
    permission_classes = PUBLIC_READ
    scope = "statuses"

    @extend_schema(parameters=[*PAGING, ThreadQuerySerializer], responses=page_of(CommentCard))
    def get(self, request: Request, tweet_id: int) -> HttpResponse:
        """A tweet's top-level comments, each with its first three replies. Its continuations come
        first, and then the comment that is its answer, or has that as a reply.
        """
        sort = validated(ThreadQuerySerializer, request.query_params)["sort"]
        page = selectors.thread(
            viewer=self.viewer, tweet_id=tweet_id, sort=sort, page=requested_page(request)
        )
        return paginated_response(request, page)

    @extend_schema(
        request=NewCommentSerializer,
        parameters=[IDEMPOTENCY_KEY],
        responses={201: CommentCard},
    )
    def post(self, request: Request, tweet_id: int) -> Response:
        """Comment on a tweet. To answer any comment in its thread, give that as `parent_id`."""
        data = validated(NewCommentSerializer, request.data)
        comment_id = services.post_comment(
            actor=self.viewer,
            tweet_id=tweet_id,
            text=data["text"],
            parent_id=data["parent_id"],
            parts=data,
            language=data["language"],
            continues=data["continues"],
            idempotency_key=self.idempotency_key,
        )
        with missing_as_gone():
            comment = selectors.get_comment(viewer=self.viewer, comment_id=comment_id)
        return Response(comment, status.HTTP_201_CREATED)


class RulesView(BaseView):
    permission_classes = PUBLIC_READ
    scope = "statuses"

    @extend_schema(responses=ThreadRules)
    def get(self, request: Request, tweet_id: int) -> Response:
        """Who may comment on a tweet. If you may not, `refusal` says why."""
        tweet = get_original(viewer=self.viewer, tweet_id=tweet_id)
        return Response(selectors.thread_rules(viewer=self.viewer, tweet_id=tweet.id))

    @extend_schema(request=RuleChangesSerializer, responses=ThreadRules)
    def patch(self, request: Request, tweet_id: int) -> Response:
        """Choose who may comment on your tweet, or lock its thread."""
        changes = validated(RuleChangesSerializer, request.data)
        services.set_thread_rules(actor=self.viewer, tweet_id=tweet_id, **changes)
        return self.get(request, tweet_id)


class CommentView(BaseView):
    permission_classes = PUBLIC_READ
    scope = "statuses"

    @extend_schema(responses=CommentCard)
    def get(self, request: Request, comment_id: int) -> Response:
        """One comment."""
        return Response(selectors.get_comment(viewer=self.viewer, comment_id=comment_id))

    @extend_schema(request=PostChangesSerializer, responses={200: CommentCard, **errors(409)})
    def patch(self, request: Request, comment_id: int) -> Response:
        """Edit your comment. What you leave out stays as it is."""
        changes = Changes(**validated(PostChangesSerializer, request.data))
        services.edit_comment(actor=self.viewer, comment_id=comment_id, changes=changes)
        return self.get(request, comment_id)

    def delete(self, request: Request, comment_id: int) -> Response:
        """Delete your comment. Its replies stay, under a placeholder."""
        services.delete_comment(actor=self.viewer, comment_id=comment_id)
        return Response(status=status.HTTP_204_NO_CONTENT)


class RepliesView(BaseView):
    permission_classes = PUBLIC_READ
    scope = "statuses"

    @extend_schema(parameters=PAGING, responses=page_of(CommentCard))
    def get(self, request: Request, comment_id: int) -> HttpResponse:
        """A top-level comment's replies, oldest first. Any reply's id serves as a cursor."""
        page = selectors.replies(
            viewer=self.viewer, comment_id=comment_id, page=requested_page(request)
        )
        return paginated_response(request, page)


class HistoryView(BaseView):
    permission_classes = PUBLIC_READ
    scope = "statuses"

    @extend_schema(responses=page_of(Version))
    def get(self, request: Request, comment_id: int) -> HttpResponse:
        """Every version of a comment on one page, from the current one back to the first."""
        comment = selectors.get_comment(viewer=self.viewer, comment_id=comment_id)
        return paginated_response(request, Page(versions_of(comment)))


class LikeView(BaseView):
    scope = "favourites"

    def put(self, request: Request, comment_id: int) -> Response:
        """Like a comment."""
        services.like_comment(actor=self.viewer, comment_id=comment_id)
        return Response(status=status.HTTP_204_NO_CONTENT)

    def delete(self, request: Request, comment_id: int) -> Response:
        """Take back a like."""
        services.unlike_comment(actor=self.viewer, comment_id=comment_id)
        return Response(status=status.HTTP_204_NO_CONTENT)


class HideView(BaseView):
    scope = "statuses"

    @extend_schema(responses={204: None, **errors(409)})
    def put(self, request: Request, comment_id: int) -> Response:
        """Hide a comment under your tweet from everyone."""
        services.set_comment_hidden(actor=self.viewer, comment_id=comment_id, hidden=True)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={204: None, **errors(409)})
    def delete(self, request: Request, comment_id: int) -> Response:
        """Show a hidden comment again. While a block keeps it hidden, this gives 409."""
        services.set_comment_hidden(actor=self.viewer, comment_id=comment_id, hidden=False)
        return Response(status=status.HTTP_204_NO_CONTENT)


class AnswerView(BaseView):
    scope = "statuses"

    def put(self, request: Request, comment_id: int) -> Response:
        """Pin a comment under your tweet as its answer, in place of any other."""
        set_answer(actor=self.viewer, comment_id=comment_id, pinned=True)
        return Response(status=status.HTTP_204_NO_CONTENT)

    def delete(self, request: Request, comment_id: int) -> Response:
        """Unpin the answer."""
        set_answer(actor=self.viewer, comment_id=comment_id, pinned=False)
        return Response(status=status.HTTP_204_NO_CONTENT)


class HiddenView(BaseView):
    scope = "statuses"

    @extend_schema(parameters=PAGING, responses=page_of(CommentCard))
    def get(self, request: Request, tweet_id: int) -> HttpResponse:
        """The comments that you have hidden under your tweet."""
        page = selectors.hidden_comments(
            viewer=self.viewer, tweet_id=tweet_id, page=requested_page(request)
        )
        return paginated_response(request, page)


class UserCommentsView(BaseView):
    permission_classes = PUBLIC_READ
    scope = "statuses"

    @extend_schema(parameters=PAGING, responses=page_of(CommentCard))
    def get(self, request: Request, username: str) -> HttpResponse:
        """A member's comments and replies, newest first."""
        page = selectors.user_comments(
            viewer=self.viewer, user_id=profile_id(username), page=requested_page(request)
        )
        return paginated_response(request, page)
