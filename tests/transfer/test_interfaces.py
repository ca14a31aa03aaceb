"""The pages as a browser without scripts uses them, and what uploads by the API share with them."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.follows.models import Follow
from apps.transfer.models import Import
from apps.tweets.models import Tweet
from tests.api.client import Api
from tests.helpers import run_jobs
from tests.transfer.archives import archive, tweet

UPLOAD = "/settings/import/upload/"


class Unread(BytesIO):
    def read(self, *args):
        raise AssertionError("The body was read.")


def test_import_preview_report_and_undo(ana, ben, browse):
    client = browse(ana)
    page = client.post(UPLOAD, {"file": archive([tweet(1), tweet(2, "RT @a: b")])}).url
    assert "Reading the archive" in client.get(page).text
    assert "another import under way" in client.get("/settings/import/").text
    run_jobs()
    preview = client.get(page).text
    assert all(
        words in preview for words in ("1 tweet<", "1 retweet<", "Everyone, signed in or not")
    )
    assert browse(ben).get(page).status_code == browse(ben).post(f"{page}start/").status_code == 404
    client.post(f"{page}start/")
    assert "<progress" in client.get(page).text
    run_jobs()
    assert "The import is done" in client.get(page).text
    assert "Undo this import?" in client.post(f"{page}undo/").text
    run_jobs()
    assert Tweet.objects.count() == 1
    client.post(f"{page}undo/", {"sure": "yes"})
    run_jobs()
    assert (Tweet.objects.count(), "was undone" in client.get(page).text) == (0, True)


def test_a_refused_upload_says_why_and_needs_its_token(ana, browse):
    response = browse(ana).post(UPLOAD, {"file": SimpleUploadedFile("a.zip", b"hello")})
    assert (response.status_code, "not a zip" in response.text) == (400, True)
    guarded = browse(ana, enforce_csrf_checks=True)
    assert guarded.post(UPLOAD, {"file": archive([tweet(1)])}).status_code == 403
    assert not Import.objects.exists()


@pytest.mark.parametrize(("path", "stranger_gets"), [(UPLOAD, 302), ("/api/imports/upload/", 401)])
def test_gigabytes_are_admitted_but_not_read_for_those_who_would_be_refused(
    ana, browse, path, stranger_gets
):
    def send(client, length):
        body = {"wsgi.input": Unread(), "CONTENT_LENGTH": str(length)}
        kind = "multipart/form-data; boundary=x"
        return client.generic("POST", path, b"x", kind, **body).status_code

    browse(ana).post(UPLOAD, {"file": archive([])})
    own = Api(ana).http if "api" in path else browse(ana, enforce_csrf_checks=True)
    assert send(browse(enforce_csrf_checks=True), 5 * 10**9) == stranger_gets
    assert (send(own, 5 * 10**9), send(own, 50 * 10**9)) == (409, 413)


def test_a_list_is_previewed_and_then_applied(ana, ben, browse):
    client = browse(ana)
    file = SimpleUploadedFile("a.csv", b"ben@testserver\n<b>zoe\n")
    preview = client.post("/settings/import/lists/", {"kind": "follow", "file": file}).text
    assert all(each in preview for each in ("Follow 1 person", "&lt;b&gt;zoe", 'value="ben"'))
    client.post("/settings/import/lists/apply/", {"kind": "follow", "usernames": "ben"})
    assert "1 to go" in client.get("/settings/import/lists/").text
    run_jobs()
    assert Follow.objects.get().target_id == ben.id


def test_an_export_is_downloaded_by_its_owner_alone(ana, ben, browse):
    client, address = browse(ana), "/settings/export/download/"
    assert "Packing" in client.post("/settings/export/", follow=True).text
    run_jobs()
    assert address in client.get("/settings/export/").text
    response = client.get(address)
    assert "no-store" in response["Cache-Control"]
    assert "roost.json" in ZipFile(BytesIO(response.getvalue())).namelist()
    assert (browse(ben).get(address).status_code, browse().get(address).status_code) == (404, 302)


@pytest.mark.parametrize("path", [UPLOAD, "/api/imports/upload/"])
def test_one_can_ask_whether_an_upload_would_be_taken(ana, browse, path):
    client = Api(ana).http if "api" in path else browse(ana)
    assert client.get(path, {"bytes": 1000}).status_code == 204
    assert "over the limit of 30 GB" in client.get(path, {"bytes": 10**11}).text
