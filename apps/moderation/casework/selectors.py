"""Each read refuses a viewer who is no moderator. What is about staff is for administrators."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.urls import reverse
from django.utils.translation import gettext as _
from msgspec.structs import asdict

from apps.accounts.models import User
from apps.accounts.selectors import member_id, member_ids
from apps.accounts.viewers import Viewer
from apps.comments.models import Comment
from apps.core.errors import Invalid, NotFound
from apps.core.paging import FIRST_PAGE, Page, PageRequest, cut_page
from apps.moderation.casework import cards
from apps.moderation.log_details import detail_of
from apps.moderation.models import (
    IN_FORCE,
    Appeal,
    Case,
    LogEntry,
    Outcome,
    Report,
    Sanction,
    Snapshot,
    Verdict,
)
from apps.moderation.permissions import Rank, may_act_on, require
from apps.moderation.targets import Target
from apps.tweets.models import Tweet


def with_reports(cases: QuerySet[Case]) -> QuerySet[Any]:
    """Adds `report_count`, the members' `categories`, and what the filter `flagged`."""
    reports = Report.objects.filter(case=OuterRef("pk"))
    return cases.annotate(
        report_count=Subquery(reports.values("case").annotate(n=Count("id")).values("n")),
        categories=ArraySubquery(reports.exclude(reporter=None).values("category").distinct()),
        flagged=Subquery(reports.filter(reporter=None).values("note")),
    )


def cases(
    *, viewer: Viewer, decided: bool, username: str | None = None, page: PageRequest = FIRST_PAGE
) -> Page[cards.CaseCard]:
    """Open ones oldest first, and decided ones newest first."""
    waiting = Q(outcome=Outcome.OPEN)
    rows = _cases(require(viewer.id)).filter(~waiting if decided else waiting)
    found = _window(rows.filter(_about(username, "member")), page, oldest_first=not decided)
    return cut_page(found, page.limit, card=_case_card, cursor=_id)


def get_case(*, viewer: Viewer, case_id: int) -> cards.CaseDetail:
    rank = require(viewer.id)
    case = _one(_cases(rank), case_id)
    target = Target.of(case)
    return cards.CaseDetail(
        **asdict(_case_card(case)),
        post=_post_card(target.post()) if target.is_post else None,
        snapshots=[_snapshot_card(viewer, each) for each in case.snapshots.order_by("-id")],
        sanctions=list(map(_sanction_card, _sanctions(rank).filter(case=case).order_by("id"))),
    )


def reports_in(
    *, viewer: Viewer, case_id: int, page: PageRequest = FIRST_PAGE
) -> Page[cards.FiledReport]:
    case = _one(Case.objects.filter(may_act_on(require(viewer.id), "member")), case_id)
    found = _window(case.reports.select_related("reporter"), page, oldest_first=True)
    return cut_page(found, page.limit, card=_report_card, cursor=_id)


def sanctions(
    *,
    viewer: Viewer,
    only_in_force: bool = False,
    username: str | None = None,
    page: PageRequest = FIRST_PAGE,
) -> Page[cards.ImposedSanction]:
    rows = _sanctions(require(viewer.id)).filter(_about(username, "member"))
    found = _window(rows.filter(IN_FORCE) if only_in_force else rows, page)
    return cut_page(found, page.limit, card=_sanction_card, cursor=_id)


def get_sanction(*, viewer: Viewer, sanction_id: int) -> cards.ImposedSanction:
    return _sanction_card(_one(_sanctions(require(viewer.id)), sanction_id))


def sanction_imposed_at(
    *, viewer: Viewer, target: Target, measure: str, moment: datetime
) -> cards.ImposedSanction:
    """The one that a request of the viewer's imposed, which began at that moment."""
    own = _sanctions(require(viewer.id)).filter(moderator=viewer.id).order_by("id")
    alike = own.filter(measure=measure, **target._asdict())
    # The moment comes from an id, and those run ahead of a clock that has been set back.
    found = alike.filter(created_at__gte=moment).first() or alike.last()
    if found is None:
        raise NotFound
    return _sanction_card(found)


def find_target(*, username: str | None, tweet_id: int | None, comment_id: int | None) -> Target:
    """Whoever may see it. The service that acts on it checks the moderator."""
    if sum(each is not None for each in (username, tweet_id, comment_id)) != 1:
        raise Invalid("username", _("Name exactly one tweet, comment or account."))
    if username is not None:
        return Target.account(member_id(username))
    if tweet_id is not None:
        return Target.of(_one(Tweet.objects.filter(retweet_of=None), tweet_id))
    return Target.of(_one(Comment.objects.all(), comment_id or 0))


def appeals(
    *, viewer: Viewer, decided: bool, username: str | None = None, page: PageRequest = FIRST_PAGE
) -> Page[cards.FiledAppeal]:
    """In the same orders as `cases`."""
    rank, waiting = require(viewer.id), Q(verdict=Verdict.OPEN)
    rows = _appeals(rank).filter(_about(username, "sanction__member"))
    found = _window(rows.filter(~waiting if decided else waiting), page, oldest_first=not decided)
    return cut_page(_appeal_cards(rank, found), page.limit, card=lambda card: card, cursor=_id)


def get_appeal(*, viewer: Viewer, appeal_id: int) -> cards.FiledAppeal:
    rank = require(viewer.id)
    return _appeal_cards(rank, [_one(_appeals(rank), appeal_id)])[0]


def log(
    *, viewer: Viewer, username: str | None = None, page: PageRequest = FIRST_PAGE
) -> Page[cards.LogCard]:
    require(viewer.id)
    rows = LogEntry.objects.select_related("moderator", "member")
    found = _window(rows.filter(_about(username, "member") | _about(username, "moderator")), page)
    return cut_page(found, page.limit, card=_log_card, cursor=_id)


def _cases(rank: Rank) -> QuerySet[Any]:
    rows = Case.objects.filter(may_act_on(rank, "member"))
    return with_reports(rows.select_related("member", "moderator"))


def _sanctions(rank: Rank) -> QuerySet[Any]:
    rows = Sanction.objects.filter(may_act_on(rank, "member")).select_related("member", "moderator")
    # A blameless lock may answer a report about staff, although its member is not.
    own_case = Case.objects.filter(may_act_on(rank, "member"), id=OuterRef("case"))
    return rows.annotate(shows_case=Exists(own_case))


def _appeals(rank: Rank) -> QuerySet[Appeal]:
    return Appeal.objects.filter(may_act_on(rank, "sanction__member")).select_related("moderator")


def _about(username: str | None, field: str) -> Q:
    if username is None:
        return Q()
    return Q(**{f"{field}__in": list(member_ids([username.removeprefix("@")]).values())})


def _window(rows: QuerySet[Any], page: PageRequest, *, oldest_first: bool = False) -> list[Any]:
    rows = rows.filter(id__gt=page.since_id)
    if oldest_first:
        return list(rows.filter(id__gt=page.after).order_by("id")[: page.limit + 1])
    return list(rows.filter(id__lt=page.before).order_by("-id")[: page.limit + 1])


def _one(rows: QuerySet[Any], id_: int) -> Any:
    if (row := rows.filter(id=id_).first()) is None:
        raise NotFound
    return row


def _id(row: Any) -> object:
    return row.id


def _party(member: User | None) -> cards.Party | None:
    return cards.Party(member.id, member.username) if member else None


def _case_card(case: Any) -> cards.CaseCard:
    return cards.CaseCard(
        id=case.id,
        kind=case.kind,
        member=cards.Party(case.member_id, case.member.username),
        post_id=case.post_id,
        opened_at=case.opened_at,
        report_count=case.report_count or 0,
        categories=sorted(case.categories),
        flagged=case.flagged is not None,
        outcome=case.outcome,
        decided_at=case.decided_at,
        moderator=_party(case.moderator),
    )


def _report_card(report: Report) -> cards.FiledReport:
    return cards.FiledReport(
        id=report.id,
        reporter=_party(report.reporter),
        category=report.category,
        note=report.note,
        created_at=report.created_at,
    )


def _post_card(post: Tweet | Comment) -> cards.ReportedPost:
    return cards.ReportedPost(
        text=post.text,
        edited_at=post.edited_at,
        deleted=bool(post.deleted_at),
        removed=bool(post.removed_at),
    )


def _snapshot_card(viewer: Viewer, snapshot: Snapshot) -> cards.SnapshotCard:
    return cards.SnapshotCard(
        text=snapshot.text,
        files=[
            viewer.urls.origin + reverse("api:snapshot_file", args=[snapshot.id, position])
            for position in range(len(snapshot.files))
        ],
        context=[cards.EarlierMessage(**earlier) for earlier in snapshot.context],
        taken_at=snapshot.taken_at,
    )


def _sanction_card(sanction: Any) -> cards.ImposedSanction:
    return cards.ImposedSanction(
        id=sanction.id,
        decision_id=sanction.decision_id,
        case_id=sanction.case_id if sanction.shows_case else None,
        kind=sanction.kind,
        member=cards.Party(sanction.member_id, sanction.member.username),
        post_id=sanction.post_id,
        measure=sanction.measure,
        reason=sanction.reason,
        blameless=sanction.blameless,
        moderator=_party(sanction.moderator),
        created_at=sanction.created_at,
        until=sanction.until,
        lifted_at=sanction.lifted_at,
        in_force=sanction.in_force,
    )


def _appeal_cards(rank: Rank, found: Sequence[Appeal]) -> list[cards.FiledAppeal]:
    ids = [appeal.sanction_id for appeal in found]
    decisions = defaultdict(list)
    for sanction in _sanctions(rank).filter(Q(id__in=ids) | Q(main__in=ids)).order_by("id"):
        decisions[sanction.decision_id].append(_sanction_card(sanction))
    return [
        cards.FiledAppeal(
            id=appeal.id,
            text=appeal.text,
            created_at=appeal.created_at,
            sanctions=decisions[appeal.sanction_id],
            verdict=appeal.verdict,
            answer=appeal.answer,
            moderator=_party(appeal.moderator),
            decided_at=appeal.decided_at,
        )
        for appeal in found
    ]


def _log_card(entry: LogEntry) -> cards.LogCard:
    return cards.LogCard(
        id=entry.id,
        created_at=entry.created_at,
        moderator=_party(entry.moderator),
        action=entry.deed,
        kind=entry.kind or None,
        member=_party(entry.member),
        post_id=entry.post_id,
        reason=entry.reason,
        detail=detail_of(entry),
    )
