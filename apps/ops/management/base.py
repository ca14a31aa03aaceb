"""What the operator's commands have in common."""

from typing import Any

from django.core.management import BaseCommand, CommandError

from apps.accounts.models import User
from apps.accounts.selectors import member_ids
from apps.accounts.viewers import Viewer, viewer_for_user
from apps.core.errors import DomainError


class OperatorCommand(BaseCommand):
    # Django's system checks would load every view, and say nothing that an operator could mend.
    requires_system_checks = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except DomainError as error:
            raise CommandError(error.message) from error


def member_named(name: str) -> Viewer:
    if (user_id := member_ids([name]).get(name.lower())) is None:
        raise CommandError(f"No account is named {name!r}.")
    return viewer_for_user(user_id)


def user_named(name: str) -> User:
    """Any account, an applicant's too."""
    try:
        return User.objects.get_by_natural_key(name)
    except User.DoesNotExist:
        raise CommandError(f"No account is named {name!r}.") from None
