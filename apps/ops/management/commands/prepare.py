from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, call_command

from apps.accounts.links import setup_path
from apps.ops.schema import migrate


class Command(BaseCommand):
    help = "Migrate the database and collect static files, as `roost up` does before it serves."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        migrate()
        if not settings.DEBUG:
            call_command("collectstatic", interactive=False, verbosity=0)
        if path := setup_path():
            self.stdout.write(f"Create the first administrator at {settings.ROOST_LINK_URL}{path}")
