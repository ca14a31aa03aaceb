from typing import Any

from apps.ops.demo.community import open_demo
from apps.ops.management.base import OperatorCommand


class Command(OperatorCommand):
    help = "Fill an empty site with a fictional community, and print a sign-in with a new password."

    def handle(self, *args: Any, **options: Any) -> None:
        username, password = open_demo()
        self.stdout.write(f"Sign in to the demo as {username} with the password {password}")
