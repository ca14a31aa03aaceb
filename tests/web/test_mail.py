"""Accounts on a site that sends mail."""

import email
import email.policy
import re
from urllib.parse import urlsplit

import pytest
import requests
from django.core import mail

from apps.accounts.models import User
from apps.ops.launcher.processes import wait_until
from tests.factories import PASSWORD
from tests.helpers import run_jobs

DEE = {"username": "dee", "email": "dee@example.org", "password1": PASSWORD}
WITH_MAIL = {
    "EMAIL_URL": "memorymail://",
    "EMAIL_BACKEND": "apps.core.mail.OutboxBackend",
    "OUTBOX_EMAIL_BACKEND": "django.core.mail.backends.locmem.EmailBackend",
    "ACCOUNT_EMAIL_VERIFICATION": "mandatory",
    "ACCOUNT_SIGNUP_FIELDS": ["username*", "email*", "password1*"],
}


@pytest.fixture
def with_mail(settings):
    for name, value in WITH_MAIL.items():
        setattr(settings, name, value)


def link_in(body):
    return urlsplit(re.search(r"http://\S+/accounts/\S+", body)[0]).path


def mailed_link(to):
    assert mail.outbox == []  # Nothing leaves before the job runs.
    run_jobs()
    [message] = mail.outbox
    mail.outbox.clear()
    assert message.to == [to]
    return link_in(message.body)


@pytest.fixture
def dee(browse, with_mail):
    client = browse()
    assert "Check your mail" in client.post("/accounts/signup/", DEE, follow=True).text
    assert client.get("/settings/").status_code == 302
    link = mailed_link("dee@example.org")
    assert "Confirm your address" in client.get(link).text
    client.post(link)
    return client


def test_an_address_changes_once_it_is_confirmed(dee):
    challenge = dee.post("/settings/email/", {"email": "new@example.org", "action_add": ""})
    page = dee.post(challenge.url, {"password": PASSWORD}, follow=True)
    assert "Not confirmed yet" in page.text
    assert User.objects.get().email == "dee@example.org"
    dee.post(mailed_link("new@example.org"))
    assert User.objects.get().email == "new@example.org"
    assert "dee@example.org" not in dee.get("/settings/email/").text


def test_a_password_is_reset_by_mail(browse, dee):
    client = browse()
    for address in ("nobody@example.org", "dee@example.org"):
        page = client.post("/accounts/password/reset/", {"email": address}, follow=True)
        assert "a link is on its way" in page.text
    form = client.get(mailed_link("dee@example.org")).url
    client.post(form, dict.fromkeys(["password1", "password2"], "seven wrens in a hedge"))
    assert client.get("/settings/").status_code == 200
    assert dee.get("/settings/").status_code == 302


def test_signing_up_with_a_members_address_tells_only_its_owner(browse, dee, settings):
    settings.ACCOUNT_RATE_LIMITS = {"confirm_email": None}
    page = browse().post("/accounts/signup/", DEE | {"username": "other"}, follow=True)
    assert "Check your mail" in page.text
    assert mailed_link("dee@example.org") == "/accounts/password/reset/"
    assert User.objects.count() == 1


def test_too_many_resets_keep_the_address(browse, with_mail, settings):
    settings.ACCOUNT_RATE_LIMITS = {"reset_password": "1/m/key"}
    for status in (302, 429):
        page = browse().post("/accounts/password/reset/", {"email": "dee@example.org"})
        assert page.status_code == status
    assert 'value="dee@example.org"' in page.text


def test_a_real_worker_delivers_the_link(make_site, tmp_path):
    site = make_site("--workers", "1", env={"EMAIL_URL": f"filemail:///{tmp_path}"})
    with requests.Session() as visitor:

        def submit(path, **typed):
            visitor.get(site.url + path)
            token = {"csrfmiddlewaretoken": visitor.cookies["csrftoken"]}
            return visitor.post(site.url + path, typed | token)

        def delivered():
            return b"".join(file.read_bytes() for file in tmp_path.iterdir())

        assert "Check your mail" in submit("/accounts/signup/", **DEE).text
        wait_until(delivered, 60)
        message = email.message_from_bytes(delivered(), policy=email.policy.default)
        assert message["To"] == "dee@example.org"
        assert "@dee" in submit(link_in(message.get_content())).text
        assert "Confirmed" in visitor.get(f"{site.url}/settings/email/").text
