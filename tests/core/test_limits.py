import pytest
from django.conf import settings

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


@pytest.mark.parametrize("redis_is", ["up", "down"])
def test_a_limit_holds_against_a_rush(db, redis_is):
    if redis_is == "down":
        redis.breaker(settings.REDIS_URL).retry_at = float("inf")
    limit = Limit(f"rush-{redis_is}", 5, seconds=A_LONG_TIME)
    assert sum(at_once(*[lambda: passes(limit, "ana")] * 20)) == 5
    assert passes(limit, "ben")


def test_processes_that_take_allowance_in_advance_never_exceed_it(db):
    processes = [Limit("shared", 1005, seconds=A_LONG_TIME) for _ in range(3)]
    assert sum(passes(limit, "ana") for _ in range(500) for limit in processes) == 1005


def test_the_scale_multiplies_a_limit(db, settings):
    settings.ROOST_RATE_LIMIT_SCALE = 2.5
    limit = Limit("scaled", 2, seconds=A_LONG_TIME)
    assert sum(passes(limit, "ana") for _ in range(10)) == 5
