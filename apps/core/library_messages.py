"""Libraries' messages that people meet here, and that their own catalogues lack in some language.

Marking them puts them into Roost's catalogues, which Django reads first. Nothing imports this.
tests/translations/test_libraries.py says when an upgrade of a library calls for a change here.
"""

from django.utils.translation import gettext_noop, ngettext_lazy

# Django
ngettext_lazy(
    "This password is too short. It must contain at least %d character.",
    "This password is too short. It must contain at least %d characters.",
)

# Django REST framework
gettext_noop("Invalid input.")
gettext_noop("Must be a valid boolean.")
gettext_noop("Not a valid string.")
gettext_noop("Integer value too large to convert to float")
gettext_noop("Datetime value out of range.")
gettext_noop('Invalid datetime for the timezone "{timezone}".')
gettext_noop("Ensure this field has at least {min_length} elements.")
gettext_noop("Ensure this field has no more than {max_length} elements.")
gettext_noop("Surrogate characters are not allowed: U+{code_point:X}.")
