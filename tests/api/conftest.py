import pytest

from tests.api.client import Api


@pytest.fixture
def visitor(db):
    return Api()


@pytest.fixture
def as_ana(ana):
    return Api(ana)


@pytest.fixture
def as_ben(ben):
    return Api(ben)


@pytest.fixture
def as_cai(cai):
    return Api(cai)
