"""What a service or selector raises. Each interface translates these in one place."""

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


class DomainError(Exception):
    """A refusal, with a sentence that can be shown to the person who asked."""

    status = 400

    def __init__(self, message: StrOrPromise) -> None:
        super().__init__(message)
        self.message = str(message)


class Invalid(DomainError):
    """Bad input. `field` has the name that the API and the forms use."""

    def __init__(self, field: str, message: StrOrPromise) -> None:
        super().__init__(message)
        self.field = field


class Forbidden(DomainError):
    """The actor can see the thing, but may not do this to it."""

    status = 403


class NotFound(DomainError):
    """Missing or hidden: nobody is told which."""

    status = 404

    def __init__(self, message: StrOrPromise = "") -> None:
        super().__init__(message or _("Not found."))


class Conflict(DomainError):
    status = 409


class RateLimited(DomainError):
    status = 429

    def __init__(self, retry_after: int) -> None:
        super().__init__(_("Too many requests. Try again in %(count)d s.") % {"count": retry_after})
        self.retry_after = retry_after
