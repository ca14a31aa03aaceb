"""What a phone's share sheet sends becomes a draft in the composer. Nothing is posted here.

The browser makes this request by itself, so it has no CSRF token. Text needs none, since any link
can propose text for a draft. Files are stored only if no other site's page sent them.
"""

from typing import Any, Final
from urllib.parse import urlencode

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.csrf import csrf_exempt

from apps.core import formats
from apps.core.errors import DomainError
from apps.core.origins import origin_of
from apps.core.view_policy import view_policy
from apps.media.images import MAX_IMAGE_BYTES
from apps.media.videos import MAX_VIDEO_BYTES
from apps.tweets.models import MAX_IMAGES
from apps.web.context import viewer_of
from apps.web.decorators import ask_to_sign_in, require_safe_or_post
from apps.web.drafts import Draft
from apps.web.thread_drafts import empty_draft

# By the field that the manifest names, how many files a post can take.
MOST_FILES: Final = {"images": MAX_IMAGES, "video": 1}
# Proxies take an address of 8 KB, and signing in repeats it in the Referer header.
MAX_SIGN_IN_URL: Final = 4000


def manifest_entry() -> dict[str, Any]:
    files = [{"name": "images", "accept": ["image/*"]}, {"name": "video", "accept": ["video/*"]}]
    return {
        "action": reverse("share"),
        "method": "POST",
        "enctype": "multipart/form-data",
        "params": {"title": "title", "text": "text", "url": "url", "files": files},
    }


@view_policy(upload_bytes=MAX_IMAGES * MAX_IMAGE_BYTES, video_bytes=MAX_VIDEO_BYTES, has_draft=True)
@login_not_required  # It sends a visitor to sign in by itself, in a way that keeps the text.
@csrf_exempt
@require_safe_or_post
def share(request: HttpRequest) -> HttpResponse:
    text = _joined(request.POST if request.method == "POST" else request.GET)
    # `bytes` is the front's question about a large upload, which it then turned away unread.
    has_files = bool(request.FILES) or "files" in request.GET or "bytes" in request.GET
    if not viewer_of(request).is_authenticated:
        return _after_signing_in(request, text, has_files=has_files)
    draft, notices = empty_draft(), []
    draft.text = text
    if request.FILES and _is_from_member(request):
        notices = _store_files(request, draft)
    elif has_files:
        notices = [_("The shared files were not kept. Share them again, or add them here.")]
    context = {"draft": draft, "quote": None, "refusal": " ".join(notices), "is_shared": True}
    return render(request, "panels/compose.html", context)


def _joined(shared: QueryDict) -> str:
    """Apps often repeat the title or the link in the text."""
    title, text, url = (shared.get(name, "").strip() for name in ("title", "text", "url"))
    lines = ["" if title in text else title, text, "" if url in text else url]
    return "\n".join(filter(None, lines))


def _after_signing_in(request: HttpRequest, text: str, *, has_files: bool) -> HttpResponse:
    """The text comes along in the address. A visitor's files are never stored."""
    query = {"text": text} | ({"files": "1"} if has_files else {})
    response = redirect_to_login(f"{reverse('share')}?{urlencode(query)}")
    if len(response.url) <= MAX_SIGN_IN_URL:
        return response
    return ask_to_sign_in(request)  # Its page holds a long text, and sends it again.


def _is_from_member(request: HttpRequest) -> bool:
    """Browsers say who started a request, in headers that no page can set."""
    if started_by := request.headers.get("Sec-Fetch-Site"):
        return started_by in ("none", "same-origin")
    return request.headers.get("Origin") in (None, origin_of(request))


def _store_files(request: HttpRequest, draft: Draft) -> list[str]:
    """Keep as many as a post can take, and return what to say about the others."""
    notices, left_out = [], []
    for field, files in list(request.FILES.lists()):
        most = MOST_FILES.get(field, 0)
        left_out += [str(file.name) for file in files[most:]]
        request.FILES.setlist(field, files[:most])
    if left_out:
        message = ngettext(
            "A post can have %(count)d image and one video. Left out: %(names)s.",
            "A post can have %(count)d images and one video. Left out: %(names)s.",
            MAX_IMAGES,
        )
        notices.append(message % {"count": MAX_IMAGES, "names": formats.listed(left_out)})
    try:
        draft.store_files(request, viewer_of(request))
    except DomainError as error:
        notices.append(error.message)
    return notices


urlpatterns = [path("share", share, name="share")]
