import pytest
from django.conf import settings
from django.core.cache import cache

from apps.core import cache as cache_backend
from apps.core import redis
from apps.core.errors import RateLimited
from apps.core.limits import Limit
from tests.helpers import at_once

A_LONG_TIME = 10**9


def passes(limit, who):
    try:
        limit.spend(who)
    except RateLimited as refusal:
        assert 0 < refusal.retry_after <= A_LONG_TIME  # noqa: PT017
        return False
    return True


@pytest.fixture(params=["up", "down", "full"])
def any_redis(request, db):
    client = redis.client(settings.REDIS_URL)
    memory = client.config_get("maxmemory")["maxmemory"]
    if request.param == "down":
        redis.breaker(settings.REDIS_URL).retry_at = float("inf")
    elif request.param == "full":
        client.config_set("maxmemory", 1)
    yield
    client.config_set("maxmemory", memory)


def test_a_limit_holds_against_a_rush(any_redis):
    limit = Limit("rush", 5, seconds=A_LONG_TIME)
    assert sum(at_once(*[lambda: passes(limit, "ana")] * 20)) == 5
    assert passes(limit, "ben")


def test_the_cache_remembers_across_its_attempts_to_return_to_redis(any_redis):
    for expected in range(3):
        cache_backend._memory.used_until = 0
        assert cache.get("attempts", 0) == expected
        cache.set("attempts", expected + 1)


def test_processes_that_take_allowance_in_advance_never_exceed_it(db):
    processes = [Limit("shared", 1005, seconds=A_LONG_TIME) for _ in range(3)]
    assert sum(passes(limit, "ana") for _ in range(500) for limit in processes) == 1005


def test_the_scale_multiplies_a_limit(db, settings):
    settings.ROOST_RATE_LIMIT_SCALE = 2.5
    limit = Limit("scaled", 2, seconds=A_LONG_TIME)
    assert sum(passes(limit, "ana") for _ in range(10)) == 5
