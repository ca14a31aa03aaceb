from apps.accounts.sessions import SessionStore
from apps.core import outbox


@outbox.periodic("accounts.forget_expired_sign_ins", seconds=3600, queue=outbox.SLOW)
def forget_expired_sign_ins() -> None:
    SessionStore.clear_expired()
