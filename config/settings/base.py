"""The apps, the request pipeline and logging."""

import django_stubs_ext

from config.paths import BASE_DIR

django_stubs_ext.monkeypatch()

INSTALLED_APPS = [
    "apps.ops",
    "apps.api",
    "apps.web",
    "apps.backoffice",
    "apps.moderation",
    "apps.retention",
    "apps.transfer",
    "apps.activity",
    "apps.webhooks",
    "apps.bots",
    "apps.scim",
    "apps.search",
    "apps.directory",
    "apps.scheduling",
    "apps.mailings",
    "apps.push",
    "apps.streams",
    "apps.notifications",
    "apps.lists",
    "apps.messaging",
    "apps.timelines",
    "apps.posts",
    "apps.comments",
    "apps.tweets",
    "apps.muting",
    "apps.link_cards",
    "apps.follows",
    "apps.polls",
    "apps.announcements",
    "apps.branding",
    "apps.accounts.oauth",
    "apps.accounts",
    "apps.media",
    "apps.outbox",
    "apps.core",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "oauth2_provider",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "apps.backoffice.apps.BackofficeAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "apps.ops.middleware.OperationsMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "apps.web.middleware.language.LanguageMiddleware",
    "apps.web.middleware.headers.HeadersMiddleware",
    "apps.web.middleware.api_shortcuts.CorsMiddleware",
    "apps.web.middleware.errors.ErrorMiddleware",
    "apps.web.middleware.api_shortcuts.SessionMiddleware",
    "apps.web.middleware.trailing_slash.TrailingSlashMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "apps.web.middleware.api_shortcuts.AuthenticationMiddleware",
    "apps.web.middleware.api_shortcuts.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "apps.web.middleware.access.AccessMiddleware",
]

ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# The language of the source. The site's default is a site setting.
LANGUAGE_CODE = "en"
LANGUAGES = [
    ("en", "English"),
    ("de", "Deutsch"),
    ("es", "Español"),
    ("fr", "Français"),
    ("pt-br", "Português (Brasil)"),
    ("ja", "日本語"),
    ("zh-hans", "简体中文"),
    ("ar", "العربية"),
]
LOCALE_PATHS = [BASE_DIR / "locale"]
LANGUAGE_COOKIE_NAME = "language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "apps.ops.logs.Formatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # Its warnings are one line for every 4xx, which the operator can do nothing about.
        "django.request": {"level": "ERROR"},
        # The development server's list of requests.
        "django.server": {"handlers": [], "level": "INFO", "propagate": True},
    },
}

# They can refuse a post or a profile before it is stored: see `apps.core.validation`.
CONTENT_VALIDATORS = ["apps.moderation.validators.WordFilter"]
