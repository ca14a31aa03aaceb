"""Real servers for tests: PostgreSQL and Redis for every run, and whole sites on demand."""

from tests.servers.programs import require
from tests.servers.site import Site

__all__ = ["Site", "require"]
