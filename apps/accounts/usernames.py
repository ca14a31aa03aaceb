"""What a handle may look like."""

import re
from datetime import timedelta
from typing import Final

from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

MAX_USERNAME_LENGTH: Final = 20
USERNAME: Final = re.compile(rf"\A[A-Za-z0-9_]{{1,{MAX_USERNAME_LENGTH}}}\Z")

# For this long after a member gives up a name, only they can take it again.
USERNAME_HOLD: Final = timedelta(days=30)

validate_username: Final = RegexValidator(
    USERNAME.pattern, _("Use 1 to 20 letters (a to z), digits or underscores.")
)

# Names that would let a member pass for the site or its staff, or that read as "everybody".
# An administrator may take one.
RESERVED_USERNAMES: Final = frozenset(
    """
    abuse admin administrator admins all anonymous api deleted everyone help here hostmaster me
    mod moderation moderator moderators mods no_reply noreply null official owner postmaster roost
    root security settings staff support system undefined webmaster
    """.split()  # noqa: SIM905
)
