"""What is sent or stored is in its reader's language, and never in that of whoever caused it."""

import json
from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.db import transaction
from django.db.models.functions import Now
from django.utils import translation

from apps.accounts.models import User
from apps.accounts.services.mailed_invitations import invite_addresses
from apps.core.site import update_site
from apps.moderation import services as moderation
from apps.moderation.models import LogEntry
from apps.notifications.services import give_notice
from tests.factories import PASSWORD, TweetFactory, fresh, member
from tests.helpers import run_jobs
from tests.mailings.helpers import next_morning, stay_away, subscriber
from tests.membership.mailbox import delivered, member_at
from tests.moderation.helpers import reported, sanctioned, signed_in
from tests.push.helpers import by_token, deliver
from tests.streams.clients import command, receive, token_of, websocket

pytestmark = pytest.mark.usefixtures("two_more")


def speaks(viewer, code):
    User.objects.filter(id=viewer.id).update(language=code)
    return fresh(viewer)


def test_a_decision_is_mailed_and_pushed_in_the_members_language(mod, with_mail, service):
    carl = speaks(member_at("carl", "carl@example.org", confirmed=True), "he")
    with translation.override("nl"):
        sanctioned(mod, carl, "warning")
        assert translation.get_language() == "nl"
    [message] = delivered()
    html = message.alternatives[0][0]
    assert "he: The moderators wrote: Rule 3." in message.body
    assert ('<html lang="he" dir="rtl">' in html, "he: Open the link" in html) == (True, True)
    assert message.extra_headers["Content-Language"] == "he"

    device = by_token(carl, service)
    give_notice(recipient_id=carl.id, link="/settings/standing/")
    deliver()
    [push] = device.take()
    assert push["title"] == "he: The moderators have news for you"
    assert (push["language"], push["direction"]) == ("he", "rtl")


def test_without_a_setting_mail_is_in_the_language_of_the_last_sign_in(browse, with_mail):
    member_at("carl", "carl@example.org", confirmed=True)
    form = {"login": "carl", "password": PASSWORD}
    browse().post("/accounts/login/", form, headers={"Accept-Language": "nl-BE"})
    asked = {"email": "carl@example.org"}
    browse().post("/accounts/password/reset/", asked, headers={"Accept-Language": "he"})
    assert [each.subject for each in delivered()] == ["[Roost] nl: Choose a new password"]


def test_a_newcomer_is_mailed_in_their_browsers_language_and_an_invitee_in_the_sites(
    browse, with_mail
):
    update_site(language="he")
    form = {"username": "zoe", "email": "zoe@example.org", "password1": PASSWORD}
    browse().post("/accounts/signup/", form, headers={"Accept-Language": "nl"})
    assert [each.extra_headers["Content-Language"] for each in delivered()] == ["nl"]
    with translation.override("nl"):
        invite_addresses(addresses=["new@example.org"], message="", term=timedelta(days=1))
    assert [each.subject for each in delivered()] == ["[Roost] he: You are invited to join Roost"]


def test_each_digest_of_one_turn_has_its_own_language(ana, with_mail):
    for code in ("nl", "en", "he"):
        stay_away(speaks(subscriber(f"in_{code}", ana), code))
    TweetFactory(actor=ana)
    run_jobs()
    links = {each.to[0]: each.body.partition("Go to Home")[0][-4:] for each in next_morning()}
    assert (links["in_nl@example.org"], links["in_he@example.org"]) == ("nl: ", "he: ")
    assert ": " not in links["in_en@example.org"]


def test_a_mention_does_not_decide_the_direction_of_a_mailed_post(ana, with_mail):
    stay_away(subscriber("reader", ana))
    TweetFactory(actor=ana, text="@ana <b>مرحبا example.com/a <")
    run_jobs()
    [message] = next_morning()
    expected = '<span dir="ltr">@ana</span> &lt;b&gt;مرحبا '
    expected += '<span dir="ltr">example.com/a</span> &lt;'
    assert f'">{expected}</p>' in message.alternatives[0][0]


def test_each_moderator_reads_the_log_in_their_own_language(boss, mod, ana):
    case = reported(member("cai"), tweet_id=TweetFactory(actor=ana))
    with translation.override("nl"):
        moderation.dismiss(actor=mod, case_id=getattr(case, "id", case), stop_repeats=True)
    LogEntry.objects.create(deed="change_site", detail="As an earlier release wrote it")
    page = signed_in(speaks(boss, "he")).get("/admin/moderation/logentry/").text
    assert '<html lang="he" dir="rtl">' in page
    assert "he: Repeat reports are stopped." in page
    assert "As an earlier release wrote it" in page
    assert LogEntry.objects.get(deed="dismiss").detail == "Repeat reports are stopped."


def test_streams_that_are_served_together_each_have_their_own_language(serve, ana):
    port, readers = serve().port, [member(language=code) for code in ("nl", "en", "he")]
    with ExitStack() as stack:
        queries = [f"stream=public&access_token={token_of(each)}" for each in readers]
        sockets = [stack.enter_context(websocket(port, query)) for query in queries]
        for socket in sockets:
            command(socket, "subscribe", "public")
        with transaction.atomic():
            TweetFactory(actor=ana)
            User.objects.filter(id=ana.id).update(left_at=Now())
        statuses = [json.loads(receive(socket)["payload"]) for socket in sockets]
    names = [status["account"]["display_name"] for status in statuses]
    assert names == [f"{prefix}ana (former member)" for prefix in ("nl: ", "", "he: ")]
