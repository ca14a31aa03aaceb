from apps.core import outbox
from apps.follows import services


@outbox.periodic("follows.forget_ended_mutes", seconds=3600, queue=outbox.SLOW)
def forget_ended_mutes() -> None:
    services.forget_ended_mutes()
