from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from apps.api.endpoint import Endpoint
from apps.api.schema import SINCE_ID
from apps.core.inputs import one_of
from apps.core.paging import PAGE_SIZE, Page
from apps.follows.cards import UserCard
from apps.search import limits, selectors
from apps.search.cards import Trend
from apps.tweets.cards import TweetCard

QUERY = OpenApiParameter(
    "q",
    required=True,
    description='Words, "phrases", -exclusions, #tags, from:name, since:DATE and until:DATE.',
)
KINDS = ("tweets", "users")
KIND = OpenApiParameter("type", enum=KINDS, default="tweets")
PREFIX = OpenApiParameter("q", description="What has been typed so far.")


class Search(Endpoint):
    public = True
    visitor_limit = limits.SEARCHES

    @extend_schema(parameters=[QUERY, KIND, SINCE_ID])
    def get(self, request: Request) -> Page[TweetCard] | Page[UserCard]:
        """Search tweets, newest first, or people. In `html`, matches are marked."""
        query = request.query_params.get("q", "")
        kind = one_of("type", request.query_params.get("type") or "tweets", KINDS)
        search = selectors.search_people if kind == "users" else selectors.search_tweets
        return search(viewer=self.viewer, query=query, page=self.page)


class Tag(Endpoint):
    public = True

    @extend_schema(parameters=[SINCE_ID])
    def get(self, request: Request, tag: str) -> Page[TweetCard]:
        """The tweets with a hashtag."""
        return selectors.tag_timeline(viewer=self.viewer, tag=tag, page=self.page)


class Trends(Endpoint):
    public = True

    def get(self, request: Request) -> list[Trend]:
        """The hashtags that more people use than usual."""
        return selectors.trending_tags(viewer=self.viewer)


class Suggestions(Endpoint):
    public = True

    def get(self, request: Request) -> list[UserCard]:
        """Whom to follow: those whom your follows follow, then the popular."""
        return selectors.suggestions(viewer=self.viewer, limit=PAGE_SIZE)


class UserCompletions(Endpoint):
    @extend_schema(parameters=[PREFIX])
    def get(self, request: Request) -> list[UserCard]:
        """Complete a mention. Those whom you follow come first."""
        prefix = request.query_params.get("q", "")
        return selectors.complete_people(viewer=self.viewer, prefix=prefix)


class TagCompletions(Endpoint):
    @extend_schema(parameters=[PREFIX])
    def get(self, request: Request) -> list[str]:
        """Complete a hashtag. The most used come first."""
        return selectors.complete_tags(viewer=self.viewer, prefix=request.query_params.get("q", ""))
