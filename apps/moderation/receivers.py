from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db.models.signals import post_migrate
from django.dispatch import receiver

from apps.accounts.signals import profile_changed
from apps.comments.models import Comment
from apps.comments.signals import comment_posted
from apps.moderation import bulk_receivers  # noqa: F401
from apps.moderation.rights import MODERATOR_GROUP, PERMISSION
from apps.moderation.services.filtering import screen
from apps.moderation.targets import Target
from apps.tweets.models import Tweet
from apps.tweets.signals import tweet_posted


@receiver(tweet_posted)
def screen_tweet(tweet: Tweet, **kwargs: Any) -> None:
    screen(Target.of(tweet), tweet.text)


@receiver(comment_posted)
def screen_comment(comment: Comment, **kwargs: Any) -> None:
    screen(Target.of(comment), comment.text)


@receiver(profile_changed)
def screen_profile(user_id: int, texts: dict[str, str], **kwargs: Any) -> None:
    for field, text in texts.items():
        screen(Target.account(user_id), text, field=field)


@receiver(post_migrate, sender=apps.get_app_config("moderation"))
def create_moderator_group(app_config: Any, **kwargs: Any) -> None:
    # Django's own receiver, which makes the permission, runs after this one.
    create_permissions(app_config, verbosity=0)
    group, _ = Group.objects.get_or_create(name=MODERATOR_GROUP)
    group.permissions.set(Permission.objects.filter(codename=PERMISSION))
