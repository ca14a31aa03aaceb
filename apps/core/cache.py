"""The cache, which backs the rate limits."""

from collections.abc import Callable
from typing import Any, Final

from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.locmem import LocMemCache
from django_redis.cache import RedisCache

from apps.core.redis import RedisUnavailable, breaker

# allauth holds a lock for a millisecond, waits a second for one, and asks that it last ten. One
# that Redis took just as it froze is never released, and would refuse sign-ins for all that time.
LOCK_SECONDS: Final = 0.3

_local = LocMemCache("while-redis-is-down", {"OPTIONS": {"MAX_ENTRIES": 50_000}})


def _resilient(method: str) -> Callable[..., Any]:
    def call(self: RedisCache, *args: Any, **kwargs: Any) -> Any:
        try:
            return breaker(self._server).call(getattr(RedisCache, method), self, *args, **kwargs)
        except RedisUnavailable:
            return getattr(_local, method)(*args, **kwargs)

    return call


class ResilientCache(RedisCache):  # type: ignore[misc]
    """django-redis, and this process's memory while Redis is down.

    Ignoring errors would either lift every limit or, as allauth takes a cache lock to count,
    refuse every sign-in. This way the limits hold, though for each process on its own.
    """

    _add = _resilient("add")
    delete = _resilient("delete")
    get = _resilient("get")
    incr = _resilient("incr")
    set = _resilient("set")

    def add(self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, **options: Any) -> Any:
        if key.endswith(":lock"):
            timeout = LOCK_SECONDS
        return self._add(key, value, timeout, **options)
