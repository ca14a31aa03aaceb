"""One signed request, as https://www.standardwebhooks.com specifies it."""

import hashlib
import hmac
import secrets
import time
from base64 import b64decode, b64encode
from datetime import timedelta
from typing import Final, NamedTuple

from django.utils import timezone

from apps.core.outgoing import client
from apps.core.outgoing.errors import RequestFailed
from apps.core.outgoing.urls import Url
from apps.webhooks import failures
from apps.webhooks.models import Delivery, Webhook

# The least that the specification recommends.
TIMEOUT_SECONDS: Final = 15
SECRET_PREFIX: Final = "whsec_"
SECRET_BYTES: Final = 32
FORMER_SECRET_SIGNS_FOR: Final = timedelta(hours=24)


class Answer(NamedTuple):
    status: int | None
    error: str = ""
    retry_after: float = 0  # In seconds.

    @property
    def is_success(self) -> bool:
        return self.status is not None and self.status // 100 == 2


def new_secret() -> str:
    return SECRET_PREFIX + b64encode(secrets.token_bytes(SECRET_BYTES)).decode()


def message_id(delivery: Delivery) -> str:
    """The same for each attempt. With the time in it, a restored backup repeats none."""
    identity = f"{delivery.id} {delivery.occurred_at.timestamp()}"
    return "msg_" + hashlib.sha256(identity.encode()).hexdigest()[:24]


def send(webhook: Webhook, delivery: Delivery, body: bytes) -> Answer:
    """The answer's body is not kept, or a webhook would be a way to read other servers."""
    id_, timestamp = message_id(delivery), str(int(time.time()))
    signed = f"{id_}.{timestamp}.".encode() + body
    headers = {
        "Content-Type": "application/json",
        "webhook-id": id_,
        "webhook-timestamp": timestamp,
        "webhook-signature": " ".join(_signature(each, signed) for each in _secrets(webhook)),
    }
    deadline = client.Deadline(TIMEOUT_SECONDS)
    try:
        response = client.post(
            Url.parse(webhook.url), headers=headers, body=body, deadline=deadline
        )
    except RequestFailed as error:
        return Answer(None, failures.stored_form(error))
    return Answer(response.status, retry_after=response.retry_after)


def _secrets(webhook: Webhook) -> list[str]:
    replaced_at = webhook.secret_replaced_at
    if replaced_at and replaced_at > timezone.now() - FORMER_SECRET_SIGNS_FOR:
        return [webhook.secret, webhook.former_secret]
    return [webhook.secret]


def _signature(secret: str, signed: bytes) -> str:
    key = b64decode(secret.removeprefix(SECRET_PREFIX))
    return "v1," + b64encode(hmac.digest(key, signed, "sha256")).decode()
