"""The shape of `community.toml`."""

from pathlib import Path

import msgspec
from msgspec import Struct


class Member(Struct, forbid_unknown_fields=True):
    username: str
    name: str
    bio: str
    colour: str
    link: str = ""
    fields: dict[str, str] = {}
    banner: str = ""  # A key of `pictures.SCENES`.
    language: str = ""
    posts_in: str = "en"
    protected: bool = False
    former: bool = False


class Picture(Struct, forbid_unknown_fields=True):
    scene: str
    alt: str
    panorama: bool = False


class Card(Struct, forbid_unknown_fields=True):
    """What a link shows. The demo fetches nothing."""

    url: str
    title: str
    description: str
    scene: str


class Poll(Struct, forbid_unknown_fields=True):
    """It is still open, and the guest has yet to vote."""

    votes: dict[str, int]  # By option.


class Comment(Struct, forbid_unknown_fields=True):
    """A comment or a reply."""

    by: str
    after: int
    text: str
    likes: int = 0
    deleted: bool = False
    is_answer: bool = False  # The tweet's author pins it.
    key: str = ""  # What a case's `post` calls this one.
    answers: bool = False  # It answers the reply above it, not the top-level comment.
    replies: list["Comment"] = []


class Tweet(Struct, forbid_unknown_fields=True):
    by: str
    hours: float
    text: str
    likes: int = 0
    retweets: int = 0
    pinned: bool = False
    key: str = ""  # What a later tweet's `quote`, or a case's `post`, calls this one.
    quote: str = ""
    warning: str = ""
    sensitive: bool = False
    first_text: str = ""  # What it said until it was edited.
    pictures: list[Picture] = []
    card: Card | None = None
    poll: Poll | None = None
    video: Picture | None = None  # A pan across that scene.
    comments: list[Comment] = []
    continuations: list[str] = []


class Report(Struct, forbid_unknown_fields=True):
    by: str
    category: str
    note: str = ""


class Case(Struct, forbid_unknown_fields=True):
    """A reported post. Without `measures` it waits for a moderator."""

    post: str  # The `key` of a tweet or a comment.
    reports: list[Report]
    measures: list[str] = []
    reason: str = ""
    appeal: str = ""


class Rule(Struct, forbid_unknown_fields=True):
    scope: str
    patterns: list[str]
    effect: str


class Moderation(Struct, forbid_unknown_fields=True):
    moderator: str
    rules: list[Rule]
    cases: list[Case]


class Message(Struct, forbid_unknown_fields=True):
    by: str
    minutes: float  # How long ago it was sent.
    text: str = ""
    pictures: list[Picture] = []
    shares: str = ""  # The `key` of a tweet.


class Conversation(Struct, forbid_unknown_fields=True):
    members: list[str]
    messages: list[Message]
    name: str = ""


class Script(Struct, forbid_unknown_fields=True):
    members: list[Member]
    tweets: list[Tweet]
    conversations: list[Conversation]
    moderation: Moderation


def read_script() -> Script:
    return msgspec.toml.decode(Path(__file__).with_name("community.toml").read_bytes(), type=Script)
