from msgspec import Struct


class Trend(Struct, gc=False):
    tag: str  # Folded, as in its address.
    name: str  # As somebody typed it, without the #.
    url: str
    author_count: int
