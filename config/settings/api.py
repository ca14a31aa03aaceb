"""Django REST framework and the OpenAPI schema."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["apps.api.access.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["apps.api.access.HasScope"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "apps.api.formats.AlwaysFirstRenderer",
    "DEFAULT_RENDERER_CLASSES": ["apps.api.formats.CardRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "apps.api.formats.ObjectParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "apps.api.errors.handle_exception",
}
