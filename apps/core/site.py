"""What the operator says about the site. Nothing is cached, so a change holds at once."""

from typing import Literal

from msgspec import Struct

from apps.core.sql import Statement


class SiteCard(Struct):
    name: str
    description: str
    rules: list[str]
    sign_ups: Literal["open", "approval", "invitation", "closed"]
    members_only: bool


_SITE = Statement("""
    SELECT name, description, rules, sign_ups, members_only FROM core_site WHERE id = 1
""")


def get_site() -> SiteCard:
    """One statement. A viewer already carries `site_name` and `members_only`."""
    [(name, description, rules, sign_ups, members_only)] = _SITE.rows()
    return SiteCard(name, description, rules.splitlines(), sign_ups, members_only)
