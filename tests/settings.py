"""The product's settings, less what only slows tests down."""

from django.conf import global_settings

from config import settings as product
from config.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

# Static files are served from where they lie, with no collectstatic.
STORAGES = getattr(product, "STORAGES", global_settings.STORAGES) | {
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
}
STATIC_ROOT = None
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = True
