from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from apps.accounts.links import password_reset_path
from apps.accounts.services import clear_two_factor
from apps.ops.management.base import OperatorCommand, user_named


class Command(OperatorCommand):
    help = "Print a one-time link with which a member chooses a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="a username")
        parser.add_argument(
            "--clear-2fa", action="store_true", help="also turn off two-factor sign-in, at once"
        )

    def handle(self, *args: Any, name: str, clear_2fa: bool, **options: Any) -> None:
        if settings.ROOST_OIDC_ONLY:
            raise CommandError("This site takes no passwords. Use `roost rescue NAME`.")
        user = user_named(name)
        if user.is_bot:
            raise CommandError(f"@{user.username} is a bot, and nobody signs in to one.")
        if clear_2fa and clear_two_factor(user_id=user.id):
            self.stderr.write(f"Two-factor sign-in is now off for @{user.username}.")
        self.stdout.write(f"{settings.ROOST_LINK_URL}{password_reset_path(user)}")
