from django.http import HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from apps.core.errors import NotFound


@csrf_exempt
def unknown_path(request: HttpRequest) -> JsonResponse:
    # Clients follow a redirect with GET, so adding the slash for them would lose their writes.
    lacks_slash = not request.path.endswith("/")
    error = NotFound(_("Not found. The API's paths end with “/”.")) if lacks_slash else NotFound()
    return JsonResponse({"detail": error.message}, status=error.status)
