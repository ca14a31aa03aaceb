"""Requesting an export, building it, and deleting it a week later."""

from tempfile import TemporaryFile
from typing import Final

from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from apps.accounts.languages import in_language_of
from apps.accounts.limits import spend_as_member
from apps.accounts.services import lock_members
from apps.accounts.viewers import Viewer
from apps.core.disk import full_disk_as_refusal
from apps.core.errors import DiskFull
from apps.core.idempotency import claim_id
from apps.core.limits import Limit
from apps.outbox import services as outbox
from apps.transfer import files
from apps.transfer.exporting import write_export
from apps.transfer.models import EXPORT_LIFETIME, Export, Import
from apps.tweets.models import Image

EXPORTS: Final = Limit("export", 5, seconds=24 * 3600)


@transaction.atomic
def request_export(
    *, actor: Viewer, idempotency_key: str | None = None, may_read_messages: bool = True
) -> None:
    """It takes the place of an earlier one. No sanction stands in its way."""
    _id, is_new = claim_id(user_id=actor.id, key=idempotency_key, request=("export",))
    if not is_new:
        return
    lock_members(actor.id)
    earlier = Export.objects.filter(user_id=actor.id).first()
    with_messages = may_read_messages and actor.has_conversations
    is_packing = earlier and not earlier.file and not earlier.error
    if earlier and is_packing and earlier.with_messages == with_messages:
        return
    images = Image.objects.filter(owner_id=actor.id)
    files.check_room(2 * images.aggregate(size=Sum("byte_count", default=0))["size"])
    spend_as_member(EXPORTS, actor.id)
    if earlier:
        files.discard(earlier.file)
        earlier.delete()
    export = Export.objects.create(user_id=actor.id, with_messages=with_messages)
    outbox.enqueue("transfer.export", export_id=export.id)


def build_export(*, export_id: int) -> None:
    """One job, as a stored file cannot be added to. The storage quota bounds its length."""
    export = Export.objects.select_for_update().filter(id=export_id, file="", error="").first()
    if export is None:
        return
    try:
        files.check_room(0)
        with (
            full_disk_as_refusal(),
            TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as file,
        ):
            write_export(export.user, file, with_messages=export.with_messages)
            export.byte_count = file.tell()
            export.file = files.keep(file)
    except DiskFull as error:
        with in_language_of(export.user_id):
            export.error = error.message
    export.save()


def expire_exports() -> None:
    with transaction.atomic():
        expired = Export.objects.filter(requested_at__lt=timezone.now() - EXPORT_LIFETIME)
        for export in expired.select_for_update(skip_locked=True):
            files.discard(export.file)
            export.delete()
    holders = (Export.objects.exclude(file=""), Import.objects.exclude(file=""))
    files.remove_orphans({name for rows in holders for name in rows.values_list("file", flat=True)})
