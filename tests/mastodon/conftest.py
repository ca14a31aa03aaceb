import pytest

from tests.mastodon.client import App


@pytest.fixture
def visitor(db):
    return App()


@pytest.fixture
def as_ana(ana):
    return App(ana)


@pytest.fixture
def as_ben(ben):
    return App(ben)


@pytest.fixture
def as_cai(cai):
    return App(cai)
