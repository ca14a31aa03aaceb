from apps.accounts.viewers import viewer_for_user
from apps.outbox import services as outbox
from apps.timelines import services


@outbox.delivery_task("timelines.fan_out")
def fan_out(tweet_id: int, sender_id: int, after: int) -> None:
    services.fan_out(tweet_id=tweet_id, sender_id=sender_id, after=after)


@outbox.task("timelines.renew", queue=outbox.SLOW)
def renew(reader_id: int) -> None:
    services.rebuild(reader=viewer_for_user(reader_id))


@outbox.periodic("timelines.notice_lost_writes", seconds=5)
def notice_lost_writes() -> None:
    services.notice_lost_writes()
