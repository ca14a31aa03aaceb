"""What the site's pages and API read. The desk's own reads are in `desk`."""

from typing import Final

from django.db.models import QuerySet

from apps.accounts.viewers import Viewer
from apps.core.errors import NotFound
from apps.core.paging import FIRST_PAGE, Page, PageRequest, cut_page
from apps.core.sql import Statement
from apps.moderation import notices
from apps.moderation.cards import AppealCard, ReportCard, SanctionCard
from apps.moderation.models import IN_FORCE, Measure, Report, Sanction
from apps.moderation.rights import Rank, rank_of
from apps.moderation.targets import POST_MODELS

# A badge shows "99+" from here on.
MOST_COUNTED: Final = 100

_WAITING = Statement(f"""
    SELECT count(*) FROM (
        SELECT FROM (
            SELECT member_id FROM moderation_case WHERE outcome = 'open'
            UNION ALL
            SELECT (SELECT member_id FROM moderation_sanction WHERE id = sanction_id)
            FROM moderation_appeal WHERE verdict = 'open'
            UNION ALL
            SELECT user_id FROM accounts_applicant WHERE refused_at IS NULL
        ) work
        WHERE $all OR NOT (SELECT is_staff OR is_superuser FROM accounts_user WHERE id = member_id)
        LIMIT {MOST_COUNTED}
    ) counted
""")


def work_waiting(viewer: Viewer) -> int:
    """The reports, appeals and sign-ups that this viewer can decide. A member's takes no query."""
    rank = rank_of(viewer.id) if viewer.is_staff else Rank.MEMBER
    return int(_WAITING.rows(all=rank == Rank.ADMINISTRATOR)[0][0]) if rank else 0


def my_reports(*, viewer: Viewer, page: PageRequest = FIRST_PAGE) -> Page[ReportCard]:
    rows = list(_reports(viewer).filter(id__lt=page.before)[: page.limit + 1])
    return cut_page(rows, page.limit, card=_report_card, cursor=lambda row: row.id)


def get_report(*, viewer: Viewer, report_id: int) -> ReportCard:
    report = _reports(viewer).filter(id=report_id).first()
    if report is None:
        raise NotFound
    return _report_card(report)


def my_sanctions(*, viewer: Viewer, page: PageRequest = FIRST_PAGE) -> Page[SanctionCard]:
    """Everything that was done against the viewer, removed posts included, newest first."""
    cards = _sanction_cards(_sanctions(viewer).filter(id__lt=page.before)[: page.limit + 1])
    return cut_page(cards, page.limit, card=lambda card: card, cursor=lambda card: card.id)


def get_sanction(*, viewer: Viewer, sanction_id: int) -> SanctionCard:
    for card in _sanction_cards(_sanctions(viewer).filter(id=sanction_id)):
        return card
    raise NotFound


def my_restrictions(*, viewer: Viewer) -> list[SanctionCard]:
    """Why the viewer is suspended or read-only now. For anyone else it costs no query."""
    if not (viewer.suspended or viewer.read_only):
        return []
    measures = [Measure.SUSPENSION, Measure.READ_ONLY]
    return _sanction_cards(_sanctions(viewer).filter(IN_FORCE, measure__in=measures))


def _reports(viewer: Viewer) -> QuerySet[Report]:
    mine = Report.objects.filter(reporter_id=viewer.id)
    return mine.select_related("case__member").order_by("-id")


def _sanctions(viewer: Viewer) -> QuerySet[Sanction]:
    return Sanction.objects.filter(member_id=viewer.id).select_related("appeal").order_by("-id")


def _report_card(report: Report) -> ReportCard:
    case = report.case
    return ReportCard(
        id=report.id,
        kind=case.kind,
        username=case.member.username,
        post_id=case.post_id,
        category=report.category,
        note=report.note,
        created_at=report.created_at,
        outcome=case.outcome,
        decided_at=case.decided_at,
    )


def _sanction_cards(sanctions: QuerySet[Sanction]) -> list[SanctionCard]:
    ids = [sanction.post_id for sanction in sanctions if sanction.post_id]
    texts: dict[int | None, str] = {}
    for model in POST_MODELS.values():
        texts.update(model.objects.filter(id__in=ids).values_list("id", "text"))
    return [_sanction_card(sanction, texts.get(sanction.post_id, "")) for sanction in sanctions]


def _sanction_card(sanction: Sanction, post_text: str) -> SanctionCard:
    appeal = getattr(sanction, "appeal", None)
    return SanctionCard(
        id=sanction.id,
        measure=sanction.measure,
        headline=notices.headline(sanction),
        reason=sanction.reason,
        kind=sanction.kind,
        post_id=sanction.post_id,
        post_text=post_text,
        created_at=sanction.created_at,
        until=sanction.until,
        lifted_at=sanction.lifted_at,
        in_force=sanction.in_force,
        appeal=appeal and AppealCard(appeal.text, appeal.created_at, appeal.verdict, appeal.answer),
        can_appeal=appeal is None and sanction.lifted_at is None,
    )
