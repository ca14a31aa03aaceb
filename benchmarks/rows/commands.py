"""Roost's management commands, start-up included. Those in `ELSEWHERE` have their own rows."""

import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from benchmarks.client import expect
from benchmarks.report import Figure
from benchmarks.stacks import ENVIRONMENT, Bench, Stack
from config.paths import BASE_DIR
from tests.servers.site import Site

ELSEWHERE: Final = {"seed", "import_archive", "reindex"}
# Each command, and what it must say.
ON_A_RUNNING_SITE: Final = {
    "issue_token host": "host roost_",
    "reset_link host": "/password/reset/",
    "rescue host": "/accounts/rescue/",
    "timeline_info host": "primary",
    "prepare": "",
    "reconcile": "Every count was right.",
}


def commands(bench: Bench) -> Iterator[Figure]:
    large, tenth = (dict(_time_all(bench, stack)) for stack in (bench.large, bench.tenth))
    for name, seconds in large.items():
        yield Figure(f"roost {name}", seconds, "s", detail=f"a tenth, {tenth[name]:.3g}")
    with closing(Site(env=ENVIRONMENT, parent=bench.data)) as empty:
        seconds = time_command(empty, "Sign in", "demo")
    yield Figure("roost demo", seconds, "s", detail="into a new data folder")
    # The other sites have parked jobs, for the admin's list of them.
    yield Figure(
        "roost doctor", time_command(bench.newborn.site, "Nothing needs mending", "doctor"), "s"
    )
    files = (BASE_DIR / "apps").glob("*/management/commands/[a-z]*.py")
    left = sorted({file.stem for file in files} - {*large, "demo", "doctor", *ELSEWHERE})
    yield Figure("commands that are not timed", len(left), "", at_most=0, detail=" ".join(left))


def _time_all(bench: Bench, stack: Stack) -> Iterator[tuple[str, float]]:
    for line, says in ON_A_RUNNING_SITE.items():
        yield line.split()[0], time_command(stack.site, says, *line.split())
    with TemporaryDirectory(dir=bench.data) as folder:
        file = str(Path(folder, "backup"))
        yield "backup", time_command(stack.site, "Wrote", "backup", file)
        with closing(Site(env=ENVIRONMENT, parent=folder)) as empty:
            yield "restore", time_command(empty, "Restored", "restore", file)


def time_command(site: Site, says: str, *arguments: str) -> float:
    start = time.perf_counter()
    output = site.run(*arguments).stdout
    expect(says in output, f"roost {arguments[0]} said {output!r}")
    return time.perf_counter() - start
