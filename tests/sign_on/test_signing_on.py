"""Whose account a sign-on gives, against a real provider."""

import json
from io import BytesIO
from urllib.parse import parse_qsl, urlsplit
from zipfile import ZipFile

import pytest
from allauth.mfa.totp.internal.auth import TOTP
from django.test import Client
from django.utils import timezone

from apps.accounts.addresses import confirmed_address
from apps.accounts.models import Identity, User
from apps.accounts.services import set_active
from apps.core.errors import Forbidden
from apps.core.site import update_site
from apps.moderation.permissions import Rank, rank_of
from apps.scim.models import ScimUser
from apps.sign_on.claims import read_claims
from apps.sign_on.discovery import ProviderError
from apps.sign_on.issuer import GOOGLE
from apps.sign_on.services import member_for
from apps.transfer.exporting import write_export
from launcher.ports import free_port
from tests.sign_on.helpers import link, sign_on, who, with_password

ZOE = {"email": "Zoe.Ng@example.org", "email_verified": True, "name": "Zoë Ng"}


def test_the_first_sign_on_makes_the_member_and_a_new_address_keeps_them(provider, with_mail):
    update_site(members_only=True, sign_ups="invitation")
    assert "/accounts/sign-on/?next=/lists" in Client().get("/lists", follow=True).text
    client = sign_on(provider, "1", then="/lists", locale="pt-PT", **ZOE)
    zoe = who(client)
    assert client.answer.url == "/lists"
    assert (zoe.username, zoe.display_name, zoe.language) == ("zoe_ng", "Zoë Ng", "pt-br")
    assert confirmed_address(zoe.id) == "zoe.ng@example.org"
    assert not zoe.has_usable_password()

    assert who(sign_on(provider, "1", email="zoe.wu@example.org")) == zoe
    assert confirmed_address(zoe.id) == "zoe.wu@example.org"
    # Her present address, given to somebody else, opens nothing of hers.
    other = who(sign_on(provider, "2", email="zoe.wu@example.org"))
    assert other != zoe
    assert (other.email, confirmed_address(zoe.id)) == ("", "zoe.wu@example.org")

    write_export(zoe, file := BytesIO())
    [exported] = json.loads(ZipFile(file).read("sign_on.json"))
    assert (exported["issuer"], exported["subject"]) == (provider.url, "1")


def test_a_matching_address_or_handle_never_signs_in_as_a_local_member(provider, carl):
    client = sign_on(provider, "1", email="carl@example.org")
    assert (client.answer.status_code, who(client)) == (409, None)
    assert "sign in with its password" in client.answer.text
    assert who(sign_on(provider, "2", preferred_username="carl")).username == "carl2"
    unverified = who(sign_on(provider, "3", email="carl@example.org", email_verified=False))
    assert (unverified.username, unverified.email) == ("member", "")


def test_the_same_subject_at_another_issuer_is_another_person(provider, settings):
    first = who(sign_on(provider, "1", name="Ada"))
    settings.ROOST_OIDC_ISSUER = provider.url.replace("127.0.0.1", "localhost")
    assert who(sign_on(provider, "1", name="Ada")) not in (first, None)


@pytest.mark.parametrize(
    "claims", [{"iss": "https://id.example.org"}, {"aud": "another"}, {"exp": 1}, {"nonce": "old"}]
)
def test_a_token_that_was_not_made_for_this_sign_on_is_refused(provider, claims, caplog):
    client = sign_on(provider, "1", **claims)
    assert (client.answer.status_code, User.objects.count()) == (424, 0)
    assert "Single sign-on failed" in caplog.text


def test_a_provider_that_is_down_or_names_another_issuer_gets_a_page(provider, settings, caplog):
    for issuer, logged in (
        (f"http://127.0.0.1:{free_port()}", "cannot be reached"),
        (f"{provider.url}/realm", "status 404"),
        (provider.url.replace("http", "HTTP"), "says that its issuer is"),
    ):
        settings.ROOST_OIDC_ISSUER = issuer
        answer = Client().get("/accounts/sign-on/?next=/lists")
        assert answer.status_code == 424
        assert "next=%2Flists" in answer.text
        assert logged in caplog.text


def test_the_way_back_works_once_and_only_in_the_browser_that_set_out(provider):
    client = Client()
    address = client.get("/accounts/sign-on/?next=//example.org&scope=all").url
    asked = dict(parse_qsl(urlsplit(address).query))
    assert set(asked["scope"].split()) == {"openid", "profile", "email"}
    assert asked["code_challenge_method"] == "S256"
    back = provider.answer(address, sub="ada@example.org")
    assert Client().get(back).status_code == 400
    assert client.get(back).url == client.get(back).url == "/"
    assert User.objects.get() == who(client)

    client = Client()
    denied = client.get(provider.answer(client.get("/accounts/sign-on/").url, action="deny"))
    assert denied.status_code in (400, 403)
    for query in ("error=access_denied", "error=invalid_scope", "code=wrong", "code=%00"):
        state = dict(parse_qsl(urlsplit(client.get("/accounts/sign-on/").url).query))["state"]
        answer = client.get(f"/accounts/sign-on/callback/?state={state}&{query}")
        assert answer.status_code == (403 if "denied" in query else 424)


def test_odd_claims_make_a_member_all_the_same(provider):
    odd = {"name": "\u200b", "email": "no address", "preferred_username": "a\x00", "groups": 7}
    made = who(sign_on(provider, "s" * 255, **odd))
    assert (made.username, made.display_name, made.email) == ("member", "", "")
    assert who(sign_on(provider, "2", name="Ada " * 50)).display_name.startswith("Ada Ada")
    with pytest.raises(ProviderError, match="different people"):
        read_claims({"sub": "1"}, {"sub": "2"})


def test_who_is_shut_out_stays_out(provider):
    ada = who(sign_on(provider, "1"))
    set_active(user_id=ada.id, active=False)
    assert who(sign_on(provider, "1")) is None
    update_site(sign_ups="closed")
    assert "not taking new members" in sign_on(provider, "2").answer.text
    assert User.objects.count() == 1


def test_a_provisioned_member_and_their_first_sign_on_are_one_account(provider, ana, ben, cai):
    update_site(sign_ups="closed")
    for each in (ana, ben):
        ScimUser.objects.create(
            member_id=each.id, name=each.username, external_id=f"oid-{each.id}", attributes={}
        )
    # Linked to another account than the one in use, it would be out of the directory's reach.
    User.objects.filter(id=ana.id).update(last_login=timezone.now())
    assert link(with_password("cai"), provider, "1", oid=f"oid-{ana.id}").status_code == 409
    assert who(sign_on(provider, "1", oid=f"oid-{ana.id}")).id == ana.id
    assert who(sign_on(provider, "2", preferred_username="ana")) is None

    User.objects.update(left_at=timezone.now())
    assert who(sign_on(provider, "1")) is None
    assert who(sign_on(provider, "3", preferred_username="Ben")) is None
    assert Identity.objects.count() == 1


def test_a_member_links_the_sign_on_of_a_provisioned_account_that_is_unused(provider, ana, ben):
    ScimUser.objects.create(member_id=ben.id, name="ana", external_id="1", attributes={})
    link(with_password("ana"), provider, "1")
    assert who(sign_on(provider, "1")).id == ana.id


def test_only_verified_addresses_at_the_sites_domains_join_or_link(provider, ana):
    update_site(email_domains="example.org")
    for claims in (
        {"email": "eve@example.org.example.com"},
        {"email": "eve@example.org", "email_verified": "false"},
        {"preferred_username": "eve@example.org", "hd": "example.org"},
    ):
        assert "accounts at example.org" in sign_on(provider, "1", **claims).answer.text
        assert link(with_password("ana"), provider, "1", **claims).status_code == 403
    assert (User.objects.count(), Identity.objects.count()) == (1, 0)
    assert who(sign_on(provider, "2", preferred_username="bo@example.org", tid="entra"))
    zoe = who(sign_on(provider, "3", **ZOE))
    assert who(sign_on(provider, "3", email="zoe@example.com")).id == zoe.id


def test_google_answers_for_a_domain_only_with_hd(db, settings):
    def join(**said):
        return member_for(read_claims({"sub": "1", **ZOE, **said}, {}))

    settings.ROOST_OIDC_ISSUER = GOOGLE
    update_site(sign_ups="invitation")
    with pytest.raises(Forbidden, match="yet to list"):
        join(hd="example.org")
    update_site(email_domains="example.org")
    for said in ({}, {"hd": "example.com"}):
        with pytest.raises(Forbidden, match="verified accounts"):
            join(**said)
    assert join(hd="example.org").username == "zoe_ng"


def test_groups_give_and_take_the_moderators_role(provider, settings):
    settings.ROOST_MODERATOR_GROUPS = {"mods"}
    client = sign_on(provider, "1", groups=["Staff", "Mods"])
    assert client.get("/admin/").status_code == 200
    sign_on(provider, "1")
    assert rank_of(who(client).id) == Rank.MEMBER


def test_the_second_factor_is_left_to_the_provider(provider, ana):
    link(with_password("ana"), provider, "1")
    TOTP.activate(User.objects.get(id=ana.id), "A" * 32)
    assert who(sign_on(provider, "1")).id == ana.id
    assert with_password("ana").answer.url == "/accounts/two-factor/"


def test_a_site_without_a_provider_offers_none(browse, ana):
    assert (
        "sign-on" not in browse().get("/accounts/login/").text + browse(ana).get("/settings/").text
    )
    for path in ("/accounts/sign-on/", "/accounts/sign-on/callback/", "/settings/sign-on/"):
        assert browse(ana).get(path).status_code == 404
