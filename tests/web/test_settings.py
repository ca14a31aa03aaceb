import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.accounts.models import User
from apps.accounts.selectors import personal_tokens
from apps.accounts.services import create_token
from tests.factories import PASSWORD, member
from tests.media import picture

PAGES = ["profile/", "username/", "password/", "email/", "tokens/"]
TEXTS = {"display_name": "Ana <b>", "bio": "Counts herons.", "link": "example.org"}


def upload(content=None):
    return SimpleUploadedFile("me.png", content or picture().read())


def confirm_password(client, challenge):
    """Answer the challenge that a form's POST led to, which resumes that POST."""
    path, _, query = challenge.url.partition("?")
    assert path == "/accounts/reauthenticate/"
    return client.post(f"{path}?{query}", {"password": PASSWORD}, follow=True)


@pytest.mark.parametrize("page", PAGES)
def test_settings_are_for_members(browse, ana, page):
    path = f"/settings/{page}"
    assert browse().get(path).url == f"/accounts/login/?next={path}"
    assert f'href="{path}" aria-current' in browse(ana).get(path).text


def test_a_profile_is_saved_and_its_pictures_removed(browse, ana):
    client = browse(ana)
    page = client.post(
        "/settings/profile/", TEXTS | {"avatar": upload(), "banner": upload()}, follow=True
    )
    assert 'value="Ana &lt;b&gt;"' in page.text
    user = User.objects.get()
    assert (user.bio, user.link) == ("Counts herons.", "https://example.org")
    assert f"/media/{user.avatar}" in page.text
    client.post("/settings/profile/", TEXTS | {"remove_avatar": "on"})
    assert User.objects.values_list("avatar", "banner").get() == ("", user.banner)


def test_a_refused_image_costs_no_text(browse, ana):
    page = browse(ana).post("/settings/profile/", TEXTS | {"avatar": upload(b"not an image")})
    assert page.status_code == 400
    assert 'id="id_avatar_error"' in page.text
    assert "Counts herons." in page.text
    assert User.objects.get().bio == "Counts herons."


@pytest.mark.parametrize("bio", ["x" * 161, "a\0b"])
def test_refused_text_costs_no_image(browse, ana, bio):
    page = browse(ana).post("/settings/profile/", TEXTS | {"bio": bio, "avatar": upload()})
    assert 'id="id_bio_error"' in page.text
    assert bio in page.text
    assert User.objects.get().avatar


def test_a_username_changes(browse, ana, ben):
    client = browse(ana)
    assert "is taken" in client.post("/settings/username/", {"username": "BEN"}).text
    page = client.post("/settings/username/", {"username": "anna"}, follow=True)
    assert "You are now @anna." in page.text


def test_a_new_password_ends_other_sign_ins(browse, ana):
    here, elsewhere = browse(ana), browse(ana)
    typed = dict.fromkeys(["password1", "password2"], "seven wrens in a hedge")
    assert here.post("/settings/password/", typed | {"oldpassword": "wrong"}).status_code == 400
    here.post("/settings/password/", typed | {"oldpassword": PASSWORD})
    assert here.get("/settings/").status_code == 200
    assert elsewhere.get("/settings/").status_code == 302


def test_without_mail_an_address_changes_at_once(browse, ana):
    member(email="taken@example.org")
    client = browse(ana)
    confirm_password(client, client.post("/settings/email/", {"email": "Ana@example.org"}))
    assert User.objects.get(id=ana.id).email == "ana@example.org"
    assert "Another account" in client.post("/settings/email/", {"email": "taken@example.org"}).text
    client.post("/settings/email/", {"email": ""})
    typed = {"login": "ana@example.org", "password": PASSWORD}
    assert browse().post("/accounts/login/", typed).status_code == 400


@pytest.mark.parametrize(("access", "status"), [("read", 403), ("write", 201)])
def test_a_token_is_made_shown_once_and_revoked(browse, ana, ben, access, status):
    client = browse(ana)
    challenge = client.post("/settings/tokens/", {"name": "Bot", "access": access})
    assert not personal_tokens(viewer=ana).exists()
    page = confirm_password(client, challenge)
    [token] = re.findall(r"roost_\w+", page.text)
    assert "no-store" in page["Cache-Control"]
    assert token not in client.get("/settings/tokens/").text

    bot = browse(headers={"Authorization": f"Bearer {token}"})
    assert bot.post("/api/tweets/", {"text": "Beep"}, "application/json").status_code == status
    revoke = f"/settings/tokens/{personal_tokens(viewer=ana).get().id}/revoke/"
    browse(ben).post(revoke)
    assert bot.get("/api/me/").status_code == 200
    client.post(revoke)
    assert bot.get("/api/me/").status_code == 401


@pytest.mark.parametrize("count", [1, 20])
def test_the_budget_of_the_token_list(browse, ana, count, django_assert_num_queries):
    for number in range(count):
        create_token(actor=ana, name=f"Bot {number}", can_write=False)
    client = browse(ana)
    with django_assert_num_queries(2):
        assert client.get("/settings/tokens/").text.count("/revoke/") == count
