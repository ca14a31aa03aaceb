import time
from datetime import timedelta
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from apps.accounts.selectors import member_ids
from apps.accounts.viewers import viewer_for_user
from apps.core.redis import RedisUnavailable
from apps.timelines import store


class Command(BaseCommand):
    help = "Show which Redis nodes hold a member's home timeline, its length and its age."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        reader_id = member_ids([name]).get(name.lower())
        if reader_id is None:
            raise CommandError(f"No account is named {name!r}.")
        try:
            copies = store.copies(viewer_for_user(reader_id))
        except RedisUnavailable as error:
            raise CommandError(error) from error
        self.stdout.write(store.key(reader_id).decode())
        for place, copy in enumerate(copies):
            line = f"{'replica' if place else 'primary'} {copy.node}: {copy.state}"
            if copy.found:
                age = timedelta(seconds=max(0, int(time.time()) - copy.found.built_at))
                line += f", length {len(copy.found.entries)}, age {age}"
            self.stdout.write(line)
