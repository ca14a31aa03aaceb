from typing import Any

from django.core.management import BaseCommand, CommandError

from apps.core.errors import DomainError
from apps.ops.demo.community import open_demo


class Command(BaseCommand):
    help = "Fill an empty site with a fictional community, and print a sign-in with a new password."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            username, password = open_demo()
        except DomainError as error:
            raise CommandError(error.message) from error
        self.stdout.write(f"Sign in to the demo as {username} with the password {password}")
