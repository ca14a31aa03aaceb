from rest_framework.request import Request

from apps.accounts.selectors import profile_id
from apps.api.endpoint import Endpoint
from apps.core.errors import NotFound
from apps.core.paging import Page
from apps.follows import selectors
from apps.follows.cards import UserCard
from apps.tweets.cards import TweetCard
from apps.tweets.selectors import pinned_tweet


class User(Endpoint):
    public = True

    def get(self, request: Request, username: str) -> UserCard:
        """A member's profile, and how you stand with them."""
        return selectors.get_user(viewer=self.viewer, user_id=profile_id(username))


class Pinned(Endpoint):
    public = True

    def get(self, request: Request, username: str) -> TweetCard:
        """A member's pinned tweet. Without one, the answer is 404."""
        tweet = pinned_tweet(viewer=self.viewer, user_id=profile_id(username))
        if tweet is None:
            raise NotFound
        return tweet


class Followers(Endpoint):
    public = True

    def get(self, request: Request, username: str) -> Page[UserCard]:
        """Who follows a member."""
        return selectors.followers(viewer=self.viewer, user_id=profile_id(username), page=self.page)


class Following(Endpoint):
    public = True

    def get(self, request: Request, username: str) -> Page[UserCard]:
        """Whom a member follows."""
        return selectors.following(viewer=self.viewer, user_id=profile_id(username), page=self.page)
