from django.db import models

from apps.accounts.models import Application, User


class Registration(models.Model):
    """What an app said of itself. An application without one takes part in no OAuth flow."""

    application = models.OneToOneField(Application, models.CASCADE, primary_key=True)
    scopes = models.TextField()  # The most that it may ask for.
    website = models.TextField(blank=True)
    # Apps keep their registration for good, so one that a member ever approved is never removed.
    approved = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.application)


class Marker(models.Model):
    """How far a member has read in a list, so that each of their apps can resume there."""

    pk = models.CompositePrimaryKey("user_id", "timeline")
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    timeline = models.TextField()
    last_read_id = models.BigIntegerField()
    version = models.BigIntegerField(default=0)  # How often it has moved.
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"{self.user_id} → {self.last_read_id} in {self.timeline}"
