"""The sites under test. Each is a real `roost up`, on a throw-away copy of data that is kept."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from typing import Any, Final

import psycopg

from benchmarks.client import Call, Client, bearer, expect, wait_for
from benchmarks.load import Load
from config.paths import BASE_DIR
from tests.servers.openid import openid_provider
from tests.servers.site import Site

RELEASE: Final = "1659e28"
LARGE_USERS: Final = 100_000
TWEETS_A_USER: Final = 10
READERS: Final = [f"user{number}" for number in range(1, 501)]
# The fixtures' members who sign in.
CAST: Final = [
    *("host", "herald", "stranger", "guest0", "guest1", "guest2"),
    *("wide", "patient", "muter", "prolific", "idol", "fallen", "hermit", "recluse", "warden"),
]

ENVIRONMENT: Final = {
    "DJANGO_SETTINGS_MODULE": "benchmarks.wrapper.settings",
    "ROOST_RATE_LIMIT_SCALE": "100000",
    "ROOST_FETCH_ALLOW": "127.0.0.1",  # The push service.
}

Facts = dict[str, Any]


def probe(site: Site, name: str, **arguments: object) -> Facts:
    """Call a function of `wrapper.fixtures` or `wrapper.probes` on the site's own data."""
    result: Facts = json.loads(site.run("probe", name, input=json.dumps(arguments)).stdout)
    return result


class Stack:
    """A running site, with its members signed in."""

    def __init__(self, site: Site, facts: Facts, database: psycopg.Connection[Any]) -> None:
        self.site, self.facts, self.database = site, facts, database
        self.port: int = site.port
        names = sorted({*READERS, *facts.get("authors", []), *facts["cast"]})
        signed_in = self.probe("sign_in", names=names, browsers=[*READERS, *facts["cast"]])
        self.tokens: dict[str, str] = signed_in["tokens"]
        self.cookies: dict[str, str] = signed_in["cookies"]
        facts |= {f"{name}_id": signed_in["ids"][name] for name in facts["cast"]}
        self.floor = Load(self.port, [Call("/accounts/floor/")])

    def probe(self, name: str, **arguments: object) -> Facts:
        return probe(self.site, name, **arguments)

    def client(self) -> Client:
        return Client(self.port)

    def get(self, path: str, member: str | None) -> Call:
        """The API is asked with a token, and pages as a browser would: by cookie, compressed."""
        if path.startswith("/api/"):
            return Call(path, bearer(self.tokens[member]) if member else {})
        cookie = {"Cookie": self.cookies[member]} if member else {}
        return Call(path, {"Accept-Encoding": "gzip", **cookie})

    def fill(self, text: str) -> str:
        """Replace each $name with that fact."""
        return Template(text).substitute(self.facts)

    def count(self, rows: str) -> int:
        [(count,)] = self.database.execute(f"SELECT count(*) FROM {rows}")
        return int(count)

    def backlog(self) -> int:
        return self.count("core_job WHERE task <> 'benchmark.parked'")  # Those are the desk's.

    def drain(self) -> None:
        wait_for(lambda: not self.backlog(), every=0.02)

    def await_reindex(self) -> None:
        """Data that older code built is reindexed, which may take minutes but must not stall."""
        while self.count("search_reindex"):
            self._await_portion()

    def _await_portion(self) -> None:
        def state() -> list[Any]:
            return self.database.execute("TABLE search_reindex ORDER BY kind").fetchall()

        earlier = state()
        wait_for(lambda: not earlier or state() != earlier, every=0.5)


class Bench(ExitStack):
    """Builds and starts each site when a row first asks for it, and stops them all at the end."""

    def __init__(self, data: Path | None, users: int, seconds: int, soak_seconds: int) -> None:
        super().__init__()
        self.data = data or Path(self.enter_context(TemporaryDirectory(prefix="roost-bench-")))
        self.users, self.seconds, self.soak_seconds = users, seconds, soak_seconds
        # By row, the method and path of what it timed one at a time.
        self.timed: dict[str, set[tuple[str, str]]] = defaultdict(set)

    @cached_property
    def large(self) -> Stack:
        return self._community(self.users)

    @cached_property
    def tenth(self) -> Stack:
        return self._community(self.users // 10)

    @cached_property
    def stardom(self) -> Stack:
        """A small site on which one author has ten followers for each account of the large one."""

        def build(site: Site) -> Facts:
            _seed(site, len(READERS))
            return probe(site, "add_star", followers=10 * self.users)

        return self._start(f"star-{10 * self.users}", build, cast=["star", "ordinary"])

    @cached_property
    def newborn(self) -> Stack:
        """A small site with mail and single sign-on, which has yet to get its administrator."""
        mail = self.enter_context(TemporaryDirectory(prefix="roost-mail-"))
        env = {"EMAIL_URL": f"filemail:///{mail}"} | self.enter_context(openid_provider()).settings
        stack = self._start("newborn", lambda site: {"seconds": _seed(site, len(READERS))}, [], env)
        stack.facts["mail"] = mail
        return stack

    @cached_property
    def plain(self) -> Stack:
        """A tenth of the large set, as the release seeds it, without the awkward cases."""
        return self._plain(BASE_DIR)

    @cached_property
    def release(self) -> Stack:
        """The same data, served by the release's code with the release's pinned versions."""
        return self._plain(self.release_code)

    @cached_property
    def release_code(self) -> Path:
        code = self.data.resolve() / f"code-{RELEASE}"
        if not (code / "run").exists():
            git = subprocess.run(["git", "archive", RELEASE], cwd=BASE_DIR, capture_output=True)
            expect(not git.returncode, f"this checkout lacks the release's commit, {RELEASE}")
            code.mkdir(parents=True, exist_ok=True)
            subprocess.run(["tar", "-xC", code], input=git.stdout, check=True)
        return code

    def _plain(self, code: Path) -> Stack:
        users = self.users // 10

        def build(site: Site) -> Facts:
            return {"seed_seconds": _seed(site, users)}

        return self._start(f"plain-{users}", build, [], builder=self.release_code, server=code)

    def as_released(self, users: int, server: Path) -> Stack:
        """A community, awkward cases included, that the release built and `server` serves."""
        return self._start(
            f"released-{users}", _furnisher(users), CAST, builder=self.release_code, server=server
        )

    def large_with(self, env: dict[str, str]) -> Stack:
        """Another copy of the large site, with these settings."""
        return self._community(self.users, env)

    def _community(self, users: int, env: dict[str, str] | None = None) -> Stack:
        return self._start(f"users-{users}", _furnisher(users), CAST, env)

    def _start(
        self,
        name: str,
        build: Callable[[Site], Facts],
        cast: list[str],
        env: dict[str, str] | None = None,
        *,
        builder: Path = BASE_DIR,
        server: Path = BASE_DIR,
    ) -> Stack:
        """The last two are the checkouts whose code builds the data and serves it."""
        kept = self.data.resolve() / name
        facts_file = kept / "facts.json"  # Written last, so it also says that the data is whole.
        with closing(_site(builder, {"ROOST_DATA_DIR": str(kept)})) as site:
            if facts_file.exists():
                site.run("migrate")
            else:
                print(f"Building {kept}", file=sys.stderr)
                shutil.rmtree(kept, ignore_errors=True)
                site.run("migrate")
                facts_file.write_text(json.dumps(build(site)))
        site = self.enter_context(closing(_site(server, env or {}, parent=self.data)))
        shutil.copytree(kept, site.data_dir)
        os.sync()  # Or the copy would be written out during the first measurement.
        site.start()
        database = self.enter_context(psycopg.connect(site.database_url, autocommit=True))
        stack = Stack(site, json.loads(facts_file.read_text()) | {"cast": cast}, database)
        if server == BASE_DIR:
            stack.await_reindex()
        stack.drain()
        return stack


def _site(code: Path, env: dict[str, str], parent: Path | None = None) -> Site:
    site = Site(env=ENVIRONMENT | {"PYTHONPATH": str(code)} | env, parent=parent)
    if code != BASE_DIR:
        site.program = [str(code / "run")]
    return site


def _furnisher(users: int) -> Callable[[Site], Facts]:
    return lambda site: {"seed_seconds": _seed(site, users)} | probe(site, "furnish")


def _seed(site: Site, users: int) -> float:
    start = time.perf_counter()
    site.run("seed", f"--users={users}", f"--tweets={users * TWEETS_A_USER}")
    return time.perf_counter() - start
