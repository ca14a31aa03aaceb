from typing import Final

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.core import languages
from apps.core.ids import NextId

DEFAULT_SITE_NAME: Final = "Roost"
DEFAULT_TWEET_LENGTH: Final = 140


class SignUps(models.TextChoices):
    OPEN = "open", _("Anyone can join")
    APPROVAL = "approval", _("By a moderator’s approval")
    INVITATION = "invitation", _("By invitation only")
    CLOSED = "closed", _("Nobody can join")


class SecondFactor(models.TextChoices):
    """Of whom one is required."""

    NOBODY = "nobody", _("Optional for everybody")
    STAFF = "staff", _("Required of moderators and administrators")
    ALL = "all", _("Required of all members")


class BotMakers(models.TextChoices):
    """A bot is an account, so by default making one is no way round the rules of sign-up."""

    IF_OPEN = "if_open", _("Members, as long as anyone can join")
    MEMBERS = "members", _("Members")
    ADMINISTRATORS = "administrators", _("Only administrators")


class Site(models.Model):
    """The one row of facts about the whole site."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    # Home timelines stamped with another epoch count as missing. It is drawn from the clock, so
    # that a new or restored database never takes an old Redis's lists for its own.
    epoch = models.BigIntegerField(db_default=NextId(), editable=False)
    redis_replication_id = models.TextField(blank=True, editable=False)

    name = models.TextField(_("name"), default=DEFAULT_SITE_NAME, db_default=DEFAULT_SITE_NAME)
    description = models.TextField(_("description"), blank=True, default="", db_default="")
    # For a reader who has chosen none, and whose browser asks for none that Roost has.
    language = models.TextField(
        _("default language"), choices=languages.names, default="en", db_default="en"
    )
    rules = models.TextField(_("rules"), blank=True, default="", db_default="")  # One a line.
    sign_ups = models.TextField(
        _("sign-up"), choices=SignUps, default=SignUps.OPEN, db_default=SignUps.OPEN.value
    )
    # One a line, or empty for any: see `apps.core.email_domains`.
    email_domains = models.TextField(_("allowed domains"), blank=True, default="", db_default="")
    second_factor = models.TextField(
        _("second factor"),
        choices=SecondFactor,
        default=SecondFactor.NOBODY,
        db_default=SecondFactor.NOBODY.value,
    )
    members_only = models.BooleanField(_("members only"), default=False, db_default=False)
    link_cards = models.BooleanField(_("link previews"), default=True, db_default=True)
    direct_messages = models.BooleanField(_("direct messages"), default=True, db_default=True)
    post_text_in_messages = models.BooleanField(
        _("posts’ text in mail and push"), default=True, db_default=True
    )
    bot_makers = models.TextField(
        _("who may make bots"),
        choices=BotMakers,
        default=BotMakers.IF_OPEN,
        db_default=BotMakers.IF_OPEN.value,
    )
    member_webhooks = models.BooleanField(_("members’ webhooks"), default=True, db_default=True)
    # `apps.core.site.tweet_length` gives the limit that holds.
    tweet_length = models.PositiveIntegerField(
        _("length limit"), default=DEFAULT_TWEET_LENGTH, db_default=DEFAULT_TWEET_LENGTH
    )
    # Null keeps them for ever. Only `apps.retention` changes these, after a preview.
    post_retention_days = models.PositiveIntegerField(_("days that posts are kept"), null=True)
    message_retention_days = models.PositiveIntegerField(
        _("days that messages are kept"), null=True
    )
    retention_keeps_pinned = models.BooleanField(
        _("pinned tweets are kept"), default=True, db_default=True
    )

    # The accent colour, the logos and the icon: an `apps.core.appearance.Appearance`.
    appearance = models.JSONField(default=dict, db_default={}, editable=False)
    # The site's own pages, in Markdown. One that is empty does not exist.
    about = models.TextField(_("About page"), blank=True, default="", db_default="")
    privacy = models.TextField(_("privacy policy"), blank=True, default="", db_default="")
    terms = models.TextField(_("terms of use"), blank=True, default="", db_default="")
    about_updated_at = models.DateTimeField(null=True, editable=False)
    privacy_updated_at = models.DateTimeField(null=True, editable=False)
    terms_updated_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = _("site settings")
        constraints = [models.CheckConstraint(name="one_site", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return self.name


class IdempotencyKey(models.Model):
    """What a client's key created, so that a retry is answered with the same thing."""

    pk = models.CompositePrimaryKey("user_id", "key")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, db_index=False)
    key = models.TextField()
    request_digest = models.BinaryField()
    created_id = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return self.key
