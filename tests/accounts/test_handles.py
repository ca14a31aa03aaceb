"""Taking and changing usernames, and allauth's pages around them."""

from functools import partial

import pytest
from allauth.account.models import EmailAddress
from django.db.models import F
from django.test import Client
from django.urls import reverse

from apps.accounts.adapter import AccountAdapter
from apps.accounts.models import FormerUsername, User
from apps.accounts.selectors import member_id, profile_ids
from apps.accounts.services import change_username, create_account
from apps.accounts.usernames import USERNAME_HOLD
from apps.core.errors import Forbidden, Invalid, RateLimited
from tests.factories import PASSWORD, fresh, member
from tests.helpers import at_once


def sign_up(username, password=PASSWORD):
    return Client().post(reverse("account_signup"), {"username": username, "password1": password})


def sign_in(login, password=PASSWORD):
    return Client().post(reverse("account_login"), {"login": login, "password": password})


def leads_to(name):
    return profile_ids([name]).get(name.lower())


def succeeds(service, **arguments):
    try:
        service(**arguments)
    except Invalid:
        return False
    return True


def test_old_names_lead_to_their_member_and_are_held_for_them(ana, ben):
    change_username(actor=ana, username="lima")
    change_username(actor=ana, username="AnaLima")
    assert member_id("analima") == leads_to("ANA") == leads_to("lima") == ana.id
    assert (leads_to("ben"), leads_to("\0")) == (ben.id, None)
    with pytest.raises(Invalid, match="30 days"):
        change_username(actor=ben, username="Ana")
    assert not succeeds(create_account, username="ana")
    assert "held for 30 days" in sign_up("ana").text

    change_username(actor=ana, username="ana")
    assert fresh(ana).username == "ana"
    assert not FormerUsername.objects.filter(name="ana").exists()


def test_after_the_hold_a_name_passes_on(ana, ben):
    change_username(actor=ana, username="lima")
    FormerUsername.objects.update(given_up_at=F("given_up_at") - USERNAME_HOLD)
    assert leads_to("ana") == ana.id
    change_username(actor=ben, username="ana")
    assert leads_to("ana") == ben.id
    change_username(actor=ben, username="benny")
    assert leads_to("ana") == ben.id


@pytest.mark.parametrize("name", ["BEN", "admin", "", "a" * 21, "añа", "a\0", "ana\n"])
def test_a_name_that_cannot_be_had_is_refused(name, ana, ben):
    with pytest.raises(Invalid) as refusal:
        change_username(actor=ana, username=name)
    assert (refusal.value.field, fresh(ana).username) == ("username", "ana")


def test_an_administrator_may_take_a_reserved_name_and_a_read_only_member_none(db):
    assert succeeds(change_username, actor=member(is_superuser=True), username="admin")
    with pytest.raises(Forbidden):
        change_username(actor=member(read_only_until="2999-01-01T00:00Z"), username="free")


def test_only_giving_up_a_name_counts_against_the_limit(ana, ben, settings):
    settings.ROOST_RATE_LIMIT_SCALE = 1
    assert not succeeds(change_username, actor=ana, username="ben")
    for name in ("Ana", "ANA", "one", "two", "three"):
        change_username(actor=ana, username=name)
    with pytest.raises(RateLimited):
        change_username(actor=ana, username="four")
    assert fresh(ana).username == "three"
    assert not FormerUsername.objects.filter(name="three").exists()


def test_saving_a_stale_row_does_not_undo_a_rename(ana):
    stale = User.objects.get(id=ana.id)
    change_username(actor=ana, username="lima")
    stale.save()
    assert fresh(ana).username == "lima"


def test_of_those_who_race_for_a_name_one_gets_it_and_the_rest_are_told(ana, ben):
    def signs_up(name):
        response = sign_up(name)
        assert response.status_code == 302 or "That username is taken." in response.text
        return response.status_code == 302

    won = at_once(
        partial(signs_up, "prize"),
        partial(signs_up, "PRIZE"),
        partial(succeeds, create_account, username="Prize"),
        partial(succeeds, change_username, actor=ana, username="pRize"),
        partial(succeeds, change_username, actor=ben, username="priZe"),
    )
    assert sum(won) == User.objects.filter(username__iexact="prize").count() == 1


def test_a_name_that_goes_after_the_form_was_checked_gets_the_form_back(ana, monkeypatch):
    def rename_meanwhile(adapter, request):
        change_username(actor=ana, username="prize")
        return User()

    monkeypatch.setattr(AccountAdapter, "new_user", rename_meanwhile)
    response = sign_up("Prize")
    assert "That username is taken." in response.text
    assert 'value="Prize"' in response.text
    assert User.objects.count() == 1


def test_sign_in_takes_the_new_name_in_any_case(ana):
    change_username(actor=ana, username="lima")
    assert (sign_in("LIMA").status_code, sign_in("ana").status_code) == (302, 400)


@pytest.mark.parametrize(
    "fields",
    [("an\0a",), ("a\0@example.org",), ("ana", "a\0"), ("a" * 10**5,), ("ana", "a" * 10**5)],
    ids=["NUL in name", "NUL in address", "NUL in password", "long name", "long password"],
)
def test_a_malformed_sign_in_is_merely_wrong(fields, ana):
    response = sign_in(*fields)
    assert response.status_code == 400
    assert response.context_data["form"].errors


def test_a_password_too_long_to_sign_in_with_cannot_be_chosen(db):
    assert "4,096 characters at most" in sign_up("ana", "ab" * 2049).text


def test_mail_calls_the_site_by_its_name(db, mailoutbox, settings):
    settings.EMAIL_URL = "memorymail://"
    settings.ROOST_LINK_URL = "https://roost.example"
    EmailAddress.objects.create(user_id=member().id, email="ana@example.org", verified=True)
    Client().post(reverse("account_reset_password"), {"email": "ana@example.org"})
    [mail] = mailoutbox
    assert mail.subject.startswith("[Roost] ")
    assert "https://roost.example/accounts/password/reset/key/" in mail.body
    assert "testserver" not in mail.body
