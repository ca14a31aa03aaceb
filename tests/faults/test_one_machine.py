"""Real processes fail under a running mix of reads and writes, and no promise is broken."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from redis import Redis, RedisError

from apps.timelines import services, store
from tests.cluster.nodes import wait_for
from tests.faults.traffic import NAMES, Community, eventually, held_at
from tests.plugins.logged_errors import LOST_A_SERVER
from tests.servers.site import CHEAP_PASSWORDS
from tests.streams.clients import EventSource, bearer

pytestmark = pytest.mark.may_log(*LOST_A_SERVER)


@pytest.fixture(scope="module")
def site(make_module_site):
    return make_module_site(env={"ROOST_RATE_LIMIT_SCALE": "1000", **CHEAP_PASSWORDS})


@pytest.fixture(scope="module")
def community(site):
    lines = site.run("issue_token", "--create", *NAMES).stdout.splitlines()
    return Community(site.url, site.database_url, dict(map(str.split, lines)))


@pytest.fixture
def redis(site):
    with Redis.from_url(site.redis_url) as client:
        yield client


def kill(site, name, number=signal.SIGKILL):
    """End one of the site's processes, and wait until the supervisor has replaced it."""
    old = site.pids[name]
    os.kill(old, number)

    def replaced():
        assert site.pids.get(name, old) != old

    eventually(replaced, every=0.1)


def times_in_list(community, redis, name, tweet_id):
    reader_id = community.call(name, "GET", "/api/me/")["id"]
    entries = redis.lrange(store.key(reader_id), 0, -1)
    return sum(int.from_bytes(entry[:8]) == tweet_id for entry in entries)


def test_a_worker_is_killed_in_mid_fan_out(site, community, redis):
    author, early, late = NAMES[:3]
    author_id = community.call(author, "GET", "/api/me/")["id"]
    community.call(late, "DELETE", f"/api/users/{author}/follow/")
    with community.database() as database:
        database.execute(f"""
            WITH crowd AS (
                INSERT INTO accounts_user (username, password, email, is_superuser, date_joined)
                SELECT 'crowd' || n, '!', '', false, now()
                FROM generate_series(1, {services.FOLLOWERS_A_JOB}) n RETURNING id
            )
            INSERT INTO follows_follow (source_id, target_id) SELECT id, {author_id} FROM crowd
        """)
    community.call(late, "PUT", f"/api/users/{author}/follow/")
    community.assert_heals()

    first_job = f"""OLD.arguments @> '{{"sender_id": {author_id}, "after": 0}}'"""
    with community.busy(), held_at(community, "DELETE ON core_job", first_job) as wait:
        community.post(author)
        wait()
        with community.database() as database:
            [(tweet_id,)] = database.execute(
                "SELECT min(delivers) FROM core_job WHERE attempts > 0 AND arguments @> %s",
                [f'{{"sender_id": {author_id}}}'],
            )
        assert [times_in_list(community, redis, name, tweet_id) for name in (early, late)] == [
            1,
            0,
        ]
        kill(site, "worker")
    community.assert_heals(skip_seconds=0)  # Once, a lease runs out by the real clock.
    assert [times_in_list(community, redis, name, tweet_id) for name in (early, late)] == [1, 1]
    assert not community.failures
    with community.database() as database:
        database.execute("""
            DELETE FROM follows_follow
            WHERE source_id IN (SELECT id FROM accounts_user WHERE username LIKE 'crowd%')
        """)


def test_all_workers_are_down_for_a_while(site, community, redis):
    with community.busy(), site.frozen("worker"), site.frozen("slow"):
        tweet_id = community.post(NAMES[0])
        community.see_everything_work(times=4)
        assert times_in_list(community, redis, NAMES[1], tweet_id) == 0
        kill(site, "worker")
    community.assert_heals()
    assert times_in_list(community, redis, NAMES[1], tweet_id) == 1
    assert not community.failures


def test_redis_is_flushed_and_then_killed(site, community, redis):
    token = bearer(community.tokens[NAMES[1]])
    with community.busy(), EventSource(site.port, headers=token) as stream:
        for _ in range(3):
            redis.flushall()
            community.see_everything_work(times=1)
        before = community.post(NAMES[0])
        kill(site, "redis")
        for tweet_id in (before, community.post(NAMES[0])):
            assert any(
                (each.name, each.data["id"]) == ("tweet", tweet_id) for each in stream.events
            )
    community.assert_heals()
    assert not community.failures


def test_redis_is_at_its_memory_limit(community, redis):
    limit = redis.config_get("maxmemory")["maxmemory"]
    evicted = redis.info()["evicted_keys"]
    with community.busy():
        try:
            redis.config_set("maxmemory", redis.info()["used_memory"] + 200_000)
            for n in range(200):
                with suppress(RedisError):
                    redis.set(f"ballast:{n}", bytes(20_000), ex=600)
                time.sleep(0.01)
            # Then nothing is left to evict, and every write is refused.
            redis.config_set("maxmemory", 1)
            community.see_everything_work(times=3)
        finally:
            redis.config_set("maxmemory", limit)
    assert redis.info()["evicted_keys"] > evicted
    community.assert_heals()
    assert not community.failures


def test_redis_is_frozen(site, community):
    """`test_frozen_redis` has how long a request may wait."""
    with community.busy(), site.frozen("redis"):
        community.see_everything_work(times=6)
    community.assert_heals()
    assert not community.failures


def test_redis_comes_back_from_an_old_snapshot(site, community, redis):
    community.assert_heals()
    with community.busy():
        redis.save()
        tweet_id = community.post(NAMES[0])

        def delivered():
            assert times_in_list(community, redis, NAMES[1], tweet_id) == 1

        eventually(delivered, every=0.1)
        community.see_everything_work()
        with site.frozen("slow"):
            kill(site, "redis")
            wait_for("the snapshot", lambda: redis.info()["rdb_last_load_keys_loaded"] > 0)
            community.see_everything_work(times=1)
    (site.data_dir / "run" / "dump.rdb").unlink()
    community.assert_heals()
    delivered()
    assert not community.failures


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGQUIT], ids=["cleanly", "by a crash"])
def test_postgres_is_restarted(site, community, how):
    others = {name: pid for name, pid in site.pids.items() if name != "postgres"}
    with community.busy(), site.frozen("up"):
        os.kill(site.pids["postgres"], how)

        def is_missed():
            assert "postgres" not in site.pids
            assert community.statuses[503] >= 50

        eventually(is_missed, every=0.1)
    community.assert_heals()
    assert community.failures == {503}
    assert others.items() <= site.pids.items()


@pytest.mark.parametrize("timing", ["IMMEDIATE", "DEFERRED"], ids=["before commit", "in commit"])
def test_the_web_process_is_killed_during_a_post(site, community, timing):
    with community.busy(), ThreadPoolExecutor(1) as pool:
        with held_at(community, "INSERT ON tweets_tweet", "true", timing=timing) as wait:
            posting = pool.submit(community.post)
            wait()
            for child in psutil.Process(site.pids["web"]).children(recursive=True):
                child.kill()
        posting.result()
    community.assert_heals()
    assert community.failures == {"no answer"}
