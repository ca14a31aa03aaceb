"""Decisions as they were stored before their sanctions were linked."""

import pytest
from allauth.account.models import EmailAddress
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from apps.moderation import notices, services
from apps.moderation.models import Appeal, Case, LogEntry, Sanction, Wave
from apps.moderation.targets import Target
from apps.outbox.models import Job
from tests.factories import CommentFactory, TweetFactory
from tests.helpers import run_jobs
from tests.moderation.helpers import reported, standing


@pytest.fixture
def upgrade(db):
    """The schema stays as it is: the rows of these tests leave the newer columns empty."""

    def run():
        loader = MigrationExecutor(connection).loader
        key = ("moderation", "0004_group_earlier_decisions")
        with connection.schema_editor() as editor:
            loader.graph.nodes[key].apply(loader.project_state(key, at_end=False), editor)

    return run


def upheld(case_id, *measures, reason="Rule 3."):
    case = Case.objects.get(id=case_id)
    about = Target.of(case)._asdict()
    rows = [Sanction.objects.create(case=case, measure=m, reason=reason, **about) for m in measures]
    Case.objects.filter(id=case_id).update(outcome="actioned", decided_at=timezone.now())
    LogEntry.objects.create(deed="uphold", **about)
    return rows


def measures(viewer):
    return [[part.measure for part in card.parts] for card in standing(viewer)]


def test_a_decision_is_joined_with_its_appeals_and_granted_whole(ana, ben, mod, upgrade):
    case = reported(ben, tweet_id=TweetFactory(actor=ana))
    upheld(case, "warning")  # Then it was reopened.
    for sanction in upheld(case, "removal", "suspension"):
        Appeal.objects.create(sanction=sanction, text=f"Against the {sanction.measure}.")
    upgrade()
    assert measures(ana) == [["removal", "suspension"], ["warning"]]
    assert standing(ana)[0].appeal.text == "Against the removal.\n\nAgainst the suspension."
    services.decide_appeal(actor=mod, appeal_id=Appeal.objects.get().id, grant=True)
    assert Sanction.objects.get(lifted_at=None).measure == "warning"


def test_an_answered_appeal_leaves_the_rest_open_to_appeal(ana, ben, upgrade):
    removal, *_ = upheld(
        reported(ben, tweet_id=TweetFactory(actor=ana)), "removal", "lock", "warning"
    )
    Appeal.objects.create(sanction=removal, text="A quote.", verdict="refused")
    upgrade()
    assert measures(ana) == [["lock", "warning"], ["removal"]]
    assert [card.can_appeal for card in standing(ana)] == [True, False]


def test_a_threads_author_loses_the_offenders_reason(ana, ben, cai, upgrade):
    thread = TweetFactory(actor=cai)
    case = reported(ben, comment_id=CommentFactory(actor=ana, tweet_id=thread))
    about = Target("tweet", cai.id, thread)._asdict()
    lock = Sanction.objects.create(case_id=case, measure="lock", reason="A slur.", **about)
    upheld(case, "removal", reason="A slur.")
    EmailAddress.objects.create(user_id=cai.id, email="cai@example.org", verified=True)
    body = "Comments on your tweet were closed.\n\nThe moderators wrote: A slur.\n\nIf you think"
    unsent = Job.objects.create(
        task="core.send_mail",
        queue="slow",
        arguments={"to": ["cai@example.org"], "body": body},
        resend_at=timezone.now(),
    )
    upgrade()
    lock.refresh_from_db(), unsent.refresh_from_db()
    assert (standing(cai), lock.reason) == ([], notices.blameless_reason(cai.id))
    assert lock.cause == Sanction.objects.get(measure="removal")
    assert "slur" not in unsent.arguments["body"]
    assert [card.reason for card in standing(ana)] == ["A slur."]


def test_reports_that_a_clean_up_closed_return_with_their_member(ana, ben, cai, mod, upgrade):
    judged, *closed = (reported(ben, tweet_id=TweetFactory(actor=one)) for one in (ana, ana, cai))
    judged_account = reported(ben, user_id=cai.id)
    upheld(judged), upheld(judged_account)
    wave = Wave.objects.create(member_ids=[ana.id, cai.id], reason="Spam.")
    for one, lifted_at in ((ana, None), (cai, timezone.now())):
        about = Target.account(one.id)._asdict()
        Sanction.objects.create(measure="suspension", wave=wave, lifted_at=lifted_at, **about)
    Case.objects.filter(id__in=closed).update(outcome="actioned", decided_at=timezone.now())
    waiting = Case.objects.filter(outcome="open").order_by("id").values_list("id", flat=True)
    upgrade()
    assert list(waiting.all()) == closed[1:]
    services.undo_clean_up(actor=mod, wave_id=wave.id)
    run_jobs()
    assert list(waiting.all()) == closed
