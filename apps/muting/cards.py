"""What the pages draw and the API encodes."""

from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Struct

from apps.core import formats
from apps.muting.models import Action, Context


class Muted(Struct, gc=False):
    """The viewer's muted words in a post. A post that is asked for by id always comes."""

    words: list[str]
    action: Action

    @property
    def notice(self) -> str:
        """What stands for the post until it is unfolded."""
        return _("Muted: %(words)s") % {"words": formats.listed(self.words)}


class MutedWordCard(Struct, kw_only=True):
    """Without `whole_word` it also matches inside longer words."""

    id: int
    text: str
    action: Action
    contexts: list[Context]
    whole_word: bool
    expires_at: datetime | None

    @property
    def is_everywhere(self) -> bool:
        return len(self.contexts) == len(Context)

    @property
    def has_ended(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class ImportedWords(Struct):
    added: int
    already_muted: int
