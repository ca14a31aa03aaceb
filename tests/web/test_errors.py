"""Tests without the `db` fixture fail on any query, so they also show that none is made."""

import pytest
from django.db import OperationalError, connection

from apps.core.view_policy import MAX_BODY_BYTES

HUGE = "9" * 30


@pytest.mark.parametrize("path", ["/nowhere", f"/@ana/{HUGE}", f"/comments/{HUGE}", "/@a%00"])
def test_what_cannot_exist_is_not_found(client, path):
    response = client.get(path)
    assert response.status_code == 404
    assert "Go to Home" in response.text


@pytest.mark.parametrize("value", [HUGE, "-1", "%00", "x"])
def test_forged_numbers_are_refused(browse, ana, value):
    client = browse(ana)
    for path in ("/?cursor=", "/@ana?cursor=", "/@ana?u=", "/compose?quote_id="):
        assert client.get(path + value).status_code == 400


def test_a_wrong_method(client):
    response = client.post("/public")
    assert (response.status_code, response["Allow"]) == (405, "GET, HEAD")
    assert "cannot be used in this way" in response.text


@pytest.mark.may_log("DisallowedHost")
def test_an_unknown_host_names_the_setting(client):
    response = client.get("/", headers={"Host": "elsewhere.example"})
    assert response.status_code == 400
    assert "ROOST_URL" in response.text


def test_an_oversized_body_is_refused_by_its_stated_length(client):
    def post(path, length):
        return client.generic("POST", path, CONTENT_LENGTH=str(length))

    assert "limit of 1 MB" in post("/tweets/1/like", MAX_BODY_BYTES + 1).text
    assert "limit of 1 MB" in post("/api/tweets/", MAX_BODY_BYTES + 1).json()["detail"]
    assert post("/images", MAX_BODY_BYTES + 1).url.startswith("/accounts/login/")
    assert post("/images", 10**9).status_code == 413


@pytest.mark.parametrize(
    "path", ["/", "/@ana", "/admin/", "/accounts/login/", "/api/timelines/public/"]
)
@pytest.mark.may_log("Service Unavailable")
def test_a_database_outage_is_a_503(browse, ana, path):
    def fail(*arguments):
        raise OperationalError("connection refused")

    client = browse(ana)
    with connection.execute_wrapper(fail):
        response = client.get(path)
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert "cannot reach its database" in response.text
    assert ("json" in response["Content-Type"]) == path.startswith("/api/")


@pytest.mark.may_log("ZeroDivisionError")
def test_a_crash_keeps_the_draft_and_its_details_to_itself(browse, ana, monkeypatch):
    monkeypatch.setattr("apps.web.views.composing.post_thread", lambda **arguments: 1 / 0)
    response = browse(ana, raise_request_exception=False).post("/compose", {"text": "Precious"})
    assert response.status_code == 500
    assert "Precious" in response.text
    assert "ZeroDivisionError" not in response.text


@pytest.mark.parametrize("path", ["/@ana", "/explore", "/@ana/followers", "/tags/fu%C3%9F"])
def test_a_slash_too_many_is_forgiven(client, path):
    assert client.get(f"{path}/?a=b%20c").url == f"{path}?a=b%20c"


@pytest.mark.parametrize("path", ["/nowhere/", "//example.com/", "/%2Fexample.com/"])
def test_dropping_a_slash_leads_to_no_other_site(client, path):
    assert client.get("/", PATH_INFO=path).status_code == 404
