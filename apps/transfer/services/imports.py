"""The states of an import: reading, preview, importing, and perhaps undoing.

Each step locks the import's row, does a little and records it in the same transaction. So any
number of workers, and the command, can take steps, and any of them can be killed.
"""

from collections.abc import Callable
from io import SEEK_END
from typing import IO, Final

from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.accounts.languages import in_language_of
from apps.accounts.limits import spend_as_member
from apps.accounts.viewers import Viewer, allow_write
from apps.core.capacity import ARCHIVES
from apps.core.db.bulk import among
from apps.core.errors import Conflict, DiskFull, Forbidden, Invalid, NotFound
from apps.core.limits import Limit
from apps.outbox import services as outbox
from apps.timelines.bulk import outdate_followers
from apps.transfer import files
from apps.transfer.archives import origin_of, zips
from apps.transfer.erasure import posts
from apps.transfer.erasure.transfers import sweep_staged
from apps.transfer.models import (
    OPEN_STATES,
    UPLOAD_LIFETIME,
    Import,
    ImportedPost,
    State,
)
from apps.transfer.services import (
    completing,
    import_posts,
    import_profile,
    import_reading,
    planning,
    staging,
    uploads,
)

# It is high because opening the upload form counts too, and refused files are often retried.
ATTEMPTS: Final = Limit("import-attempt", 300, seconds=3600)
UPLOADS: Final = Limit("import", 20, seconds=24 * 3600)

_OUT_OF_ROOM: Final = gettext_lazy(
    "The site's disk is full. Tell the person who runs the site, then upload the archive again."
)


def check_may_upload(*, actor: Viewer, byte_count: int) -> None:
    """Call it before taking the upload, so that gigabytes are not sent in vain."""
    allow_write(actor, ATTEMPTS)
    zips.check_size(byte_count)
    if Import.objects.filter(user_id=actor.id, state__in=OPEN_STATES).exists():
        raise _another_import_is_open()
    files.check_room(byte_count)


def upload_archive(*, actor: Viewer, file: IO[bytes]) -> int:
    """Keep an archive and have it read for a preview. Returns the import's id."""
    # A web upload has had its room checked, and has taken that room by now.
    is_on_disk = isinstance(file, TemporaryUploadedFile)
    check_may_upload(actor=actor, byte_count=0 if is_on_disk else file.seek(0, SEEK_END))
    with ARCHIVES.slot():
        origin = origin_of(file)
    spend_as_member(UPLOADS, actor.id)
    name = files.keep(file)
    try:
        with transaction.atomic():
            run = Import.objects.create(user_id=actor.id, origin=origin, file=name)
            _continue_later(run)
    except IntegrityError:
        files.remove(name)
        raise _another_import_is_open() from None
    return run.id


@transaction.atomic
def include_protected(*, actor: Viewer, import_id: int) -> None:
    """Have the preview made again, with the posts that only followers could see."""
    allow_write(actor, ATTEMPTS)
    run = _lock_own(actor, import_id)
    if run.include_protected:
        return
    if run.state != State.READY:
        raise Conflict(_("Only an import that shows its preview can be changed."))
    run.include_protected = True
    run.state, run.position, run.preview = State.READING, 0, {}
    run.save()
    _continue_later(run)


@transaction.atomic
def start_import(*, actor: Viewer, import_id: int) -> None:
    allow_write(actor, ATTEMPTS)
    run = _lock_own(actor, import_id)
    if run.state == State.READY:
        run.state = State.IMPORTING
        run.report = import_posts.first_report(run.preview)
        run.save()
        _continue_later(run)
    elif not run.report or State.UNDONE in (run.state, run.outcome):
        raise Conflict(_("Only an import that shows its preview can be started."))


@transaction.atomic
def undo_import(*, actor: Viewer, import_id: int) -> None:
    """Erase what an import brought in, stopping it if need be; or discard one not yet started."""
    allow_write(actor, ATTEMPTS, reaches_others=False)
    run = _lock_own(actor, import_id)
    if run.state in (State.READING, State.READY):
        _finish_as(run, State.DISCARDED)
    elif run.report and run.outcome != State.UNDONE:
        run.state, run.outcome, run.position = State.UNDOING, State.UNDONE, 0
        run.total = ImportedPost.objects.filter(run=run).count()
    else:
        return
    try:
        run.save()
    except IntegrityError:
        raise _another_import_is_open() from None
    _continue_later(run)


@transaction.atomic
def advance(*, import_id: int) -> bool:
    """Take one short step, and say whether there is another to take."""
    run = Import.objects.select_for_update().filter(id=import_id).first()
    if run is None or run.state not in _STEPS:
        return False
    with in_language_of(run.user_id):
        try:
            with transaction.atomic():
                _STEPS[run.state](run)
        except (Invalid, Forbidden, DiskFull) as error:  # An outage is left to the next try.
            run.refresh_from_db()
            run.error = str(_OUT_OF_ROOM) if isinstance(error, DiskFull) else error.message
            _finish_as(run, State.FAILED)
    run.save()
    return run.state in _STEPS


def expire_uploads() -> None:
    uploads.close_idle()
    waiting = Import.objects.filter(state__in=[State.READING, State.READY])
    with transaction.atomic():
        abandoned = waiting.filter(created_at__lt=timezone.now() - UPLOAD_LIFETIME)
        for run in abandoned.select_for_update(skip_locked=True):
            _finish_as(run, State.DISCARDED)
            run.save()
            _continue_later(run)
    for run in waiting.filter(state=State.READY):
        if files.is_gone(run.file):
            _fail_for_missing_file(run.id)


@transaction.atomic
def _fail_for_missing_file(import_id: int) -> None:
    """Otherwise the member could start it, and it would fail halfway, at the first photo."""
    if run := Import.objects.select_for_update().filter(id=import_id, state=State.READY).first():
        with in_language_of(run.user_id):
            run.error = str(uploads.GONE)
        _finish_as(run, State.FAILED)
        run.save()
        _continue_later(run)


def _read(run: Import) -> None:
    if run.position == 0 and sweep_staged(run.id):
        return  # What an earlier preview had staged.
    run.total = len(uploads.archive_of(run).parts)
    if run.position < run.total:
        files.check_room(0)
        staging.stage_part(run)
        run.position += 1
    else:
        run.state, run.position, run.total = State.READY, 0, planning.plan(run)
        run.preview |= import_reading.plan(run)
        uploads.close(run.file)  # A preview can wait for a day.


def _import(run: Import) -> None:
    if handled := import_posts.import_some(run):
        run.position += handled
    else:
        import_profile.bring(run)
        run.report |= import_reading.bring(run)
        _finish_as(run, State.DONE)


def _undo(run: Import) -> None:
    imported = ImportedPost.objects.filter(run=run)
    ids = list(imported.order_by("-post_id").values_list("post_id", flat=True)[: posts.BATCH])
    if not ids:
        if not completing.take_back_some(run):
            import_profile.take_back(run)
            import_reading.take_back(run)
            _finish_as(run, State.UNDONE)
        return
    if posts.erase_posts(author_ids=[run.user_id], ids=ids):
        # A removed post's record stays, or importing again would bring the post back.
        imported.filter(post_id__in=posts.removed_ids(ids)).update(run=None)
        imported.filter(among("post_id", ids)).delete()
        run.position += len(ids)


def _finish(run: Import) -> None:
    # An earlier transaction decided that the file is of no more use.
    uploads.close(run.file)
    files.remove(run.file)
    run.file = ""
    if sweep_staged(run.id):
        return
    after = outdate_followers(sender_id=run.user_id, after=run.position) if run.report else None
    if after is None:
        run.state = run.outcome
        if run.report.get("videos_imported") or run.report.get("videos_over_quota"):
            outbox.enqueue("transfer.drop_blank_posts", import_id=run.id)
    else:
        run.position = after


_STEPS: Final[dict[str, Callable[[Import], None]]] = {
    State.READING: _read,
    State.IMPORTING: _import,
    State.UNDOING: _undo,
    State.SETTLING: _finish,
}


def _finish_as(run: Import, outcome: State) -> None:
    run.state, run.outcome, run.position = State.SETTLING, outcome, 0


def _continue_later(run: Import) -> None:
    outbox.enqueue("transfer.advance", import_id=run.id)


def _lock_own(actor: Viewer, import_id: int) -> Import:
    run = Import.objects.select_for_update().filter(id=import_id, user_id=actor.id).first()
    if run is None:
        raise NotFound
    return run


def _another_import_is_open() -> Conflict:
    return Conflict(_("You have another import under way. Let it finish, or discard it, first."))
