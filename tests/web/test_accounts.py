"""Joining, signing in and recovering an account, on a site without mail."""

import pytest
from django.test import Client

from apps.accounts.links import password_reset_path, setup_path
from apps.accounts.models import User
from apps.accounts.services import set_active
from tests.factories import PASSWORD, member
from tests.helpers import at_once

NEW_PASSWORD = "seven wrens in a hedge"


def sign_up(client, username="dee", **typed):
    return client.post("/accounts/signup/", {"username": username, "password1": PASSWORD} | typed)


def sign_in(client, login="ana", password=PASSWORD, **more):
    return client.post("/accounts/login/", {"login": login, "password": password} | more)


def who(client):
    """The username that this client is signed in under, or None."""
    user = User.objects.filter(id=client.session.get("_auth_user_id")).first()
    return user and user.username


def test_join_leave_and_come_back(browse):
    client = browse()
    assert sign_up(client, email="Dee@example.org", next="/public").url == "/public"
    assert "@dee" in client.get("/accounts/logout/").text
    for login in ("DEE", "@dee", "dee@example.org"):
        client.post("/accounts/logout/")
        assert who(client) is None
        assert sign_in(client, login, next="https://elsewhere.example/").url == "/"
        assert who(client) == "dee"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"username": "ANA"}, "That username is taken."),
        ({"username": "Admin"}, "That username is reserved."),
        ({"username": "déa"}, "Use 1 to 20 letters"),
        ({"username": "d\0e"}, "Null characters"),
        ({"username": "d" * 5000}, "at most 20 characters"),
        ({"email": "d" * 60 + "@" + "example." * 28 + "org"}, "at most 254 characters"),
        ({"password1": "password"}, "too common"),
        ({"password1": "x" * 5000}, "4,096 characters at most"),
    ],
)
def test_a_refused_sign_up_says_why_and_keeps_the_rest(browse, ana, typed, message):
    typed = {"username": "dee", "email": "dee@example.org"} | typed
    page = sign_up(browse(), **typed).text
    assert message in page
    assert f'value="{typed["username"]}"' in page
    assert f'value="{typed["email"]}"' in page
    assert User.objects.count() == 1


@pytest.mark.parametrize("login", ["ana", "nobody", "a" * 5000, "a\0a"])
def test_a_wrong_sign_in_keeps_the_name(browse, ana, login):
    page = sign_in(browse(), login, "wrong").text
    assert "not correct" in page or "Null characters" in page
    assert f'value="{login}"' in page


def test_both_halves_of_a_double_click_sign_in(db):
    clients = Client(), Client()
    answers = at_once(*(lambda client=client: sign_up(client) for client in clients))
    assert [answer.status_code for answer in answers] == [302, 302]
    assert [who(client) for client in clients] == ["dee", "dee"]
    assert "is taken" in sign_up(Client(), password1=NEW_PASSWORD).text


@pytest.mark.parametrize(("action", "submit"), [("login", sign_in), ("signup", sign_up)])
def test_the_rate_limit_keeps_the_form(browse, ana, settings, action, submit):
    settings.ACCOUNT_RATE_LIMITS = {action: "1/m/ip"}
    submit(browse(), "first")
    client = browse()
    page = submit(client, "ana")
    assert page.status_code == 429
    assert page["Retry-After"]
    assert "Too many attempts" in page.text
    assert 'value="ana"' in page.text
    assert who(client) is None


def test_an_inactive_member_is_told(browse, ana):
    set_active(user_id=ana.id, active=False)
    client = browse()
    assert "not active" in client.get(sign_in(client).url).text


def test_no_page_promises_mail(browse):
    client = browse()
    for answer in (client.get, client.post):
        page = answer("/accounts/password/reset/").text
        assert "roost reset_link" in page
        assert "mail" not in page
    assert "confirm" not in client.get("/accounts/signup/").text
    assert client.get("/accounts/password/reset/done/").status_code == 404
    assert client.get("/accounts/confirm-email/").status_code == 404


def test_the_operators_link_recovers_an_account_once(browse, ana):
    link = password_reset_path(User.objects.get())
    client = browse()
    form = client.get(link).url
    assert "@ana" in client.get(form).text
    client.post(form, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})
    assert who(client) == "ana"
    assert User.objects.get().check_password(NEW_PASSWORD)
    assert "already used" in browse().get(link).text


@pytest.mark.parametrize(
    "path", ["password/reset/key/zzzzzzzzzzzzzzzz-x%00/", "confirm-email/made:up/"]
)
def test_a_made_up_link_is_explained(browse, path):
    assert "This link does not work" in browse().get(f"/accounts/{path}").text


def test_the_first_run_page_makes_one_administrator(browse):
    member("taken")
    link, client = setup_path(), browse()
    assert "too common" in client.post(link, {"username": "admin", "password1": "password"}).text
    assert "is taken" in client.post(link, {"username": "Taken", "password1": PASSWORD}).text
    typed = {"username": "admin", "email": "admin@example.org", "password1": PASSWORD}
    assert "you are its administrator" in client.post(link, typed, follow=True).text
    assert who(client) == "admin"
    again = browse().post(link, typed | {"username": "second"})
    assert again.status_code == 404
    assert User.objects.get(is_superuser=True).username == "admin"
