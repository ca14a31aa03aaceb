"""One message to a push service: RFC 8030, 8291 and 8292, and the drafts that came before them.

Nothing here touches the database, so it can run on any thread.
"""

import os
import re
import time
from datetime import timedelta
from enum import Enum, auto
from typing import Final, NamedTuple

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from jwcrypto.jwk import JWK
from jwcrypto.jwt import JWT

from apps.core.outgoing import client
from apps.core.outgoing.errors import RequestFailed
from apps.core.outgoing.urls import Url
from apps.push.keys import base64url, public_point
from apps.push.models import ServerKey, Subscription

# How long a push is worth delivering. Roost tries for so long, and asks the service to as well.
TIME_TO_LIVE: Final = timedelta(hours=24)
DEADLINE_SECONDS: Final = 10
# Half of the most that RFC 8292 allows, so that a clock which is off does no harm.
SIGNATURE_SECONDS: Final = 12 * 3600
# Apple refuses a subject such as localhost, so a site without a public name gives this one.
NAMELESS_SUBJECT: Final = "mailto:roost@example.org"

_PUBLIC_NAME: Final = re.compile(r".+\.(?!(localhost|local|internal|test|invalid)$)[a-z][\w-]*")


class Outcome(Enum):
    ACCEPTED = auto()
    GONE = auto()  # The subscription is over.
    TRY_LATER = auto()
    REJECTED = auto()  # Sending this message again cannot help.


class Answer(NamedTuple):
    outcome: Outcome
    reason: str = ""
    retry_after: float = 0  # In seconds.


def send(subscription: Subscription, payload: bytes, key: ServerKey) -> Answer:
    url = Url.parse(subscription.endpoint)
    headers, body = _encode(subscription, payload, _signature(url, subscription.origin, key), key)
    headers |= {
        "Content-Type": "application/octet-stream",
        "TTL": str(int(TIME_TO_LIVE.total_seconds())),
        "Urgency": "normal",
    }
    try:
        response = client.post(
            url, headers=headers, body=body, deadline=client.Deadline(DEADLINE_SECONDS)
        )
    except RequestFailed as error:
        return Answer(Outcome.TRY_LATER, str(error))
    reason = f"It answered {response.status}."
    if response.is_success:
        return Answer(Outcome.ACCEPTED)
    if response.status in (404, 410):
        return Answer(Outcome.GONE, reason)
    if response.status in (408, 429) or response.status >= 500:
        return Answer(Outcome.TRY_LATER, reason, response.retry_after)
    return Answer(Outcome.REJECTED, reason)


def subject(origin: str) -> str:
    """Where a push service can find out who is sending."""
    host = Url.parse(origin).host
    return f"https://{host}" if _PUBLIC_NAME.fullmatch(host) else NAMELESS_SUBJECT


def _signature(endpoint: Url, origin: str, key: ServerKey) -> str:
    claims = {
        "aud": f"{endpoint.scheme}://{endpoint.authority}",
        "exp": int(time.time()) + SIGNATURE_SECONDS,
        "sub": subject(origin),
    }
    token = JWT(header={"typ": "JWT", "alg": "ES256"}, claims=claims)
    token.make_signed_token(JWK.from_json(key.private))
    return str(token.serialize())


def _encode(
    subscription: Subscription, payload: bytes, signature: str, key: ServerKey
) -> tuple[dict[str, str], bytes]:
    encoding = "aes128gcm" if subscription.standard else "aesgcm"
    salt, one_time_key = os.urandom(16), ec.generate_private_key(ec.SECP256R1())
    body = http_ece.encrypt(
        payload,
        salt=salt,
        private_key=one_time_key,
        dh=bytes(subscription.p256dh),
        auth_secret=bytes(subscription.auth),
        version=encoding,
    )
    if subscription.standard:
        headers = {"Authorization": f"vapid t={signature},k={key.public}"}
    else:
        headers = {
            "Authorization": f"WebPush {signature}",
            "Encryption": f"salt={base64url(salt)}",
            "Crypto-Key": f"dh={public_point(one_time_key)};p256ecdsa={key.public}",
        }
    return headers | {"Content-Encoding": encoding}, body
