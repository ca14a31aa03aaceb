"""What moderators do to a public list. Its owner gets a warning, which they can appeal."""

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from apps.accounts.languages import in_language_of
from apps.accounts.viewers import Viewer
from apps.core.errors import Conflict
from apps.lists.models import List
from apps.lists.services import change_public_list
from apps.moderation import permissions
from apps.moderation.models import LogAction, Measure
from apps.moderation.queries import lock_members_for_moderation
from apps.moderation.services import sanctions
from apps.moderation.services.audit_log import clean_reason, log
from apps.moderation.targets import Target


def rename_list(*, actor: Viewer, row: List, name: str, reason: str) -> None:
    told = gettext_lazy("One of your public lists was renamed.")
    _change(actor, row, LogAction.RENAME_LIST, told, reason, name=name)


def take_down_list(*, actor: Viewer, row: List, reason: str) -> None:
    """It becomes private, so its owner loses nobody from it."""
    told = gettext_lazy("One of your public lists was made private.")
    _change(actor, row, LogAction.REMOVE_LIST, told, reason, public=False)


@transaction.atomic
def _change(
    actor: Viewer,
    row: List,
    action: LogAction,
    told: StrOrPromise,
    reason: str,
    *,
    name: str | None = None,
    public: bool = True,
) -> None:
    lock_members_for_moderation(row.owner_id)
    permissions.require(actor.id, over=row.owner_id)
    reason, target = clean_reason(reason), Target.account(row.owner_id)
    if not change_public_list(list_id=row.id, name=name, public=public):
        raise Conflict(_("Nothing was changed."))
    log(actor.id, action, target, reason=reason)
    with in_language_of(row.owner_id):
        why = f"{told} {reason}"
    sanctions.announce(sanctions.record(actor.id, target, Measure.WARNING, why))
