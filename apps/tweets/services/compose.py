"""The steps that writing a tweet and writing a comment share."""

from typing import Any, Literal

from django.utils.translation import gettext as _
from msgspec import Struct

from apps.accounts.selectors import member_ids
from apps.accounts.viewers import Viewer, allow_write
from apps.core.errors import Invalid
from apps.core.idempotency import claim_id
from apps.core.inputs import one_of
from apps.core.post_languages import clean_language
from apps.core.text import ParsedText, parse
from apps.core.validation import Content, validate_content
from apps.tweets.limits import POSTS
from apps.tweets.models import CommentPolicy
from apps.tweets.parts import PARTS, Inputs, Values


class Repeat(Struct):
    """The request's idempotency key has made this post already."""

    id: int


class NewPost(Struct, kw_only=True):
    """A post that has passed every check that tweets and comments share."""

    id: int
    parsed: ParsedText
    fields: dict[str, Any]  # Those of `Post`, for the insert.
    parts: Values

    def store_parts(self) -> None:
        for part, value in self.parts.items():
            part.store(self.id, value)


def compose(
    *,
    actor: Viewer,
    kind: Literal["tweet", "comment"],
    text: str,
    parts: Inputs,
    language: str | None,
    options: tuple[object, ...],
    idempotency_key: str | None,
) -> NewPost | Repeat:
    """Check what a member wrote. Call it in the transaction that inserts the post.

    `options` are the request's other arguments, which a repeat must give again.
    """
    allow_write(actor, POSTS)
    given = {part: parts[part.input_name] for part in PARTS if parts.get(part.input_name)}
    for part in given:
        if kind == "comment" and not part.in_comments:
            message = _("A comment cannot have the field “%(field)s”. Only a tweet can.")
            raise Invalid(part.input_name, message % {"field": part.input_name})
    allow_empty = any(part.replaces_text for part in given)
    parsed = parse(text, limit=actor.site.tweet_length, allow_empty=allow_empty)

    fingerprints = [item for part, input_ in given.items() for item in part.fingerprint(input_)]
    request = (kind, parsed.text, *options, *fingerprints, *([language] if language else ()))
    post_id, is_new = claim_id(user_id=actor.id, key=idempotency_key, request=request)
    if not is_new:
        return Repeat(post_id)

    values = {part: value for part in given if (value := part.validate(actor, given[part]))}
    texts = [(part.input_name, each) for part in values for each in part.texts(values[part])]
    validate_content(
        Content(
            kind=kind, member_id=actor.id, post_id=post_id, texts=[("text", parsed.text), *texts]
        )
    )
    fields = text_fields(parsed, member_ids(parsed.mentions)) | {
        "id": post_id,
        "author_id": actor.id,
        "language": clean_language(language or default_language(actor)),
        "parts": [part.name for part in values] or None,
    }
    return NewPost(id=post_id, parsed=parsed, fields=fields, parts=values)


def default_language(author: Viewer) -> str:
    """That of a post whose request names none."""
    return author.posting_language or author.language


def text_fields(parsed: ParsedText, members: dict[str, int]) -> dict[str, Any]:
    """How a text is stored. `members` says whom its @names mean."""
    mention_ids = list(members.values()) or None
    return {"text": parsed.text, "html": parsed.html(members), "mention_ids": mention_ids}


def valid_policy(policy: str) -> str:
    return one_of("comment_policy", policy, CommentPolicy.values)
