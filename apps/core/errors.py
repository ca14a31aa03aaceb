"""What a service or selector raises. Each interface translates these in one place."""

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


class DomainError(Exception):
    """A refusal, with a sentence that can be shown to the person who asked."""

    status = 400
    retry_after: int | None = None  # In seconds, for a refusal that will pass by itself.

    def __init__(self, message: StrOrPromise) -> None:
        super().__init__(message)
        self._message = message

    @property
    def message(self) -> str:
        """Worded when it is read, since the front refuses a request before it has a language."""
        return str(self._message)

    @message.setter
    def message(self, message: str) -> None:
        self._message = message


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
    retry_after: int

    def __init__(self, retry_after: int) -> None:
        # At the top, this import would be circular.
        from apps.core.formats import fill  # noqa: PLC0415

        message = _("Too many requests. Try again in %(count)d s.")
        super().__init__(fill(message, count=retry_after))
        self.retry_after = retry_after


class Busy(DomainError):
    """The site has no room for this just now. Nothing was done, so it can be sent again."""

    status = 503
    retry_after = 5

    def __init__(self) -> None:
        super().__init__(_("The site is busy just now. Try again in a few seconds."))


class TooSlow(DomainError):
    status = 408

    def __init__(self) -> None:
        super().__init__(_("The upload stalled, so nothing was saved. Send it again."))


class DiskFull(DomainError):
    status = 507

    def __init__(self, message: StrOrPromise = "") -> None:
        super().__init__(
            message
            or _(
                "The site's disk is full, so this was not saved. Tell the person who runs the site."
            )
        )
