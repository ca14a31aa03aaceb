"""An action is a form in front of one service: a button on a row's page, and a bulk action."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django_stubs_ext import StrOrPromise

from apps.accounts.viewers import Viewer, viewer_for_user
from apps.backoffice.screens.feedback import report_success
from apps.backoffice.screens.forms import PlainForm
from apps.core import formats
from apps.core.errors import Conflict, DomainError
from apps.core.forms import show_refusal, submit_once
from apps.moderation.permissions import Rank


@dataclass(frozen=True)
class AdminAction:
    name: str
    label: StrOrPromise
    explanation: StrOrPromise
    form: type[PlainForm]
    # Takes the actor, a row, and the form's fields by name.
    run: Callable[..., object]
    # Whether it is offered for a row. The service checks again.
    applies_to: Callable[[Any], object] = lambda row: True
    initial: Callable[[Sequence[Any]], dict[str, Any]] = lambda rows: {}
    # Adds messages about what `run` returned.
    report: Callable[[HttpRequest, Any], None] = lambda request, result: None
    rank: Rank = Rank.MODERATOR
    destructive: bool = False
    in_bulk: bool = True
    # It runs once and takes no row: chosen rows only fill in its form.
    standalone: bool = False
    # The name of the page that it leads to, if not the one that it came from.
    redirect_to: str = ""

    def perform(
        self, request: HttpRequest, form: PlainForm, rows: Mapping[int, Any | None]
    ) -> bool:
        """Each row succeeds or fails by itself. If all fail, the form says why.

        `rows` are by their ids, with None for one that has gone since the form was drawn.
        """
        actor = actor_of(request)
        results: list[object] = []

        def write(row_id: int | None) -> None:
            if row_id is not None and rows[row_id] is None:
                raise Conflict(_("It is no longer there, so somebody has dealt with it."))
            form.refuse_if_stale()
            subject = [] if row_id is None else [rows[row_id]]
            results.append(self.run(actor, *subject, **form.cleaned_data))

        refusals: dict[str, DomainError] = {}
        done = 0
        for row_id in [None] if self.standalone else rows:
            try:
                submit_once(request, partial(write, row_id), row_id=row_id)
                done += 1
            except DomainError as error:
                refusals[error.message] = error
        if not done:
            for refusal in refusals.values():
                show_refusal(form, refusal)
            return False
        # Translators: %(action)s is a button’s label. The count is of the rows.
        said = ngettext("%(action)s: done.", "%(action)s: done for %(count)d.", done)
        report_success(
            request, formats.fill(said, action=self.label, count=done), repeated=len(results) < done
        )
        for result in results:
            self.report(request, result)
        if refusals:
            count = len(rows) - done
            left = ngettext(
                "%(count)d left unchanged: %(why)s", "%(count)d left unchanged: %(why)s", count
            )
            messages.warning(request, formats.fill(left, count=count, why=" ".join(refusals)))
        return True


def actor_of(request: HttpRequest) -> Viewer:
    return viewer_for_user(request.user.pk or 0)
