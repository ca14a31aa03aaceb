from django.db import transaction
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.languages import choose_language, choose_posting_language
from apps.accounts.viewers import Viewer, viewer_for_user
from apps.api.serializers import validated
from apps.api.serializers.language import LanguageSerializer
from apps.api.views.base import BaseView
from apps.core import languages


class LanguageSettings(Struct):
    language: str | None  # Null leaves it to the browser, or to Accept-Language.
    posting_language: str | None  # Any BCP 47 tag. Null has your posts follow `language`.
    available: dict[str, str]  # Each language's code, and its own name.


def _settings_of(viewer: Viewer) -> LanguageSettings:
    return LanguageSettings(
        viewer.chosen_language or None, viewer.posting_language or None, dict(languages.names())
    )


class LanguageView(BaseView):
    scope = "accounts"

    @extend_schema(responses=LanguageSettings)
    def get(self, request: Request) -> Response:
        """The language of your pages, mail, push and error messages, and that of your posts."""
        return Response(_settings_of(self.viewer))

    @extend_schema(request=LanguageSerializer, responses=LanguageSettings)
    def patch(self, request: Request) -> Response:
        """Change it. A field that you leave out stays as it is."""
        given = validated(LanguageSerializer, request.data)
        with transaction.atomic():
            if "language" in given:
                choose_language(actor=self.viewer, code=given["language"] or "")
            if "posting_language" in given:
                choose_posting_language(actor=self.viewer, tag=given["posting_language"] or "")
        return Response(_settings_of(viewer_for_user(self.viewer.id)))
