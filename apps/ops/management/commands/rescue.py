from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from apps.ops.management.base import OperatorCommand, user_named
from apps.sign_on.rescue import rescuable, rescue_path


class Command(OperatorCommand):
    help = "Print a one-time link that signs a member in, without a password or single sign-on."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="a username")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        user = user_named(name)
        if not rescuable().contains(user):
            raise CommandError(f"@{user.username} is inactive, a former member or a bot.")
        self.stdout.write(f"{settings.ROOST_LINK_URL}{rescue_path(user)}")
