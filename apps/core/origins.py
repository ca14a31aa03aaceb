from django.conf import settings
from django.http import HttpRequest


def origin_of(request: HttpRequest) -> str:
    """What the site's absolute addresses start with."""
    if settings.ROOST_URL:
        return str(settings.ROOST_URL)
    # `CommonMiddleware` has checked the host, and `get_host()` would do so again.
    return f"{request.scheme}://{request.META.get('HTTP_HOST') or request.get_host()}"
