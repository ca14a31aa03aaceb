"""A thread as a scheduled post stores it: what the request gave, for whichever parts there are."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from apps.comments.continuing import NewThread, Piece
from apps.tweets.parts import PARTS
from apps.tweets.parts.base import Part


def as_plain(thread: NewThread) -> dict[str, Any]:
    """In JSON's types, and without what is no part's input."""

    def trimmed(piece: Piece) -> Piece:
        return Piece(piece.text, {part.input_name: given for part, given in _inputs(piece)})

    continuations = [trimmed(piece) for piece in thread.continuations]
    plain = replace(thread, tweet=trimmed(thread.tweet), continuations=continuations)
    fields = dict(msgspec.to_builtins(plain))
    if thread.language is None:
        del fields["language"]  # So that a request of an older Roost still counts as a repeat.
    return fields


def encode(thread: NewThread) -> str:
    return msgspec.json.encode(as_plain(thread)).decode()


def decode(content: str) -> NewThread:
    def typed(piece: Piece) -> Piece:
        inputs = {
            part.input_name: msgspec.convert(given, part.input_type)
            for part, given in _inputs(piece)
        }
        return Piece(piece.text, inputs)

    thread = msgspec.json.decode(content, type=NewThread)
    continuations = [typed(piece) for piece in thread.continuations]
    return replace(thread, tweet=typed(thread.tweet), continuations=continuations)


def all_inputs(thread: NewThread) -> Iterator[tuple[Part[Any, Any], Any]]:
    for piece in (thread.tweet, *thread.continuations):
        yield from _inputs(piece)


def _inputs(piece: Piece) -> list[tuple[Part[Any, Any], Any]]:
    return [(part, given) for part in PARTS if (given := piece.parts.get(part.input_name))]
