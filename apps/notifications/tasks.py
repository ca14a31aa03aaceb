from apps.core import outbox
from apps.notifications import services


@outbox.periodic("notifications.forget_old", seconds=3600, queue=outbox.SLOW)
def forget_old_notifications() -> None:
    services.forget_old_notifications()
