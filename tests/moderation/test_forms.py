"""Forms that arrive twice, or long after they were drawn."""

import re
from html import unescape

import pytest
from django.db import transaction
from django.utils.html import escape

from apps.accounts.models import Invitation, User
from apps.accounts.services import edit_profile, rename
from apps.backoffice.screens.site_settings import SiteForm
from apps.core.models import Site
from apps.moderation import services
from apps.moderation.models import Appeal, Case, FilterRule, LogEntry, Note, Sanction
from apps.moderation.targets import Target
from apps.tweets.models import Tweet
from tests.factories import TweetFactory
from tests.helpers import at_once
from tests.moderation import test_admin
from tests.moderation.helpers import drawn, fields_in, reported, sanctioned, signed_in
from tests.moderation.test_admin import FIELDS, contents, model_admins, page, root

busy = test_admin.busy

TWICE = "nothing was done twice"


@pytest.mark.slow
def test_every_act_is_done_once_and_says_so_the_second_time(busy, boss):
    client = signed_in(boss)
    for model, model_admin in model_admins():
        for act in model_admin.admin_actions:
            for pk in model.objects.order_by("pk").values_list("pk", flat=True):
                url = f"{root(model)}do/{act.name}/?id={pk}"
                form = drawn(client, url) | FIELDS
                with transaction.atomic():
                    if is_done := client.post(url, form).status_code == 302:
                        before = contents(), LogEntry.objects.count()
                        said = client.post(url, form, follow=True).text
                        assert (contents(), LogEntry.objects.count()) == before, url
                        assert f"{act.label}: done. The form arrived twice" in said, url
                    transaction.set_rollback(True)
                if is_done:
                    break
            else:
                pytest.fail(f"{act.name} did nothing to any {model.__name__}")


@pytest.mark.parametrize(("act", "model"), [("warn", Sanction), ("note", Note)])
def test_two_racing_requests_act_once_on_each_row(ana, ben, cai, mod, mod_client, act, model):
    url = f"{root(User)}do/{act}/?id={ana.id}&id={ben.id}&id={cai.id}"
    form = drawn(mod_client, url) | FIELDS
    clients = [signed_in(mod), signed_in(mod)]
    answers = at_once(*(lambda one=one: one.post(url, form, follow=True) for one in clients))
    assert model.objects.count() == 3
    assert all("done for 3" in answer.text for answer in answers)


def test_racing_decisions_and_verdicts_both_say_what_was_done(ana, ben, mod, mod_client):
    def twice(url, **typed):
        form = drawn(mod_client, url) | typed
        clients = [signed_in(mod), signed_in(mod)]
        answers = at_once(*(lambda one=one: one.post(url, form, follow=True) for one in clients))
        assert sorted(TWICE in answer.text for answer in answers) == [False, True]
        return "".join(answer.text for answer in answers)

    case = page(Case, reported(ben, user_id=ana.id))
    assert twice(case, account="suspension", reason="No.").count("Upheld the report") == 2
    appeal = services.appeal(actor=ana, sanction_id=Sanction.objects.get().id, text="Why?")
    assert twice(page(Appeal, appeal), decision="grant").count("Granted the appeal") == 2


def test_a_new_or_changed_form_is_not_taken_for_a_repeat(boss):
    client, url = signed_in(boss), f"{root(Invitation)}do/invite/"
    form = drawn(client, url)
    client.post(url, form)
    client.post(url, drawn(client, url))
    client.post(url, form | {"note": "For Dee"})
    assert Invitation.objects.count() == 3


def test_a_refused_form_can_be_sent_again(ana, mod, mod_client):
    target = Target("tweet", ana.id, TweetFactory(actor=ana))
    url = f"{root(Tweet)}do/restore/?id={target.post_id}"
    form = drawn(mod_client, url)
    assert "nothing to undo" in mod_client.post(url, form).text
    services.sanction(actor=mod, target=target, measure="removal", reason="No.")
    assert TWICE not in mod_client.post(url, form, follow=True).text
    assert Tweet.objects.get().removed_at is None


def test_the_same_suspension_from_a_second_form_is_refused(ana, mod_client):
    url = f"{root(User)}do/suspend/?id={ana.id}"
    for term in ("7", "30", "30"):
        answer = mod_client.post(url, drawn(mod_client, url) | {"reason": "No.", "term": term})
    assert "already in force" in answer.text
    assert Sanction.objects.count() == 2


def test_a_row_that_a_colleague_dealt_with_is_no_missing_page(mod, mod_client):
    services.add_rules(actor=mod, scope="word", patterns=["scam"], effect="flag")
    rule = FilterRule.objects.get()
    url = f"{root(FilterRule)}do/drop/?id={rule.id}"
    form = drawn(mod_client, url)
    services.drop_rule(actor=mod, rule_id=rule.id)
    assert "somebody has dealt with it" in mod_client.post(url, form).text


def test_an_appeal_that_is_sent_twice_is_acknowledged_twice(ana, mod):
    url = f"/settings/standing/{sanctioned(mod, ana, 'suspension').id}/appeal/"
    clients, form = [signed_in(ana), signed_in(ana)], {"text": "Not me.\r\nReally. "}
    answers = at_once(*(lambda one=one: one.post(url, form, follow=True) for one in clients))
    assert all("Your appeal was sent." in answer.text for answer in answers)
    assert Appeal.objects.count() == 1


def test_a_stale_settings_form_changes_only_what_was_touched(boss):
    client, url = signed_in(boss), root(Site)
    services.change_site(actor=boss, rules="Be kind\nNo spam", description="Old")
    stale = drawn(client, url) | {"description": ""}
    newer = {"name": "Wrens", "rules": "Be fair", "sign_ups": "closed", "members_only": True}
    services.change_site(actor=boss, **newer)
    # The form that comes back with an error is as stale as the one that was sent.
    refused = client.post(url, stale | {"description": "x" * 1001}).text
    assert 'name="initial-sign_ups" value="open"' in refused
    client.post(url, stale)
    assert Site.objects.values(*newer, "description").get() == newer | {"description": ""}

    client.post(url, {k: v for k, v in drawn(client, url).items() if k != "members_only"})
    assert not Site.objects.get().members_only


def test_a_stale_profile_form_changes_only_what_was_touched(ana, mod_client):
    edit_profile(user_id=ana.id, display_name="Slur", bio="Old\nbio")
    url = f"{root(User)}do/edit/?id={ana.id}"
    stale = drawn(mod_client, url)
    edit_profile(user_id=ana.id, bio="New bio", link="example.org")
    rename(user_id=ana.id, username="anna")
    mod_client.post(url, stale | {"display_name": "", "reason": "No slurs."})
    profile = User.objects.values_list("username", "display_name", "bio", "link").get(id=ana.id)
    assert profile == ("anna", "", "New bio", "https://example.org")
    assert Sanction.objects.get().reason == "Your profile was edited (name). No slurs."


def test_a_field_that_both_changed_is_shown_before_it_is_replaced(ana, boss):
    client, url = signed_in(boss), f"{root(User)}do/edit/?id={ana.id}"
    edit_profile(user_id=ana.id, bio="Old\nslur")
    stale = drawn(client, url) | {"bio": "Old", "link": "example.org", "reason": "No slurs."}
    edit_profile(user_id=ana.id, bio="New\nbio")
    refused = client.post(url, stale).text
    assert "somebody changed this to “New\nbio”" in refused
    assert (User.objects.get(id=ana.id).bio, Sanction.objects.count()) == ("New\nbio", 0)

    again = {name: value.replace("\n", "\r\n") for name, value in fields_in(refused).items()}
    client.post(url, again)
    assert User.objects.get(id=ana.id).bio == "Old"
    assert TWICE in client.post(url, again, follow=True).text

    stale = drawn(client, root(Site)) | {"sign_ups": "approval"}
    services.change_site(actor=boss, sign_ups="closed")
    assert "somebody changed this" in client.post(root(Site), stale).text
    assert Site.objects.get().sign_ups == "closed"


def test_a_dismissal_waits_for_words_that_its_page_did_not_show(ana, ben, cai, mod_client):
    url = page(Case, reported(ben, user_id=ana.id))
    stale = drawn(mod_client, url)
    services.report(actor=cai, user_id=ana.id, category="abuse", note="She has my address.")
    refused = mod_client.post(url, stale | {"decision": "stop"}).text
    assert "She has my address." in refused
    assert Case.objects.get().outcome == "open"
    mod_client.post(url, fields_in(refused) | {"decision": "stop"})
    assert Case.objects.get().outcome == "dismissed"


def test_cleaning_up_everyone_who_matches_keeps_to_the_tab(ana, ben, cai, mod, mod_client):
    def offered(list_url):
        link = re.search(r'href="([^"]*)">Clean up everyone', mod_client.get(list_url).text)[1]
        accounts = drawn(mod_client, unescape(link))["accounts"]
        return [line.split()[0] for line in accounts.splitlines()]

    tweets = [TweetFactory(actor=one, text="Cheap pills") for one in (ana, ben, cai)]
    target = Target("tweet", ben.id, tweets[1])
    services.sanction(actor=mod, target=target, measure="removal", reason="Spam.")
    assert offered(f"{root(Tweet)}?q=pills") == ["ana", "ben", "cai"]
    assert offered(f"{root(Tweet)}?show=removed&q=pills") == ["ben"]

    User.objects.update(display_name="Pills")
    sanctioned(mod, cai, "read_only")
    assert offered(f"{root(User)}?show=read_only&q=pills") == ["cai"]


def test_the_sites_settings_show_every_field_with_its_help(boss):
    html = signed_in(boss).get(root(Site)).text
    for field in SiteForm():
        assert f'name="{field.name}"' in html
        assert escape(str(field.help_text)) in html
