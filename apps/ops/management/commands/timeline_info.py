import time
from datetime import timedelta
from typing import Any

from django.core.management import CommandError, CommandParser

from apps.core.redis import RedisUnavailable
from apps.ops.management.base import OperatorCommand, member_named
from apps.timelines import store


class Command(OperatorCommand):
    help = "Show which Redis nodes hold a member's home timeline, its length and its age."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="a username")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        reader = member_named(name)
        try:
            copies = store.copies(reader)
        except RedisUnavailable as error:
            raise CommandError(error) from error
        self.stdout.write(store.key(reader.id).decode())
        for place, copy in enumerate(copies):
            line = f"{'replica' if place else 'primary'} {copy.node}: {copy.state}"
            if copy.found:
                age = timedelta(seconds=max(0, int(time.time()) - copy.found.built_at))
                line += f", length {len(copy.found.entries)}, age {age}"
            self.stdout.write(line)
