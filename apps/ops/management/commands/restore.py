from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from apps.ops.backup.restoring import restore


class Command(BaseCommand):
    help = "Restore a backup into a new data folder or an empty database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            count = restore(file)
        except OSError as error:
            raise CommandError(f"The restore stopped, and can be run again: {error}") from error
        self.stdout.write(f"Restored the database, the key and {count} stored files.")
