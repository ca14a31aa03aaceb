"""One module a feature, each with its own `urlpatterns`."""

# Both register a converter, which must come before any path that uses it.
from apps.core import converters  # noqa: F401
from apps.web import handles  # noqa: F401
