from apps.accounts.viewers import Viewer
from apps.bots.models import Bot
from apps.moderation.log_details import Detail
from apps.moderation.models import LogAction
from apps.moderation.services.audit_log import log
from apps.moderation.targets import Target


def log_if_the_sites(actor: Viewer, bot_id: int, detail: Detail) -> None:
    """All administrators share the site's bots, so the log says which of them did what."""
    if Bot.objects.filter(pk=bot_id, owner=None).exists():
        log(actor.id, LogAction.CHANGE_SITE, Target.account(bot_id), detail=detail)
