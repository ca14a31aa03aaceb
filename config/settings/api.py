"""Django REST framework and the OpenAPI schema."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["apps.api.access.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["apps.api.access.HasScope"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "apps.api.formats.AlwaysFirstRenderer",
    "DEFAULT_RENDERER_CLASSES": ["apps.api.formats.CardRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "apps.api.formats.ObjectParser",
        "apps.api.formats.Utf8FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_SCHEMA_CLASS": "apps.api.schema.StructSchema",
    "EXCEPTION_HANDLER": "apps.api.errors.handle_exception",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Roost API",
    "DESCRIPTION": (
        "Public data needs no token. For the rest, make a token in your settings and send it as "
        "`Authorization: Bearer TOKEN`. Lists run from new to old unless they say otherwise: "
        "follow `next` until it is null."
    ),
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    # These come first in the docs.
    "TAGS": [{"name": name} for name in ("timelines", "tweets", "comments", "users", "me")],
    "SCHEMA_PATH_PREFIX": "/api/",
    "PATH_CONVERTER_OVERRIDES": {"id": int},
    "POSTPROCESSING_HOOKS": [],
}

# These read no cookie, so another site's script can do only what its own token allows.
CORS_URLS_REGEX = r"^/(api/|oauth/(token|revoke)/?$)"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_HEADERS = ["authorization", "content-type", "idempotency-key"]
CORS_EXPOSE_HEADERS = ["link", "retry-after"]
