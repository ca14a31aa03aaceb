from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from apps.accounts.links import password_reset_path
from apps.accounts.models import User
from apps.accounts.selectors import member_id
from apps.core.errors import NotFound


class Command(BaseCommand):
    help = "Print a one-time link with which a member chooses a new password."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        try:
            user = User.objects.get(id=member_id(name))
        except NotFound:
            raise CommandError(f"No account is named {name!r}.") from None
        self.stdout.write(f"{settings.ROOST_LINK_URL}{password_reset_path(user)}")
