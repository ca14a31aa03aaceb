from collections.abc import Iterable
from typing import Any, ClassVar, Final, Self

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import PermissionsMixin, UserManager
from django.contrib.sessions.base_session import AbstractBaseSession
from django.db import models
from django.db.models.functions import Now, Upper
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from oauth2_provider.models import AbstractApplication

from apps.accounts.usernames import MAX_USERNAME_LENGTH, skeleton_of, validate_username
from apps.core.url_templates import url_template

MAX_DISPLAY_NAME_LENGTH: Final = 50
MAX_BIO_LENGTH: Final = 160
MAX_LINK_LENGTH: Final = 200
MAX_TOKEN_NAME_LENGTH: Final = 60

_MARKED: Final = (
    models.Q(is_staff=True)
    | models.Q(is_active=False)
    | models.Q(suspended_until__isnull=False)
    | models.Q(read_only_until__isnull=False)
)
# The few members whose `counted` may disagree with their standing. An index cannot read the clock,
# so it holds everybody who has a suspension, be it over or not.
MAY_NEED_RECOUNT: Final = (
    models.Q(is_active=True, counted=False)
    | models.Q(is_active=False, counted=True)
    | models.Q(is_active=True, suspended_until__isnull=False)
)


class CaseBlindUserManager(UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(AbstractBaseUser, PermissionsMixin):  # type: ignore[django-manager-missing]
    # Four bytes, as in each entry of a home timeline.
    id = models.AutoField(primary_key=True)
    username = models.CharField(
        _("username"), max_length=MAX_USERNAME_LENGTH, unique=True, validators=[validate_username]
    )
    email = models.EmailField(_("e-mail address"), blank=True, db_index=True)
    is_active = models.BooleanField(_("active"), default=True, db_default=True)
    is_staff = models.BooleanField(_("may open the admin"), default=False, db_default=False)
    date_joined = models.DateTimeField(_("joined"), default=timezone.now)

    display_name = models.TextField(_("name"), blank=True, default="", db_default="")
    bio = models.TextField(_("bio"), blank=True, default="", db_default="")
    bio_html = models.TextField(default="", db_default="", editable=False)
    link = models.TextField(_("link"), blank=True, default="", db_default="")
    # A list of `ProfileField`s, or null for none: see apps/accounts/profile_fields.py.
    profile_fields = models.JSONField(null=True, editable=False)
    # File names in the image storage; empty for none.
    avatar = models.TextField(default="", db_default="", editable=False)
    banner = models.TextField(default="", db_default="", editable=False)
    protected = models.BooleanField(_("protected"), default=False, db_default=False)
    # True: in the directory, and suggested. False: neither. Null is for those who joined before
    # there was a directory and have not chosen: they are suggested as before, but not listed.
    discoverable = models.BooleanField(null=True, default=True, db_default=True, editable=False)
    # The directory's order by activity, and `tweet_count` as it was when that was last looked up.
    # A periodic task sets both, since an indexed column that moved with each tweet slows posting.
    last_tweet_id = models.BigIntegerField(null=True, editable=False)
    ranked_tweet_count = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    # An IANA name, or empty while it is unknown: see apps/accounts/time_zones.py.
    time_zone = models.TextField(default="", db_default="", editable=False)
    time_zone_is_chosen = models.BooleanField(default=False, db_default=False, editable=False)
    # Each is empty for none. The interface's language as they chose it, and the one that their
    # browser asked for when they last signed in: see apps/accounts/languages.py.
    language = models.TextField(default="", db_default="", editable=False)
    browser_language = models.TextField(default="", db_default="", editable=False)
    # The language of their posts, as a BCP 47 tag, where it is not the interface's.
    posting_language = models.TextField(default="", db_default="", editable=False)

    # Sanctions end by themselves, since every read compares them with the clock.
    suspended_until = models.DateTimeField(null=True, editable=False)
    read_only_until = models.DateTimeField(null=True, editable=False)

    # An account that a program posts with. It has no password, and nobody signs in to it.
    is_bot = models.BooleanField(_("bot"), default=False, db_default=False, editable=False)
    # When they became a former member, who cannot sign in although what they wrote stays visible.
    left_at = models.DateTimeField(null=True, editable=False)

    # Inactive until they confirm their address, since they signed up where domains are limited.
    awaits_confirmation = models.BooleanField(default=False, db_default=False, editable=False)
    # Inactive by the member's own wish, so that signing in can undo it.
    may_return = models.BooleanField(default=False, db_default=False, editable=False)
    # When its erasure began. From then on nothing makes the account active again.
    erased_at = models.DateTimeField(null=True, editable=False)
    # The erasure is over, and anybody may read what others wrote under this member's tweets.
    left_public_threads = models.BooleanField(default=False, db_default=False, editable=False)

    follower_count = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    following_count = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    tweet_count = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    # Whether their likes, retweets, comments and follows belong in other people's counts. It trails
    # their standing by a few seconds: see apps/accounts/services/counting.py.
    counted = models.BooleanField(default=True, db_default=True, editable=False)

    # A follower has asked to be notified of their tweets. It spares other authors a job for each
    # tweet, and may stay set after that follower has gone.
    has_subscribers = models.BooleanField(default=False, db_default=False, editable=False)

    # They are, or once were, in a conversation. It spares the others a look for unread messages.
    has_conversations = models.BooleanField(default=False, db_default=False, editable=False)

    # Names the state of their muted words and hidden retweets, or is 0 while they have none.
    muting_version = models.BigIntegerField(default=0, db_default=0, editable=False)

    # Set for good: clearing it would drop this author's tweets from lists built meanwhile.
    is_celebrity = models.BooleanField(default=False, db_default=False, editable=False)
    # The id of a celebrity's newest tweet, not counting those whose fan-out job has yet to run.
    # It is null until their first job has run.
    newest_tweet_id = models.BigIntegerField(null=True, editable=False)
    # Raised whenever this member's home timeline must be built anew.
    timeline_version = models.IntegerField(default=0, db_default=0, editable=False)
    # A copy of the folded tags that they follow, with spaces between, so that Home needs no lookup.
    followed_tags = models.TextField(default="", db_default="", editable=False)

    objects: ClassVar[CaseBlindUserManager] = CaseBlindUserManager()

    # The fields as they were last read or written.
    _stored: dict[str, object] = {}

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        verbose_name = _("member")
        constraints = [
            models.UniqueConstraint(
                Upper("username"),
                name="username_whatever_its_case",
                violation_error_message=_("That username is taken."),
            ),
            models.CheckConstraint(
                name="username_is_ascii", condition=models.Q(username__regex=r"^[A-Za-z0-9_]+$")
            ),
        ]
        indexes = [
            models.Index(
                name="celebrities",
                fields=["id"],
                include=["newest_tweet_id"],
                condition=models.Q(is_celebrity=True),
            ),
            # For the admin's lists of these few.
            models.Index(name="marked_members", fields=["id"], condition=_MARKED),
            models.Index(name="members_to_recount", fields=["id"], condition=MAY_NEED_RECOUNT),
            models.Index(skeleton_of("username"), name="username_skeleton"),
        ]

    def save(self, **kwargs: Any) -> None:
        # Libraries save whole rows, as allauth does for a new password. That must not put back
        # the name, rights, counts and sanctions that the row had when it was loaded.
        if not self._state.adding and kwargs.get("update_fields") is None:
            kwargs["update_fields"] = [
                name
                for name, value in self._values().items()
                if (name, value) not in self._stored.items()
            ]
        super().save(**kwargs)
        self._stored = self._stored | self._values(kwargs.get("update_fields"))

    def get_absolute_url(self) -> str:
        return url_template("profile") % self.username

    @classmethod
    def from_db(cls, *args: Any, **kwargs: Any) -> Self:
        user = super().from_db(*args, **kwargs)
        user._stored = user._values()
        return user

    def refresh_from_db(
        self, using: Any = None, fields: Any = None, from_queryset: Any = None
    ) -> None:
        super().refresh_from_db(using, fields, from_queryset)
        self._stored = self._stored | self._values(fields)

    def _values(self, names: Iterable[str] | None = None) -> dict[str, object]:
        names = names or [field.attname for field in self._meta.concrete_fields]
        return {name: vars(self)[name] for name in names if name in vars(self)}


class FormerUsername(models.Model):
    """A name that was given up. Links to it lead to its last owner until somebody takes it."""

    name = models.CharField(primary_key=True, max_length=MAX_USERNAME_LENGTH)  # In lower case.
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    given_up_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(skeleton_of("name"), name="former_username_skeleton")]

    def __str__(self) -> str:
        return self.name


class Applicant(models.Model):
    """Somebody who asked to join. Their account is inactive until approval deletes this row."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True)
    reason = models.TextField(_("reason"))
    created_at = models.DateTimeField(db_default=Now())
    refused_at = models.DateTimeField(null=True)
    answer = models.TextField(blank=True, default="")
    # The page that they were on their way to, which the mail about their approval leads to.
    destination = models.TextField(blank=True, default="", db_default="", editable=False)

    class Meta:
        verbose_name = _("sign-up")

    def __str__(self) -> str:
        return f"@{self.user.username}"


class Invitation(models.Model):
    """A link that lets people join."""

    code = models.TextField(unique=True)
    note = models.TextField(_("note"), blank=True)
    # The address that it was mailed to, in lower case. Only that mail ever shows its link.
    email = models.TextField(blank=True, default="", db_default="", db_index=True)
    created_at = models.DateTimeField(db_default=Now())
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)
    uses = models.PositiveIntegerField(default=0)
    max_uses = models.PositiveIntegerField(null=True)

    class Meta:
        verbose_name = _("invitation")
        constraints = [
            models.CheckConstraint(
                name="invitation_not_overused", condition=models.Q(uses__lte=models.F("max_uses"))
            )
        ]

    def __str__(self) -> str:
        return self.email or self.note or f"#{self.id}"

    def get_absolute_url(self) -> str:
        return reverse("invitation", args=[self.code])


class Identity(models.Model):
    """Who a member is at an OpenID provider. Only the issuer and the subject identify them.

    allauth's `SocialAccount` stays empty: it would keep every claim, and none of them indexed.
    """

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    issuer = models.TextField()
    subject = models.TextField()
    # Entra's `oid`, and the provider's name for them in lower case: SCIM knows them by these.
    object_id = models.TextField(blank=True, db_index=True)
    name = models.TextField(blank=True, db_index=True)
    # The address that the provider last gave the member. One that they chose themselves differs.
    email = models.TextField(blank=True)
    created_at = models.DateTimeField(db_default=Now())

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_member_an_identity", fields=["issuer", "subject"]),
            models.UniqueConstraint(name="one_identity_an_issuer", fields=["user", "issuer"]),
        ]

    def __str__(self) -> str:
        return self.name or self.subject


class Session(AbstractBaseSession):
    """A sign-in. Knowing its user lets one statement answer who is asking."""

    user = models.ForeignKey(User, models.CASCADE, null=True)


class Application(AbstractApplication):  # type: ignore[misc]
    """What holds access tokens: an OAuth client, or the name that a member gave their own token."""

    personal = models.BooleanField(default=False)
