from http import HTTPStatus
from typing import Final

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponseBase
from django.urls import path
from django.utils.cache import get_conditional_response
from django.utils.http import quote_etag
from django.views.decorators.http import require_safe

from apps.accounts.selectors import in_good_standing
from apps.accounts.signatures import SIGNATURE_PARAMETER, signed_viewer_id
from apps.core.errors import NotFound
from apps.core.view_policy import view_policy
from apps.media import storage
from apps.media.ranges import file_response
from apps.messaging.media import open_media
from apps.web.context import viewer_of
from apps.web.csp import csp_replace
from apps.web.decorators import ask_to_sign_in

# How long a file that was deleted or hidden can linger in a cache.
PUBLIC_SECONDS: Final = 300


@login_not_required  # Apps send no cookie, so on a members-only site a signature will do.
@view_policy(in_no_language=True)
@require_safe
# A browser that is sent to an image centres it with styles of its own.
@csp_replace({"style-src": "'unsafe-inline'"})
def media(request: HttpRequest, name: str) -> HttpResponseBase:
    """Checks visibility before the ETag, so that only who may see the file can get a 304."""
    viewer, signature = viewer_of(request), request.GET.get(SIGNATURE_PARAMETER)
    is_shut_out = viewer.site.members_only and not viewer.is_authenticated
    if is_shut_out and not _is_signed_for_member(name, signature or ""):
        return ask_to_sign_in(request)
    found = open_media(viewer=viewer, name=name, signature=signature)
    etag = quote_etag(name)  # A name is never given to other content.
    response: HttpResponseBase | None = get_conditional_response(request, etag=etag)
    if response is None:
        response = file_response(request, found.file, content_type=found.content_type, etag=etag)
    else:
        found.file.close()
    response["ETag"] = etag
    is_shared = found.public and response.status_code < HTTPStatus.BAD_REQUEST
    response["Cache-Control"] = (
        f"public, max-age={PUBLIC_SECONDS}" if is_shared else "private, no-cache"
    )
    return response


def _is_signed_for_member(name: str, signature: str) -> bool:
    try:
        member_id = signed_viewer_id(storage.parse_name(name).full, signature)
    except NotFound:
        return False
    return member_id is not None and in_good_standing(member_id)


urlpatterns = [path("media/<name>", media, name="media")]
