"""What a push says. A push service takes 4,096 bytes, which the limits on its parts stay under."""

from base64 import urlsafe_b64encode
from typing import Final

import msgspec
from cryptography.fernet import Fernet
from django.urls import reverse
from django.utils.crypto import salted_hmac

from apps.accounts.card_urls import without_svg
from apps.accounts.cards import Author
from apps.accounts.viewers import Viewer
from apps.core import languages
from apps.core.site import sends_post_text
from apps.messaging.alerts import Alert
from apps.notifications.cards import NotificationCard
from apps.notifications.mastodon import NOTIFICATION_TYPES
from apps.notifications.models import MESSAGE, Kind
from apps.notifications.wording import sentence
from apps.posts.wording import gist, shortened
from apps.push import throttle
from apps.push.cards import PushMessage
from apps.push.models import Subscription

# In code points, of four bytes at most. A phone shows no more than this.
MAX_TITLE_LENGTH: Final = 150
MAX_BODY_LENGTH: Final = 300


def payload(subscription: Subscription, card: NotificationCard | Alert, viewer: Viewer) -> bytes:
    message = _of_alert(card, viewer) if isinstance(card, Alert) else _of_notification(card, viewer)
    message.title = shortened(message.title, MAX_TITLE_LENGTH)
    message.body = shortened(message.body, MAX_BODY_LENGTH)
    if subscription.alerts is None:
        return msgspec.json.encode(message)
    return msgspec.json.encode(
        {
            "access_token": unseal(subscription.sealed_token),
            "preferred_locale": message.language,
            "notification_id": message.id,
            "notification_type": mastodon_type(message.kind),
            "icon": message.icon,
            "title": message.title,
            "body": message.body,
        }
    )


def mastodon_type(kind: str) -> str | None:
    """To an app, a direct message is a status that mentions its reader."""
    return NOTIFICATION_TYPES.get(Kind.MENTION if kind == MESSAGE else kind)


def seal(token: str) -> str:
    """Mastodon's apps expect their token in each push, and tell their accounts apart by it.

    It is kept encrypted, so that the database alone still gives nobody a token.
    """
    return _cipher().encrypt(token.encode()).decode()


def unseal(sealed: str) -> str:
    """Raises `InvalidToken` if the secret key has been changed since."""
    return _cipher().decrypt(sealed).decode()


def _of_notification(card: NotificationCard, viewer: Viewer) -> PushMessage:
    post = card.tweet or card.comment
    return PushMessage(
        id=card.id,
        kind=card.kind,
        title=sentence(card, viewer),
        body=gist(post) if post and sends_post_text() else "",
        url=_destination(card, viewer),
        icon=_icon(card.actors[0], viewer) if card.actors else None,
        tag=throttle.topic(card),
        language=languages.tag_of(viewer.language),
        direction=languages.direction(),
        created_at=card.created_at,
    )


def _of_alert(alert: Alert, viewer: Viewer) -> PushMessage:
    message, with_text = alert.newest, sends_post_text()
    return PushMessage(
        id=message.id,
        kind=MESSAGE,
        title=alert.sentence(with_name=with_text),
        body=gist(message) if with_text else "",
        url=viewer.urls.origin + alert.path,
        icon=_icon(message.sender, viewer),
        tag=f"{MESSAGE}:{message.conversation_id}",
        language=languages.tag_of(viewer.language),
        direction=languages.direction(),
        created_at=message.created_at,
    )


def _icon(member: Author, viewer: Viewer) -> str:
    return without_svg(viewer.urls.origin, member.id, member.avatar_url)


def _destination(card: NotificationCard, viewer: Viewer) -> str:
    """A request cannot be answered on its sender's profile, where its card leads."""
    if card.kind == Kind.FOLLOW_REQUEST:
        return viewer.urls.origin + reverse("settings_requests")
    return card.url


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("roost.push", "", algorithm="sha256").digest()))
