"""Django REST framework and the OpenAPI schema."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["apps.api.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": [
        "apps.api.permissions.IsMemberOrSiteIsPublic",
        "rest_framework.permissions.IsAuthenticated",
        "apps.api.permissions.IsNotSuspended",
        "apps.api.permissions.TokenHasScope",
    ],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "apps.api.negotiation.IgnoreAcceptHeader",
    "DEFAULT_RENDERER_CLASSES": ["apps.api.renderers.MsgspecRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "apps.api.parsers.JSONObjectParser",
        "apps.api.parsers.Utf8FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_SCHEMA_CLASS": "apps.api.schema.AutoSchema",
    "EXCEPTION_HANDLER": "apps.api.exceptions.exception_handler",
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
    # Forms work too, but generated clients should send JSON.
    "PARSER_WHITELIST": ["apps.api.parsers.JSONObjectParser"],
    "COMPONENT_SPLIT_PATCH": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": [
        "apps.api.schema.add_common_errors",
        "apps.api.schema.forbid_unknown_fields",
        "drf_spectacular.hooks.postprocess_schema_enum_id_removal",
    ],
}

# Another site's script can do only what its own token allows. Of these, only the event stream reads
# a cookie, and it checks the origin.
CORS_URLS_REGEX = r"^/(api/|oauth/(token|revoke)/?$|\.well-known/|nodeinfo/)"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_HEADERS = ["authorization", "content-type", "idempotency-key"]
CORS_EXPOSE_HEADERS = ["link", "retry-after"]
