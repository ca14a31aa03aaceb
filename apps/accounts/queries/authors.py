"""The columns from which every loader builds an `Author`."""

from typing import Final

from apps.core.db.sql import Record


class AuthorRecord(Record):
    author_id: int
    author_username: str
    author_display_name: str
    author_avatar: str
    author_protected: bool
    author_bot: bool
    author_former: bool


def author_columns(avatar: str = "author.avatar") -> str:
    """For a row of `accounts_user` named `author`."""
    return f"""
        author.id AS author_id, author.username AS author_username,
        author.display_name AS author_display_name, {avatar} AS author_avatar,
        author.protected AS author_protected, author.is_bot AS author_bot,
        author.left_at IS NOT NULL AS author_former
    """


AUTHOR_COLUMNS: Final = author_columns()
