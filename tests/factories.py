"""Tweets and comments are made by the services, so that counts, jobs and indexes follow."""

import factory
from factory.django import DjangoModelFactory, Password

from apps.accounts.models import User
from apps.accounts.viewers import viewer_for_user
from apps.comments.services import post_comment
from apps.tweets.services import post_tweet

PASSWORD = "correct horse battery"


class UserFactory(DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence(lambda n: f"member{n}")
    password = Password(PASSWORD)


def member(username=None, **fields):
    """A new account, as the `Viewer` that services and selectors take."""
    if username:
        fields["username"] = username
    return viewer_for_user(UserFactory(**fields).id)


def fresh(viewer):
    """The viewer as their next request would find them."""
    return viewer_for_user(viewer.id)


class TweetFactory(factory.Factory):
    """Posts a tweet and returns its id."""

    class Meta:
        model = post_tweet

    actor = factory.LazyFunction(member)
    text = factory.Sequence(lambda n: f"Tweet number {n}.")


class CommentFactory(factory.Factory):
    """Posts a comment and returns its id."""

    class Meta:
        model = post_comment

    actor = factory.LazyFunction(member)
    tweet_id = factory.SubFactory(TweetFactory)
    text = factory.Sequence(lambda n: f"Comment number {n}.")
