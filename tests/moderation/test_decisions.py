"""What one decision tells each member, and what becomes of reports afterwards."""

import json
from zipfile import ZipFile

import pytest
from allauth.account.models import EmailAddress

from apps.moderation import selectors, services
from apps.moderation.models import Appeal, Case, Report, Sanction
from apps.moderation.targets import Target
from apps.notifications.models import Notification
from apps.tweets.models import Tweet
from tests.api.client import Api
from tests.factories import CommentFactory, TweetFactory, fresh
from tests.helpers import pages, run_jobs
from tests.moderation.helpers import is_shown, reported, sanctioned, signed_in, standing
from tests.transfer.helpers import exported

STANDING, REPORTS = "/settings/standing/", "/settings/reports/"
REASON = "You called Ben a slur."


@pytest.fixture
def told(ana, cai, mailoutbox):
    """`told(member)` is their mail so far, and the links of their notices."""
    for one in (ana, cai):
        address = f"{one.username}@example.org"
        EmailAddress.objects.create(user_id=one.id, email=address, verified=True)

    def of(viewer):
        run_jobs()
        notices = Notification.objects.filter(kind="notice", recipient_id=viewer.id)
        mails = [mail for mail in mailoutbox if mail.to == [f"{viewer.username}@example.org"]]
        return mails, list(notices.values_list("link", flat=True))

    return of


@pytest.fixture
def tweet(ana, ben, mod, told):
    """Ana's tweet, for which she was suspended and which was removed."""
    tweet = TweetFactory(actor=ana, text="Nasty")
    measures = ["suspension", "removal"]
    services.decide(
        actor=mod, case_id=reported(ben, tweet_id=tweet), measures=measures, reason=REASON
    )
    return tweet


def outcomes(viewer):
    return [card.outcome for card in selectors.my_reports(viewer=viewer).results]


def test_the_author_of_a_locked_thread_gets_neither_the_reason_nor_a_record(
    ana, ben, cai, mod, mod_client, told
):
    thread = TweetFactory(actor=cai)
    case = reported(ben, comment_id=CommentFactory(actor=ana, tweet_id=thread))
    measures = ["removal", "lock", "warning"]
    services.decide(actor=mod, case_id=case, measures=measures, reason=REASON)

    [mail], [link] = told(cai)
    client = signed_in(cai)
    sanctions = json.loads(ZipFile(exported(cai)).read("sanctions.json"))
    assert REASON not in mail.body + client.get(link).text
    assert "not held against you" in mail.body
    assert "not held against you" in client.get(link).text
    assert (Api(cai).all("me/standing/"), sanctions) == ([], [])
    assert "All is well" in client.get(STANDING).text
    assert "No sanctions." in mod_client.get(f"/admin/accounts/user/{cai.id}/change/").text
    [mail], _links = told(ana)
    assert REASON in mail.body
    assert "were closed" not in mail.body

    client.post(link, {"text": "My readers did nothing."})
    services.decide_appeal(actor=mod, appeal_id=Appeal.objects.get().id, grant=True)
    assert not Tweet.objects.get(id=thread).locked_by_moderator
    assert [card.appeal.verdict for card in standing(cai)] == ["granted"]
    assert [card.in_force for card in standing(ana)] == [True]


def test_a_commenters_granted_appeal_also_unlocks_the_thread(ana, ben, cai, mod, mod_client, told):
    thread = TweetFactory(actor=cai)
    case = reported(ben, comment_id=CommentFactory(actor=ana, tweet_id=thread))
    measures = ["removal", "lock", "suspension"]
    services.decide(actor=mod, case_id=case, measures=measures, reason=REASON)
    appeal = services.appeal(actor=ana, sanction_id=standing(ana)[0].id, text="A quote.")
    page = f"/admin/moderation/appeal/{appeal}/change/"
    assert "Thread lock · @cai" in mod_client.get(page).text
    mod_client.post(page, {"decision": "grant", "answer": "Sorry, Ana."})

    assert not Sanction.objects.filter(lifted_at=None).exists()
    assert not Tweet.objects.get(id=thread).locked_by_moderator
    [_locked, lifted], _links = told(cai)
    assert "lock on your tweet’s comments was lifted" in lifted.subject
    assert "Sorry, Ana." not in lifted.body


def test_a_thread_that_is_locked_by_hand_can_stay_off_the_record(cai, mod_client, told):
    url = f"/admin/tweets/tweet/do/lock/?id={TweetFactory(actor=cai)}"
    mod_client.post(url, {"reason": "It grew heated.", "blameless": "on"})
    [mail], _links = told(cai)
    assert "It grew heated.\n\nIt is not held against you." in mail.body
    assert (Tweet.objects.get().locked_by_moderator, standing(cai)) == (True, [])


def test_two_decisions_with_one_reason_each_keep_their_suspension(ana, ben, mod):
    cases = [reported(ben, tweet_id=id_) for id_ in TweetFactory.create_batch(2, actor=ana)]
    for case in cases:
        services.decide(actor=mod, case_id=case, measures=["removal", "suspension"], reason=REASON)
    appeal = services.appeal(actor=ana, sanction_id=standing(ana)[-1].id, text="A quote.")
    services.decide_appeal(actor=mod, appeal_id=appeal, grant=True)
    assert fresh(ana).suspended


def test_a_lock_shows_a_moderator_no_report_about_staff(ben, cai, boss, mod_client):
    comment = CommentFactory(actor=boss, tweet_id=TweetFactory(actor=cai))
    case = reported(ben, comment_id=comment)
    services.decide(actor=boss, case_id=case, measures=["lock"], reason=REASON)
    page = f"/admin/moderation/sanction/{Sanction.objects.get().id}/change/"
    assert f"/case/{case}/" in signed_in(boss).get(page).text
    assert f"/case/{case}/" not in mod_client.get(page).text


def test_a_decision_has_one_notice_one_entry_and_one_appeal(tweet, ana, mod, told):
    [mail], [_link] = told(ana)
    assert mail.subject == "[Roost] Your tweet was removed. Your account was suspended"
    api = Api(ana)
    [card] = api.get("me/standing/")["results"]
    assert (card["measure"], card["post_text"]) == ("suspension", "Nasty")
    assert [part["measure"] for part in card["parts"]] == ["removal", "suspension"]
    assert signed_in(ana).get(STANDING).text.count(REASON) == 1

    # A program may still hold the id of either sanction.
    removal = Sanction.objects.get(measure="removal")
    assert api.post(f"me/standing/{removal.id}/appeal/", {"text": "A quote."})["id"] == card["id"]
    api.post(f"me/standing/{card['id']}/appeal/", {"text": "A quote."}, 409)
    services.decide_appeal(actor=mod, appeal_id=Appeal.objects.get().id, grant=True)
    assert (is_shown(tweet), fresh(ana).suspended) == (True, False)
    mails, links = told(ana)
    assert ([mail.subject for mail in mails[1:]], len(links)) == (
        ["[Roost] Your appeal was granted"],
        2,
    )


def test_lifting_a_part_leaves_the_appeal_open_until_nothing_is_left(tweet, ana, mod, told):
    removal, suspension = Sanction.objects.order_by("id")
    services.appeal(actor=ana, sanction_id=suspension.id, text="A quote.")
    services.lift(actor=mod, sanction_id=suspension.id)
    [card] = standing(ana)
    assert (card.measure, card.in_force, card.appeal.verdict) == ("removal", True, "open")
    assert "Partly reversed" in signed_in(ana).get(STANDING).text
    assert "Not reversed: Your tweet was removed." in told(ana)[0][-1].body

    services.undo(actor=mod, target=Target.of(removal), measure="removal")
    [card] = standing(ana)
    assert (card.in_force, card.appeal.verdict) == (False, "granted")


def test_a_moderator_reverses_a_whole_decision_with_one_notice(tweet, ana, mod, mod_client, told):
    other = sanctioned(mod, ana, "read_only")
    mod_client.post(
        f"/admin/moderation/sanction/do/reverse/?id={Sanction.objects.earliest('id').id}",
        {"reason": "Sorry."},
    )
    assert list(Sanction.objects.filter(lifted_at=None)) == [other]
    assert [len(each) for each in told(ana)] == [3, 3]


def test_the_record_is_paged_by_whole_decisions(tweet, ana, mod):
    sanctioned(mod, ana, "warning")
    listed = pages(selectors.my_sanctions, viewer=ana, limit=1)
    assert [[len(card.parts) for card in page] for page in listed] == [[1], [2]]


def test_a_restored_post_can_be_reported_again(tweet, ben, mod):
    for sanction in Sanction.objects.order_by("id"):
        services.lift(actor=mod, sanction_id=sanction.id)
    reported(ben, tweet_id=tweet)
    assert (outcomes(ben), selectors.work_waiting(mod)) == (["open", "actioned"], 1)


@pytest.mark.parametrize("stop", [True, False])
def test_a_dismissal_does_not_outlast_a_removal(ana, ben, mod, stop):
    target = Target("tweet", ana.id, TweetFactory(actor=ana))
    services.dismiss(actor=mod, case_id=reported(ben, tweet_id=target.post_id), stop_repeats=stop)
    services.sanction(actor=mod, target=target, measure="removal", reason=REASON)
    services.undo(actor=mod, target=target, measure="removal")
    reported(ben, tweet_id=target.post_id)
    assert outcomes(ben) == ["open", "dismissed"]


def test_what_a_repeat_adds_is_kept_and_one_that_adds_nothing_is_told_so(ana, ben, mod):
    client = signed_in(ben)
    form = {"about": f"/tweets/{TweetFactory(actor=ana)}", "category": "abuse"}
    for note in ("It is about me.", "It is about me.", "It has my address."):
        assert "You will hear" in client.post("/report", form | {"note": note}, follow=True).text
    assert Report.objects.get().note == "It is about me.\n\nIt has my address."

    services.dismiss(actor=mod, case_id=Case.objects.get().id)
    said = client.post("/report", form, follow=True).text
    assert "You reported this before" in said
    assert "You will hear" not in said
    client.post("/report", form | {"note": "People have come to my door."})
    assert outcomes(ben) == ["open", "dismissed"]


def test_a_repeat_under_another_category_is_kept_once(ana, ben):
    for category in ("spam", "violence", "violence"):
        reported(ben, category, user_id=ana.id)
    assert Report.objects.values_list("category", "note").get() == ("spam", "Threats or violence")


def test_a_report_is_not_added_to_without_end(ana, ben):
    client = signed_in(ben)
    for letter in "abcde":
        form = {"about": "@ana", "category": "spam", "note": letter * 1000}
        answer = client.post("/report", form)
    assert "your report is full" in answer.text
    assert "e" * 1000 in answer.text


def test_a_stopped_report_does_not_claim_a_decision(ana, ben, cai, mod, mod_client):
    tweet = TweetFactory(actor=ana)
    case = reported(ben, tweet_id=tweet)
    services.dismiss(actor=mod, case_id=case, stop_repeats=True)
    client = signed_in(cai)
    said = client.post("/report", {"about": f"/tweets/{tweet}", "category": "hate"}, follow=True)
    assert "No rule was broken" not in said.text
    assert "You will hear" not in said.text
    assert "nobody has decided on it" in said.text
    assert "No rule was broken" in signed_in(ben).get(REPORTS).text
    flags = [Api(one).get("reports/")["results"][0]["already_reviewed"] for one in (ben, cai)]
    assert flags == [False, True]
    assert (
        "Came after the decision" in mod_client.get(f"/admin/moderation/case/{case}/change/").text
    )

    services.reopen(actor=mod, case_id=case)
    services.dismiss(actor=mod, case_id=case)
    assert "No rule was broken" in client.get(REPORTS).text


def clean_up(mod, viewer):
    wave = services.clean_up(actor=mod, member_ids=[viewer.id], reason="Spam.")
    run_jobs()
    return wave


def undo(mod, wave):
    services.undo_clean_up(actor=mod, wave_id=wave)
    run_jobs()


def test_undoing_a_clean_up_reopens_only_the_reports_that_it_closed(ana, ben, mod):
    judged, waiting = (
        reported(ben, tweet_id=id_) for id_ in TweetFactory.create_batch(2, actor=ana)
    )
    services.decide(actor=mod, case_id=judged, measures=["warning"], reason=REASON)
    first, second = clean_up(mod, ana), clean_up(mod, ana)
    undo(mod, first)
    assert outcomes(ben) == ["actioned", "actioned"]
    undo(mod, second)
    assert outcomes(ben) == ["open", "actioned"]
    assert Case.objects.get(outcome="open").id == waiting


def test_freeing_one_account_moves_its_reports_to_a_case_that_is_open(ana, ben, cai, mod):
    older = reported(cai, user_id=ana.id)
    services.dismiss(actor=mod, case_id=older)
    reported(ben, user_id=ana.id)
    clean_up(mod, ana)
    services.reopen(actor=mod, case_id=older)
    services.lift(actor=mod, sanction_id=Sanction.objects.get().id)
    assert (outcomes(ben), outcomes(cai), selectors.work_waiting(mod)) == (["open"], ["open"], 1)
