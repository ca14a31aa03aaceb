import pytest

from tests.media import empty_storage
from tests.moderation import conftest

boss, mod = conftest.boss, conftest.mod


@pytest.fixture(autouse=True)
def _room_to_try_everything(settings, tmp_path, monkeypatch):
    settings.ROOST_RATE_LIMIT_SCALE = 1000
    empty_storage(tmp_path, monkeypatch)
