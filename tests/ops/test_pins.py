import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from config.paths import BASE_DIR

PROJECT = tomllib.loads((BASE_DIR / "pyproject.toml").read_text())["project"]


def lines(file):
    return (BASE_DIR / file).read_text().splitlines()


@pytest.mark.parametrize(
    ("file", "wanted"),
    [
        ("requirements.txt", PROJECT["dependencies"]),
        ("requirements-dev.txt", PROJECT["optional-dependencies"]["dev"]),
    ],
)
def test_every_dependency_is_pinned_to_a_version_that_it_allows(file, wanted):
    pins = {pin.name: next(iter(pin.specifier)).version for pin in map(Requirement, lines(file))}
    for requirement in map(Requirement, wanted):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier


def test_the_tests_run_on_the_versions_that_the_site_does():
    assert set(lines("requirements.txt")) <= set(lines("requirements-dev.txt"))
