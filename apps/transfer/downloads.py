"""The files that the pages and the API hand out."""

from io import BytesIO

from django.http import FileResponse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers

from apps.accounts.viewers import Viewer
from apps.transfer import selectors
from apps.transfer.models import ListKind


class Download(FileResponse):
    # With Django's 4 KB, a large export keeps a web thread busy many times as long.
    block_size = 256 * 1024


def export_zip(*, viewer: Viewer) -> Download:
    name = f"roost-{viewer.username}-{timezone.now().date()}.zip"
    response = Download(selectors.open_export(viewer=viewer), as_attachment=True, filename=name)
    add_never_cache_headers(response)
    return response


def list_csv(*, viewer: Viewer, kind: ListKind) -> Download:
    name, content = selectors.list_file(viewer=viewer, kind=kind)
    response = Download(BytesIO(content), as_attachment=True, filename=name)
    add_never_cache_headers(response)
    return response
