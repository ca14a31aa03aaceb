"""One Redis server."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from django.conf import settings
from hiredis import pack_command
from redis import Redis
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError as RedisConnectionError
from redis.exceptions import NoScriptError, ResponseError
from redis.retry import Retry

from apps.core.redis.circuit_breaker import ConnectionGuard
from apps.core.redis.errors import RedisUnavailable
from apps.core.redis.eviction import Evictor
from apps.core.redis.scripts import Script


@cache
def client(url: str) -> Redis:
    return Redis.from_url(
        url,
        socket_timeout=settings.REDIS_TIMEOUT,
        socket_connect_timeout=settings.REDIS_TIMEOUT,
        retry=Retry(NoBackoff(), 0),
        protocol=2,
    )


class SingleServer:
    """Has the same methods as `Cluster`. With one copy of each key, every reply is final."""

    def __init__(self, url: str) -> None:
        self._client: Any = client(url)
        pool = self._client.connection_pool
        where = pool.connection_kwargs
        self.address: str = where.get("path") or f"{where['host']}:{where.get('port', 6379)}"
        # Borrowing a connection from the pool takes longer than a script runs, so one is kept.
        self._connection = pool.connection_class(**pool.connection_kwargs)
        self._guarded = partial(ConnectionGuard().call, url)
        self._evictor = Evictor(
            partial(self._guarded, self._send_for_evictor), delete=partial(self.command, "DEL")
        )

    def command(self, *args: Any) -> Any:
        """Run a command that is safe to repeat."""
        return self._guarded(self._send, *args)

    def read(
        self, script: Script, key: bytes, *args: object, is_good: Callable[[Any], bool]
    ) -> Any:
        return self._guarded(self._evaluate, script, 1, key, *args)

    def write(self, script: Script, key: bytes, *args: object) -> Any:
        self._evictor.require_room()
        return self._guarded(self._evaluate, script, 1, key, *args)

    def write_each(self, script: Script, keys: Sequence[bytes], *args: object, most: int) -> None:
        self._evictor.evict_if_due()
        for first in range(0, len(keys), most):
            batch = keys[first : first + most]
            self._guarded(self._evaluate, script, len(batch), *batch, *args)

    def delete_matching(self, pattern: str) -> None:
        cursor = None
        while cursor != 0:
            cursor, keys = self.command("SCAN", cursor or 0, "MATCH", pattern, "COUNT", 1000)
            if keys:
                self.command("UNLINK", *keys)

    def evictors(self) -> dict[str, Evictor]:
        return {self.address: self._evictor}

    def replication_id(self) -> str:
        return str(self.command("INFO", "replication")["master_replid"])

    def ask_copies(self, script: Script, key: bytes, *args: object) -> list[tuple[str, Any]]:
        try:
            return [(self.address, self.read(script, key, *args, is_good=bool))]
        except RedisUnavailable as error:
            return [(self.address, error)]

    def _evaluate(self, script: Script, *args: object) -> Any:
        try:
            return self._send("EVALSHA", script.sha, *args)
        except NoScriptError:
            return self._send("EVAL", script.source, *args)

    def _send_for_evictor(self, name: str, *args: object) -> Any:
        try:
            return self._send(name, *args)
        except ResponseError:
            if name == "INFO":
                return {}  # A host may forbid INFO, which is no reason to stop using the server.
            raise

    def _send(self, name: str, *args: object) -> Any:
        try:
            return self._send_once(name, args)
        except RedisConnectionError:
            # Redis may have restarted while this process was idle.
            return self._send_once(name, args)

    def _send_once(self, name: str, args: Sequence[object]) -> Any:
        # `send_command` would first check each argument in Python, and a delivery has hundreds.
        command: Any = (name, *args)
        self._connection.send_packed_command([pack_command(command)])
        return self._client.parse_response(self._connection, name)
