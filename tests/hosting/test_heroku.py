"""A whole site on what Heroku's smallest plans give: 20 connections to PostgreSQL, and 20 to a
small Redis with `noeviction`, behind TLS with a self-signed certificate."""

from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryFile

import psycopg
import pytest

from apps.ops.backup import database
from apps.ops.schema import postgres_major
from apps.timelines import store
from config.options import read_options
from config.server import IDLE_SECONDS
from tests.hosting.helpers import fill
from tests.ops.helpers import api, eventually, tokens


@pytest.fixture
def database_url(direct_url, limited, new_database):  # So the database goes before its owner.
    """A dump of the tests' own loads many times sooner than the migrations run."""
    url = limited(new_database(), 20)
    with TemporaryFile() as dump:
        database.dump(direct_url, postgres_major(), dump)
        dump.seek(0)
        database.load(url, postgres_major(), dump)
    return url


def test_a_site_keeps_within_the_plans_and_the_doctor_follows_it(
    database_url, start_redis, make_site
):
    plan = ("--maxmemory", "25mb", "--maxclients", "20")
    redis = start_redis(*plan, certified_for="DNS:self-signed.invalid")
    fill(redis.client, store.key)  # As an earlier version left it.
    env = {
        "DATABASE_URL": database_url,
        "REDIS_URL": redis.url,
        "ROOST_REDIS_VERIFY_TLS": "0",
        "ROOST_RATE_LIMIT_SCALE": "1000",
    }
    site = make_site(env=env)
    ana, ben = tokens(site, "ana", "ben")
    api(site, ben, "PUT", "/api/users/ana/follow/")

    def post_and_read(number):
        api(site, ana, "POST", "/api/tweets/", {"text": f"Number {number}"})
        return api(site, ben, "GET", "/api/timelines/home/")["results"]

    with ThreadPoolExecutor(40) as pool:
        assert all(pool.map(post_and_read, range(120)))
    with psycopg.connect(database_url, autocommit=True) as psql:
        eventually(lambda: not psql.execute("SELECT FROM core_job").rowcount)
        # An operator's command still finds a connection.
        well = site.run("doctor", "--wait", "60", check=False)
    assert (well.returncode, well.stderr) == (0, ""), well.stdout
    assert "too many" not in site.output
    assert redis.client.info("stats")["rejected_connections"] == 0

    # The video worker too, which might have gone to sleep and need longer than this to wake.
    with site.frozen("slow"), site.frozen("video"):
        ill = site.run("doctor", "--wait", "4", check=False)
    problems = [line.split()[1] for line in ill.stdout.splitlines() if line.startswith("PROBLEM")]
    assert redis.client.info("stats")["rejected_connections"] == 0
    assert (ill.returncode, problems) == (1, ["Workers", "Workers", "Beat"])
    assert "`slow` process" in ill.stdout
    assert "`video` process" in ill.stdout


@pytest.mark.parametrize("budget", [9, 20, 21, 200])
@pytest.mark.parametrize("asked", [1, 2, 11, 1000])
def test_the_web_processes_leave_the_workers_and_the_operator_their_connections(budget, asked):
    options = read_options(
        {"ROOST_DATABASE_CONNECTIONS": str(budget), "WEB_CONCURRENCY": str(asked)}
    )
    assert 1 <= options.web_workers <= asked
    assert options.web_connections >= 3
    assert options.web_workers * options.web_connections <= budget - 6


def test_the_router_is_the_one_to_close_an_idle_connection():
    router_seconds = 90
    assert router_seconds < IDLE_SECONDS
