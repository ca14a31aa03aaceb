"""Gives each pytest process a PostgreSQL and a Redis of its own, whatever the environment says."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.servers.site import Site, is_roost_variable


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config):
    for name in list(filter(is_roost_variable, os.environ)):
        del os.environ[name]
    keeper = subprocess.Popen(
        [sys.executable, "-m", "tests.servers.keeper"],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
    early_config.add_cleanup(keeper.communicate)
    if not (variables := keeper.stdout.readline()):
        raise pytest.UsageError("The throw-away servers did not start.")
    os.environ.update(json.loads(variables))
    return (yield)


def _site_factory():
    with ExitStack() as sites:

        def make(*arguments, env=None, start=True):
            # Beside this run's own data, where the keeper will find it.
            parent = Path(os.environ["ROOST_DATA_DIR"]).parent
            site = Site(*arguments, env=env, parent=parent)
            sites.callback(site.close)
            return site.start() if start else site

        yield make


@pytest.fixture
def make_site():
    """`make_site("--demo", env={...})` starts a real `roost up`, for one test."""
    yield from _site_factory()


@pytest.fixture(scope="module")
def make_module_site():
    """The same, for a site that a module's tests share."""
    yield from _site_factory()


@pytest.fixture(scope="session")
def live_site():
    """One real `roost up` for all tests that only add to it, with rate limits out of the way."""
    for make in _site_factory():
        yield make(env={"ROOST_RATE_LIMIT_SCALE": "1000"})
