from django.forms import BaseForm

from apps.core.errors import DomainError, Invalid


def show_refusal(form: BaseForm, error: DomainError, field: str | None = None) -> None:
    """Beside `field`, or else beside the field that the service names, or else above the form."""
    named = error.field if isinstance(error, Invalid) and error.field in form.fields else None
    form.add_error(field or named, error.message)
