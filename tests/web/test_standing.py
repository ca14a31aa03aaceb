"""Reports, sanctions and appeals, from the member's side."""

from datetime import timedelta

import pytest

from apps.follows.services import block, set_protected
from apps.moderation import services
from apps.moderation.models import Appeal, Case, Report
from apps.moderation.targets import Target
from tests.factories import PASSWORD, CommentFactory, TweetFactory
from tests.helpers import run_jobs
from tests.moderation import conftest
from tests.moderation.helpers import reported, sanctioned

boss, mod = conftest.boss, conftest.mod

STANDING = "/settings/standing/"


def test_a_handle_or_a_link_is_reported_across_a_block(browse, ana, ben):
    tweet = TweetFactory(actor=ben, text="Nasty")
    comment = CommentFactory(actor=ben, tweet_id=tweet, text="Nasty too")
    client = browse(ana)
    assert "Nasty" in client.get("/report", {"about": f"/@ben/{tweet}"}).text
    block(actor=ben, user_id=ana.id)

    for about, target in {
        "@Ben": ("account", None),
        "ben": ("account", None),
        f"/@former?u={ben.id}": ("account", None),
        f"http://testserver/@ben/{tweet}?sort=new#comment": ("tweet", tweet),
        f"/comments/{comment}": ("comment", comment),
    }.items():
        assert "Nasty" not in client.get("/report", {"about": about}).text
        page = client.post("/report", {"about": about, "category": "abuse"}, follow=True).text
        assert "Waiting for a moderator" in page
        assert list(Case.objects.values_list("kind", "post_id", "member")) == [(*target, ben.id)]
        Case.objects.all().delete()


def test_a_refused_report_keeps_its_note(browse, ana, ben, cai):
    public, secret, client = TweetFactory(actor=cai), TweetFactory(actor=ben), browse(ana)
    set_protected(actor=ben, protected=True)
    elsewhere = f"https://example.org/@cai/{public}"
    for about in ("@nobody", "/explore", "http://[", elsewhere, f"/@ben/{secret}", "/tweets/1"):
        form = {"about": about, "category": "spam", "note": "My long account"}
        response = client.post("/report", form)
        assert response.status_code == 400
        assert "was found by that name or link" in response.text
        assert "My long account" in response.text
    refusal = client.post("/report", form | {"about": "ana"}, headers={"HX-Request": "true"})
    assert (refusal.status_code, refusal.text) == (400, "You cannot report yourself.")
    assert not Report.objects.exists()


def test_a_reporter_hears_the_outcome(browse, mod, ana, ben):
    services.dismiss(actor=mod, case_id=reported(ana, user_id=ben.id))
    run_jobs()
    assert "/settings/reports/" in browse(ana).get("/notifications").text
    assert "No rule was broken" in browse(ana).get("/settings/reports/").text
    assert "reported nothing" in browse(ben).get("/settings/reports/").text


def test_a_removal_is_shown_with_its_reason_and_appealed_once(browse, mod, ana, ben):
    client = browse(ana)
    assert "All is well" in client.get(STANDING).text
    target = Target("tweet", ana.id, TweetFactory(actor=ana, text="Edgy joke"))
    removal = services.sanction(actor=mod, target=target, measure="removal", reason="Rule 3.")
    appeal, page = f"{STANDING}{removal.id}/appeal/", client.get(STANDING).text
    assert all(part in page for part in ("Your tweet was removed", "Edgy joke", "Rule 3.", appeal))
    assert "mina" not in page
    assert browse(ben).get(appeal).status_code == 404

    assert "y" * 2001 in client.post(appeal, {"text": "y" * 2001}).text
    page = client.post(appeal, {"text": "A quotation."}, follow=True).text
    assert "A quotation." in page
    assert appeal not in page
    assert "already appealed" in client.post(appeal, {"text": "Again"}).text

    services.decide_appeal(actor=mod, appeal_id=Appeal.objects.get().id, grant=True, answer="Sorry")
    assert all(part in client.get(STANDING).text for part in ("Reversed", "Granted", "Sorry"))


def test_a_read_only_member_is_told_instead_of_offered_a_composer(browse, mod, ana, ben):
    client, paths = browse(ana), ("/", f"/@ben/{TweetFactory(actor=ben)}")
    assert not any("read-only" in client.get(path).text for path in paths)
    sanctioned(mod, ana, "read_only", timedelta(days=1))
    for path in paths:
        page = client.get(path).text
        assert "Your account is read-only" in page
        assert "<textarea" not in page


@pytest.mark.parametrize("signs_in_afterwards", [False, True])
def test_a_suspended_member_can_only_read_why_appeal_export_or_leave(
    browse, mod, ana, signs_in_afterwards
):
    client = browse(None if signs_in_afterwards else ana)
    suspension = sanctioned(mod, ana, "suspension")
    if signs_in_afterwards:
        client.post("/accounts/login/", {"login": "ana", "password": PASSWORD})

    for path in ("/", "/@mina", "/search?q=a", "/settings/", "/settings/tokens/"):
        assert client.get(path)["Location"] == STANDING
    assert client.get("/newer?since_id=0", headers={"HX-Request": "true"}).status_code == 403
    page = client.get(STANDING).text
    assert "Rule 3." in page
    assert "/settings/tokens/" not in page
    for path in ("/settings/export/", "/settings/delete/", "/about"):
        assert path in page
        assert client.get(path).status_code == 200
    client.post(f"{STANDING}{suspension.id}/appeal/", {"text": "Not me."})

    services.decide_appeal(actor=mod, appeal_id=Appeal.objects.get().id, grant=True)
    assert client.get("/").status_code == 200


def test_only_a_moderator_sees_that_work_waits(browse, mod, ana, ben):
    badge = '<span>Admin</span><b class="badge">1</b>'
    assert badge not in browse(mod).get("/").text
    reported(ana, user_id=ben.id)
    assert badge in browse(mod).get("/").text
    assert "/admin/" not in browse(ana).get("/").text


def test_a_drawn_avatar_does_not_ask_who_is_signed_in(browse, ana, django_assert_num_queries):
    client = browse(ana)
    with django_assert_num_queries(0):
        assert client.get("/avatars/1.svg").status_code == 200
