"""Whose account a provisioned user is, and what groups do to it."""

import json
from zipfile import ZipFile

from allauth.account.models import EmailAddress

from apps.accounts.models import User
from apps.accounts.services import edit_profile
from apps.accounts.sign_on import identities
from apps.accounts.viewers import viewer_for_user
from apps.core.site import update_site
from apps.mailings.models import Mailing, Topic
from apps.moderation.permissions import Rank, rank_of
from apps.scim.models import ScimUser
from apps.scim.selectors import provisioned_member
from tests.factories import TweetFactory
from tests.helpers import at_once
from tests.scim.client import Provider, account, link, listed, op
from tests.transfer.helpers import erase, exported, leave

ADDRESS = [{"type": "work", "value": "ana@example.org"}]


def signing_on(subject="new", object_id="", name=""):
    linked = User.objects.filter(id__in=identities().values("user"))
    return provisioned_member(subject=subject, object_id=object_id, name=name, linked=linked)


def test_the_preferred_language_is_only_a_first_value(scim):
    zoe = scim.user(preferredLanguage="it, ja-JP;q=0.8")
    scim.put(zoe, preferredLanguage="de")
    assert account(zoe).language == "ja"


def test_a_first_sign_on_finds_the_provisioned_account(scim):
    zoe = scim.user(externalId="z1")
    member = account(zoe)
    assert signing_on("z1") == signing_on(object_id="z1") == member
    assert signing_on(name="Zoe@example.org") == member
    assert signing_on(name="zoe") is None
    scim.delete(zoe)
    assert signing_on("z1").left_at
    successor = account(scim.user(externalId="z2"))
    assert signing_on(name="zoe@example.org") == successor != member
    link(successor, "z2")
    assert signing_on("z2") is None


def test_who_signed_on_first_keeps_their_account(scim, ana, ben, cai, settings):
    link(ana, "a")
    link(ben, "b", object_id="oid")
    link(cai, "c", name="cai@example.org")
    edit_profile(user_id=ana.id, display_name="Ana, as she likes it")
    users = [
        scim.user("one", externalId="a", displayName="Smith, Ana"),
        scim.user("two", externalId="oid", displayName="Ben B."),
        scim.user("Cai@example.org", externalId="nickname"),
    ]
    assert [account(user).id for user in users] == [ana.id, ben.id, cai.id]
    assert [account(user).display_name for user in users] == ["Ana, as she likes it", "Ben B.", ""]

    scim.delete(users[2])
    assert account(scim.user("cai@example.org", externalId="a new hire")).id != cai.id
    settings.ROOST_OIDC_ISSUER = "https://another.example.org"
    assert signing_on("a", name="one") is None


def test_neither_a_handle_nor_an_address_takes_over_a_local_account(scim, ana, boss):
    assert account(scim.user(boss.username)).username == f"{boss.username}2"
    EmailAddress.objects.create(user_id=ana.id, email="ana@example.org", verified=True)
    refusal = scim.user("ana@example.org", 409, emails=ADDRESS)
    assert "@ana has this address" in refusal["detail"]
    zoe = scim.user()
    scim.put(zoe, emails=ADDRESS)
    assert account(zoe).email == ""

    link(ana, name="ana@example.org")
    assert account(scim.user("ana@example.org", emails=ADDRESS)).id == ana.id


def test_a_corrected_mapping_joins_two_accounts(scim, ana):
    link(ana, "a")
    user = scim.user("ana@example.org", externalId="nickname", emails=ADDRESS)
    spare = account(user)
    scim.patch(user, op("replace", "externalId", "a"))
    scim.set_active(user, False)
    spare.refresh_from_db()
    assert (account(user).id, bool(account(user).left_at)) == (ana.id, True)
    assert (spare.is_active, spare.email) == (False, "")


def test_a_deleted_user_gets_their_account_back_and_a_namesake_does_not(scim):
    first = scim.user(externalId="1", emails=ADDRESS)
    member = account(first)
    scim.delete(first)
    again = scim.user(externalId="1", emails=ADDRESS)
    assert (account(again), account(again).left_at) == (member, None)
    scim.delete(again)
    namesake = account(scim.user(externalId="2", emails=ADDRESS))
    member.refresh_from_db()
    assert (namesake.username, namesake.email) == ("zoe2", "ana@example.org")
    assert (member.email, bool(member.left_at)) == ("", True)


def test_a_request_that_is_sent_twice_at_once_makes_one_account(scim):
    def send():
        body = {"schemas": ["urn:ietf:params:scim:schemas:core:2.0:User"], "userName": "zoe"}
        return Provider().http.post("/scim/v2/Users", body, "application/json").status_code

    assert sorted(at_once(send, send)) == [201, 409]
    assert User.objects.count() == 1


def test_only_a_members_only_site_lists_those_who_were_provisioned(scim):
    assert account(scim.user()).discoverable is None
    update_site(members_only=True)
    assert account(scim.user("kim")).discoverable is True


def test_mail_starts_at_the_first_sign_in(scim, client):
    member = account(scim.user(emails=ADDRESS))
    assert not Mailing.objects.exists()
    client.force_login(member)
    assert set(Mailing.objects.values_list("topic", flat=True)) == set(Topic)


def test_a_group_gives_and_takes_the_moderators_role(scim, boss, settings):
    settings.ROOST_MODERATOR_GROUPS = frozenset({"wardens", "g2"})
    zoe, kim = scim.user(), scim.user("kim")
    ids = [account(zoe).id, account(kim).id]

    def moderators():
        return [rank_of(id_) == Rank.MODERATOR for id_ in ids]

    group, by_id = scim.group("Staff", zoe), scim.group("Others", kim, externalId="G2")
    assert moderators() == [False, True]
    scim.patch(group, op("replace", "displayName", "Wardens"), op("add", "members", listed(kim)))
    scim.delete(by_id)
    assert moderators() == [True, True]
    scim.patch(group, op("remove", "members", listed(kim)))
    assert moderators() == [True, False]
    scim.put(group, displayName="Staff", members=listed(zoe, kim))
    assert moderators() == [False, False]
    scim.patch(group, op("replace", "displayName", "Wardens"))
    scim.delete(kim)
    assert scim.members(group) == {zoe["id"]}
    scim.delete(group)
    assert not User.objects.filter(id__in=ids, is_staff=True).exists()


def test_export_and_erasure_cover_what_was_provisioned(scim, ana):
    user = scim.adopt(ana)
    scim.put(user, title="Ringer", emails=ADDRESS)
    group = scim.group("Staff", user)
    TweetFactory(actor=ana)
    kept = json.loads(ZipFile(exported(viewer_for_user(ana.id))).read("provisioning.json"))
    assert (kept["title"], kept["groups"]) == ("Ringer", ["Staff"])

    leave(ana)
    scim.set_active(user, False)
    scim.set_active(user, True)
    assert not account(user).is_active
    erase()
    assert not ScimUser.objects.exists()
    scim.put(user, 404)
    scim.put(group, members=listed(user))
    assert scim.members(group) == set()
    anew = account(scim.user("ana@example.org", externalId="ana", emails=ADDRESS))
    assert anew.id != ana.id
    assert (anew.tweet_count, anew.email) == (0, "ana@example.org")
