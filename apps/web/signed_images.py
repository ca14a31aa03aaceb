"""Apps load images without their token, so on a members-only site every address is signed."""

import re

from django.http import HttpRequest

from apps.accounts.selectors import in_good_standing
from apps.accounts.viewers import Viewer
from apps.core import storage
from apps.core.errors import NotFound
from apps.tweets.images import SIGNATURE_PARAMETER, sign, signed_viewer_id


def sign_images(json: bytes, viewer: Viewer, origin: str) -> bytes:
    """Doing it on the way out covers every card of both APIs, and costs a public site nothing.

    What members wrote cannot match: inside a JSON string a quotation mark is escaped.
    """

    def signed(match: re.Match[bytes]) -> bytes:
        try:
            file = storage.parse_name(match[2].decode()).full
        except NotFound:
            return match[0]
        return match[1] + f'?{SIGNATURE_PARAMETER}={sign(file, viewer.id)}"'.encode()

    address = rf'("(?:\w*url|avatar\w*|header\w*)": ?"{re.escape(origin)}/media/([\w.-]+))"'
    return re.sub(address.encode(), signed, json)


def is_signed_for_member(request: HttpRequest) -> bool:
    try:
        file = storage.parse_name(request.path_info.removeprefix("/media/")).full
    except NotFound:
        return False
    signed_id = signed_viewer_id(file, request.GET.get(SIGNATURE_PARAMETER, ""))
    return signed_id is not None and in_good_standing(signed_id)
