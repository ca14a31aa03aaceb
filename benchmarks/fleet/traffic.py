"""The fleet's members, and what they can tell of it."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Final

import requests

from tests.cluster.nodes import Cluster, wait_for
from tests.faults.traffic import Community

# Enough that every shard has some of their lists.
NAMES: Final = [f"bird{number}" for number in range(12)]
# A list holds more, but how many more varies.
NEWEST_COMPARED: Final = 500


class _App(threading.local):
    def __init__(self) -> None:
        self.session = requests.Session()


class Crowd(Community):
    _app = _App()

    def app(self) -> requests.Session:
        """A TLS handshake for every call would cost more than the call."""
        return self._app.session

    def mix(self) -> list[tuple[Callable[[], object], float]]:
        """About 50 requests a second, 30 of them home reads."""
        others = [(self.post, 0.2), (self.discuss, 0.25), (self.browse, 0.2), (self.sign_in, 1)]
        return [(self.read, 0.2)] * 6 + others

    def see_everything_work(self, times: int = 1) -> None:
        """Once is enough by default, since the drill has many faults to get through."""
        super().see_everything_work(times)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {name: self.call(name, "GET", "/api/me/")["id"] for name in self.names}

    def lists(self, cluster: Cluster) -> dict[str, tuple[bytes, list[int]]]:
        """By reader, the key and the tweet ids of each list that a living primary holds."""
        names = {id_: name for name, id_ in self.ids.items()}
        found = {}
        for primary in cluster.primaries():
            for key in primary.redis.keys("*:home:*"):
                entries = primary.redis.lrange(key, 0, -2)
                if name := names.get(int(key.rpartition(b"}")[2])):
                    found[name] = key, [int.from_bytes(entry[:8]) for entry in entries]
        return found

    def assert_lists_are_whole(self, cluster: Cluster, *, but: Sequence[str]) -> None:
        """Exact pages alone would not show that the cluster is in use."""
        lists = self.lists(cluster)
        assert lists.keys() == {*self.names} - {*but}, f"Only {[*lists]} have lists"
        with self.database() as database:
            for name, (_, ids) in lists.items():
                rows = database.execute(
                    "SELECT id FROM tweets_tweet WHERE author_id <> %s ORDER BY id DESC LIMIT %s",
                    [self.ids[name], NEWEST_COMPARED],
                )
                assert ids[:NEWEST_COMPARED] == [id_ for (id_,) in rows], f"{name}'s list is wrong"

    def deliver_to(self, reader: str) -> int:
        """Have somebody else post, and wait until only the lists can tell `reader` of it."""
        tweet_id: int = self.post(next(name for name in self.names if name != reader))
        with self.database() as database:
            owed = "SELECT 1 FROM core_job WHERE delivers = %s"
            wait_for("a delivery", lambda: not database.execute(owed, [tweet_id]).fetchall())
        return tweet_id

    def wrong_writes(self) -> int:
        """Tweets and comments that were acknowledged and are not stored, or the other way round."""
        with self.database() as database:
            tweets = set(database.execute("SELECT id, text FROM tweets_tweet"))
            comments = {id_ for (id_,) in database.execute("SELECT id FROM comments_comment")}
        return len(tweets ^ self.posted.items()) + len(comments ^ {*self.comments})
