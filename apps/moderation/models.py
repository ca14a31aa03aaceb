from datetime import timedelta
from typing import Final

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.models import User
from apps.core.text.direction import isolated

MAX_REASON_LENGTH: Final = 1000
MAX_NOTE_LENGTH: Final = 2000
SNAPSHOT_LIFETIME: Final = timedelta(days=90)

IN_FORCE: Final = Q(lifted_at=None) & (Q(until=None) | Q(until__gt=Now()))


class Kind(models.TextChoices):
    TWEET = "tweet", _("Tweet")
    COMMENT = "comment", _("Comment")
    ACCOUNT = "account", _("Account")
    MESSAGE = "message", _("Message")


class Category(models.TextChoices):
    SPAM = "spam", _("Spam or a scam")
    ABUSE = "abuse", _("Abuse or harassment")
    HATE = "hate", _("Hateful content")
    VIOLENCE = "violence", _("Threats or violence")
    PRIVACY = "privacy", _("Private information")
    IMPERSONATION = "impersonation", _("Impersonation")
    ILLEGAL = "illegal", _("Illegal content")
    OTHER = "other", _("Something else")


class Outcome(models.TextChoices):
    OPEN = "open", _("Waiting for a moderator")
    ACTIONED = "actioned", _("Action was taken")
    DISMISSED = "dismissed", _("No rule was broken")


class Measure(models.TextChoices):
    REMOVAL = "removal", _("Removal")
    LOCK = "lock", _("Thread lock")
    WARNING = "warning", _("Warning")
    READ_ONLY = "read_only", _("Read-only")
    SUSPENSION = "suspension", _("Suspension")


GRAVEST_FIRST: Final[list[str]] = [
    Measure.SUSPENSION,
    Measure.READ_ONLY,
    Measure.REMOVAL,
    Measure.WARNING,
    Measure.LOCK,
]


class Verdict(models.TextChoices):
    OPEN = "open", _("Waiting for a moderator")
    GRANTED = "granted", _("Granted")
    REFUSED = "refused", pgettext_lazy("appeal", "Refused")


class Targeted(models.Model):
    """About a member's account, or about one of their posts or direct messages."""

    kind = models.TextField(_("about"), choices=Kind)
    member = models.ForeignKey(User, models.CASCADE, related_name="+")
    # Tweets, comments and messages share one id space.
    post_id = models.BigIntegerField(null=True)

    class Meta:
        abstract = True


class Case(Targeted):
    """All the reports on one target, which one decision answers."""

    opened_at = models.DateTimeField(db_default=Now())
    outcome = models.TextField(choices=Outcome, default=Outcome.OPEN)
    decided_at = models.DateTimeField(null=True)
    moderator = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Until then, new reports join this case although it is closed, and open no other.
    quiet_until = models.DateTimeField(null=True)
    # The clean-up that closed this case. Lifting the member's suspension opens the case again.
    wave = models.ForeignKey("Wave", models.PROTECT, null=True, related_name="cases")

    class Meta:
        verbose_name = _("report")
        verbose_name_plural = _("reports")
        permissions = [("moderate", "Can work at the moderation desk")]
        constraints = [
            models.UniqueConstraint(
                name="one_open_case",
                fields=["member", "post_id"],
                condition=Q(outcome="open"),
                nulls_distinct=False,
            )
        ]
        indexes = [models.Index(name="cases_by_outcome", fields=["outcome", "id"])]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} · {isolated('@' + self.member.username)}"


class Report(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="reports", db_index=False)
    # Null when the filter flagged the post.
    reporter = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    category = models.TextField(choices=Category)
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(db_default=Now())

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="report_once", fields=["case", "reporter"], nulls_distinct=False
            )
        ]

    def __str__(self) -> str:
        return self.get_category_display()

    @property
    def after_decision(self) -> bool:
        """Whether it joined a case that was closed to repeats, so that nobody decided on it."""
        return self.case.decided_at is not None and self.created_at > self.case.decided_at


class Snapshot(models.Model):
    """What the target looked like when it was reported."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="snapshots")
    text = models.TextField()
    # Names in the image storage: of the originals, and of the copies that outlive them.
    originals = ArrayField(models.TextField(), default=list)
    files = ArrayField(models.TextField(), default=list)
    # For a message: the earlier ones that its reporter sent along, each a `username` and a `text`.
    context = models.JSONField(default=list, db_default=[])
    taken_at = models.DateTimeField(db_default=Now(), db_index=True)

    def __str__(self) -> str:
        return self.text


class Wave(models.Model):
    """Spam accounts that were cleaned up together."""

    member_ids = ArrayField(models.IntegerField())
    reason = models.TextField()
    moderator = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(db_default=Now())
    undone_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("spam clean-up")

    def __str__(self) -> str:
        return _("Spam clean-up %(id)s") % {"id": self.id}


class Sanction(Targeted):
    """Anything done against a member.

    One decision may impose several. The gravest is the main one: it stands for the decision, of
    which the member is told once, and holds its one appeal.
    """

    measure = models.TextField(choices=Measure)
    reason = models.TextField()
    until = models.DateTimeField(null=True)
    moderator = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    case = models.ForeignKey(Case, models.SET_NULL, null=True, related_name="sanctions")
    # A wave's suspension also keeps all the member's posts removed.
    wave = models.ForeignKey(Wave, models.PROTECT, null=True, related_name="sanctions")
    # Null on the main sanction itself.
    main = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    # A lock that answers somebody else's comment. It is not on the member's record.
    blameless = models.BooleanField(default=False, db_default=False)
    # On a blameless lock, the main sanction of that comment's author. Reversing it lifts the lock.
    cause = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(db_default=Now())
    lifted_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("sanction")
        constraints = [
            models.UniqueConstraint(
                name="sanction_post_once",
                fields=["post_id", "measure"],
                condition=Q(lifted_at=None, measure__in=["removal", "lock"]),
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_measure_display()} · {isolated('@' + self.member.username)}"

    @property
    def in_force(self) -> bool:
        return self.lifted_at is None and (self.until is None or self.until > timezone.now())

    @property
    def decision_id(self) -> int:
        return self.main_id or self.id

    def whole_decision(self) -> models.QuerySet["Sanction"]:
        """This and the sanctions that were imposed with it, in the order of imposing."""
        parts = Q(id=self.decision_id) | Q(main=self.decision_id)
        return Sanction.objects.filter(parts).order_by("id")

    def blameless_locks(self) -> models.QuerySet["Sanction"]:
        """The lock on another member's thread that came with this decision, if there is one."""
        return Sanction.objects.filter(cause=self.decision_id).select_related("member")


class SweptPost(models.Model):
    """A post that only a clean-up removed, and that undoing the clean-up therefore restores."""

    post_id = models.BigIntegerField(primary_key=True)
    kind = models.TextField(choices=Kind)
    member = models.ForeignKey(User, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.kind} {self.post_id}"


class Appeal(models.Model):
    sanction = models.OneToOneField(Sanction, models.CASCADE, related_name="appeal")
    text = models.TextField()
    created_at = models.DateTimeField(db_default=Now())
    verdict = models.TextField(choices=Verdict, default=Verdict.OPEN)
    answer = models.TextField(blank=True)
    moderator = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("appeal")
        indexes = [models.Index(name="appeals_by_verdict", fields=["verdict", "id"])]

    def __str__(self) -> str:
        return str(self.sanction)


class Note(models.Model):
    """What moderators tell each other about an account."""

    member = models.ForeignKey(User, models.CASCADE, related_name="+")
    moderator = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(db_default=Now())

    def __str__(self) -> str:
        return self.text


class FilterRule(models.Model):
    class Scope(models.TextChoices):
        WORD = "word", _("Word or phrase")
        DOMAIN = "domain", _("Whole domain")
        LINK = "link", _("One link")

    class Effect(models.TextChoices):
        FLAG = "flag", _("Flag for review")
        REFUSE = "refuse", _("Refuse")

    scope = models.TextField(_("matches"), choices=Scope)
    pattern = models.TextField(_("pattern"))
    effect = models.TextField(_("effect"), choices=Effect)

    class Meta:
        verbose_name = _("filter rule")
        constraints = [models.UniqueConstraint(name="rule_once", fields=["scope", "pattern"])]

    def __str__(self) -> str:
        return self.pattern


class FilterVersion(models.Model):
    """One row, changed with every rule, that tells each process to compile the filter anew."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    version = models.UUIDField()

    def __str__(self) -> str:
        return str(self.version)


class LogAction(models.TextChoices):
    REMOVAL = "removal", pgettext_lazy("what a moderator did", "Removed")
    LOCK = "lock", _("Locked a thread")
    WARNING = "warning", _("Warned")
    READ_ONLY = "read_only", _("Made read-only")
    SUSPENSION = "suspension", pgettext_lazy("what a moderator did", "Suspended")
    LIFT = "lift", _("Lifted a sanction")
    RESTORE = "restore", _("Restored")
    UNLOCK = "unlock", _("Unlocked a thread")
    UPHOLD = "uphold", _("Upheld a report")
    DISMISS = "dismiss", _("Dismissed a report")
    REOPEN = "reopen", _("Reopened a report")
    GRANT = "grant", _("Granted an appeal")
    REFUSE = "refuse", _("Refused an appeal")
    WAVE = "wave", _("Cleaned up spam")
    UNDO_WAVE = "undo_wave", _("Undid a clean-up")
    NOTE = "note", _("Added a note")
    EDIT_PROFILE = "edit_profile", _("Edited a profile")
    RENAME_LIST = "rename_list", _("Renamed a list")
    REMOVE_LIST = "remove_list", _("Took down a list")
    DEACTIVATE = "deactivate", pgettext_lazy("what a moderator did", "Deactivated")
    REACTIVATE = "reactivate", _("Reactivated")
    APPOINT = "appoint", _("Appointed a moderator")
    DISMISS_MODERATOR = "dismiss_moderator", _("Dismissed a moderator")
    ADD_RULE = "add_rule", _("Added to the filter")
    CHANGE_RULE = "change_rule", _("Changed a filter rule")
    DROP_RULE = "drop_rule", _("Dropped from the filter")
    CHANGE_SITE = "change_site", _("Changed the site’s settings")
    APPROVE_APPLICANT = "approve_applicant", _("Approved a sign-up")
    REFUSE_APPLICANT = "refuse_applicant", _("Refused a sign-up")
    INVITE = "invite", _("Made an invitation")
    REVOKE_INVITATION = "revoke_invitation", _("Revoked an invitation")
    RETRY_JOB = "retry_job", _("Retried a job")


class LogEntry(models.Model):
    """Who did what, and why. A trigger refuses every change to a row, and every deletion.

    Its keys have no constraints, so that it never stands in the way of erasing an account.
    """

    created_at = models.DateTimeField(db_default=Now())
    moderator = models.ForeignKey(
        User, models.DO_NOTHING, null=True, related_name="+", db_constraint=False
    )
    deed = models.TextField(_("action"), choices=LogAction)
    kind = models.TextField(choices=Kind, blank=True)
    member = models.ForeignKey(
        User, models.DO_NOTHING, null=True, related_name="+", db_constraint=False
    )
    post_id = models.BigIntegerField(null=True)
    reason = models.TextField(_("reason"), blank=True)
    detail = models.TextField(blank=True)  # In English.
    coded_detail = models.JSONField(null=True, editable=False)  # See `log_details`.

    class Meta:
        verbose_name = _("log entry")
        verbose_name_plural = _("log")

    def __str__(self) -> str:
        return self.get_deed_display()
