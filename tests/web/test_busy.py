"""What a form says when the site, and not its sender, is at fault."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.core import capacity
from apps.core.errors import Busy, DiskFull
from apps.web.middleware.errors import REFUSAL
from tests.factories import PASSWORD
from tests.media import picture

pytestmark = pytest.mark.may_log("Service Unavailable", "Insufficient Storage")


@pytest.fixture
def refuse(monkeypatch):
    def refuse(work, error=Busy):
        def slot():
            raise error

        monkeypatch.setattr(work, "slot", slot)

    return refuse


def photo(name="me.png"):
    return SimpleUploadedFile(name, picture().read())


@pytest.mark.parametrize(("error", "answer"), [(Busy, (503, "5")), (DiskFull, (507, None))])
def test_a_profile_picture(browse, ana, refuse, error, answer):
    refuse(capacity.IMAGES, error)
    page = browse(ana).post("/settings/profile/", {"bio": "Counts herons.", "avatar": photo()})
    assert (page.status_code, page.get("Retry-After")) == answer
    assert "Counts herons." in page.text


def test_signing_up(db, browse, refuse, settings):
    settings.PASSWORD_HASHERS = ["apps.accounts.hashers.BoundedArgon2PasswordHasher"]
    refuse(capacity.PASSWORDS)
    page = browse().post("/accounts/signup/", {"username": "zora", "password1": PASSWORD})
    assert (page.status_code, page.get("Retry-After")) == (503, "5")
    assert 'value="zora"' in page.text


def test_a_composer_without_scripts_names_the_files_that_it_lost(browse, ana, refuse):
    refuse(capacity.IMAGES)
    form = {"text": "My draft", "file1": photo("a.png"), "file2": photo("b.png")}
    page = browse(ana).post("/compose", form)
    assert page.status_code == 503
    assert "My draft" in page.text
    assert "Choose these again: a.png and b.png" in page.text


def test_a_draft_that_the_front_refused_is_said_to_lack_its_images(browse, ana):
    form = {"text": "My draft", "file1": photo()}
    page = browse(ana).post("/compose", form, **{REFUSAL: Busy()})
    assert page.status_code == 503
    assert "This sends the text without them." in page.text
