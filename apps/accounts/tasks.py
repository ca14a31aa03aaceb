from apps.accounts import services
from apps.accounts.sessions import SessionStore
from apps.core import outbox


@outbox.periodic("accounts.forget_expired_sign_ins", seconds=3600, queue=outbox.SLOW)
def forget_expired_sign_ins() -> None:
    SessionStore.clear_expired()


@outbox.periodic("accounts.remove_orphaned_pictures", seconds=900, queue=outbox.SLOW)
def remove_orphaned_pictures() -> None:
    services.remove_orphaned_pictures()


@outbox.periodic("accounts.forget_refused_applicants", seconds=3600, queue=outbox.SLOW)
def forget_refused_applicants() -> None:
    services.forget_refused_applicants()
