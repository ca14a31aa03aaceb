from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from apps.accounts.selectors import profile_id
from apps.api.cards import Count
from apps.api.endpoint import Endpoint
from apps.api.schema import ID, SINCE_ID
from apps.core.inputs import parse_number
from apps.core.paging import Page
from apps.timelines.selectors import count_newer, home_timeline
from apps.tweets import selectors
from apps.tweets.cards import TweetCard


class Home(Endpoint):
    @extend_schema(parameters=[SINCE_ID])
    def get(self, request: Request) -> Page[TweetCard]:
        """Your tweets and retweets, and those of the people you follow."""
        return home_timeline(viewer=self.viewer, page=self.page)


class Newer(Endpoint):
    @extend_schema(parameters=[OpenApiParameter("since_id", ID, required=True)])
    def get(self, request: Request) -> Count:
        """Count the tweets on your home timeline above `since_id`, up to 20."""
        since_id = parse_number("since_id", request.query_params.get("since_id", ""))
        return Count(count_newer(viewer=self.viewer, since_id=since_id))


class Public(Endpoint):
    public = True

    @extend_schema(parameters=[SINCE_ID])
    def get(self, request: Request) -> Page[TweetCard]:
        """Everybody's tweets."""
        return selectors.public_timeline(viewer=self.viewer, page=self.page)


class Bookmarks(Endpoint):
    def get(self, request: Request) -> Page[TweetCard]:
        """Your bookmarks, the latest first."""
        return selectors.bookmarks(viewer=self.viewer, page=self.page)


class UserTweets(Endpoint):
    public = True

    @extend_schema(parameters=[SINCE_ID])
    def get(self, request: Request, username: str) -> Page[TweetCard]:
        """A member's tweets and retweets."""
        return selectors.user_timeline(
            viewer=self.viewer, user_id=profile_id(username), page=self.page
        )


class UserMedia(Endpoint):
    public = True

    @extend_schema(parameters=[SINCE_ID])
    def get(self, request: Request, username: str) -> Page[TweetCard]:
        """A member's tweets that have images."""
        return selectors.user_timeline(
            viewer=self.viewer, user_id=profile_id(username), page=self.page, only_media=True
        )
