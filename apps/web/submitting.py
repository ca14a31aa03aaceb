"""Between a form and the service that it calls."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm

from apps.core.errors import DomainError, Invalid, NotFound


@contextmanager
def refusals_on(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """Show a service's refusal on the form, which keeps what was typed.

    It goes beside `field` if that is given, or else beside the field that the service names.
    """
    try:
        yield
    except NotFound:
        raise
    except DomainError as error:
        named = error.field if isinstance(error, Invalid) and error.field in form.fields else None
        form.add_error(field or named, error.message)
