"""Making, changing and ending subscriptions."""

from base64 import b64decode
from collections.abc import Sequence
from typing import Final, NamedTuple

from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Now
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from oauth2_provider.models import AccessToken

from apps.accounts.models import Session
from apps.accounts.services import lock_members
from apps.accounts.sign_ins import sign_ins
from apps.accounts.viewers import Viewer, allow_write, digest
from apps.core.errors import Conflict, Forbidden, Invalid, NotFound
from apps.core.ids import next_id
from apps.core.limits import Limit
from apps.core.outgoing import policy
from apps.core.outgoing.errors import Refused
from apps.core.outgoing.urls import Url
from apps.notifications.preferences.services import set_has_devices
from apps.push import payloads, selectors
from apps.push.models import Policy, Subscription
from apps.push.selectors import Credential

# Each notification is sent to every one of them.
MAX_DEVICES: Final = 20
# Some apps subscribe anew whenever they are opened.
CHANGES: Final = Limit("push-subscription", 200, seconds=3600)

_POINT_BYTES: Final = 65
_AUTH_BYTES: Final = 16


class MastodonOptions(NamedTuple):
    standard: bool
    alerts: Sequence[str]
    policy: str = Policy.ALL


@transaction.atomic
def subscribe(
    *,
    actor: Viewer,
    credential: Credential,
    origin: str,
    endpoint: str,
    p256dh: str,
    auth: str,
    mastodon: MastodonOptions | None = None,
) -> Subscription:
    """It replaces the credential's earlier subscription, and goes on where that one stopped."""
    allow_write(actor, CHANGES, reaches_others=False)
    row = Subscription(
        user_id=actor.id,
        origin=origin,
        endpoint=_clean_endpoint(endpoint),
        p256dh=_clean_point(p256dh),
        auth=_decoded("auth", auth, _AUTH_BYTES),
    )
    if mastodon:
        row.standard, row.policy = mastodon.standard, mastodon.policy
        row.alerts, row.sealed_token = list(mastodon.alerts), payloads.seal(credential.token)
    lock_members(actor.id)
    _bind(row, actor, credential)
    progress = selectors.renewable_from(viewer=actor, credential=credential)
    # An app may share an endpoint among its accounts, but a browser has one member at a time.
    same_device = Q(user_id=actor.id) | Q(token=None) if row.session_id else Q(user_id=actor.id)
    Subscription.objects.filter(credential.holds | same_device & Q(endpoint=row.endpoint)).delete()
    if len(selectors.devices(viewer=actor)) >= MAX_DEVICES:
        message = ngettext(
            "%(count)d device gets your pushes, which is the limit. Remove one first.",
            "%(count)d devices get your pushes, which is the limit. Remove one first.",
            MAX_DEVICES,
        )
        raise Conflict(message % {"count": MAX_DEVICES})
    if progress is None:
        newest = next(iter(selectors.newest_notification(actor.id)), 0)
        progress = {"sent_up_to": newest, "messages_up_to": next_id()}
    for name, value in progress.items():
        setattr(row, name, value)
    row.save()
    if row.session_id:
        cache.delete(selectors.lapse_key(row.session_id))
    set_has_devices(user_id=actor.id, has_devices=True)
    return row


@transaction.atomic
def renew(*, actor: Viewer, credential: Credential, origin: str, **given: str) -> None:
    """Take a browser's new subscription in place of its last, unless push was turned off."""
    lock_members(actor.id)
    if selectors.renewable_from(viewer=actor, credential=credential) is None:
        raise NotFound
    subscribe(actor=actor, credential=credential, origin=origin, mastodon=None, **given)


def lapse(row: Subscription) -> None:
    """End one that its service has given up. A browser may yet come with the next one."""
    if row.session_id and Subscription.objects.filter(id=row.id).exists():
        cache.set(selectors.lapse_key(row.session_id), row.progress, settings.SESSION_COOKIE_AGE)
    end_subscriptions(row.user_id, Q(id=row.id))


def change_alerts(
    *, actor: Viewer, credential: Credential, alerts: Sequence[str] | None, policy: str | None
) -> Subscription:
    """For a Mastodon app's subscription. What is None stays as it is."""
    allow_write(actor, CHANGES, reaches_others=False)
    own = Subscription.objects.filter(credential.holds, user_id=actor.id).exclude(alerts=None)
    changes = {"alerts": alerts, "policy": policy}
    own.update(**{name: value for name, value in changes.items() if value is not None})
    if row := own.first():
        return row
    raise NotFound


def unsubscribe(*, actor: Viewer, credential: Credential) -> None:
    allow_write(actor, CHANGES, reaches_others=False)
    end_subscriptions(actor.id, credential.holds)
    if credential.session_key:
        cache.delete(selectors.lapse_key(credential.session_key))


def remove_device(*, actor: Viewer, device_id: int) -> None:
    allow_write(actor, CHANGES, reaches_others=False)
    end_subscriptions(actor.id, Q(id=device_id))


@transaction.atomic
def end_subscriptions(user_id: int, *which: Q) -> None:
    """Without a condition, all of the member's."""
    lock_members(user_id)  # Or one that is being made would be left with `has_devices` off.
    own = Subscription.objects.filter(user_id=user_id)
    if own.filter(*which).delete()[0] and not own.exists():
        set_has_devices(user_id=user_id, has_devices=False)


def follow_session(*, old_key: str, new_key: str) -> None:
    """Keep a browser's subscription when its sign-in gets a new key."""
    Subscription.objects.filter(session_id=old_key).update(session_id=new_key)


def forget_ended() -> None:
    """Delete those that have plainly ended. A push would find that out too, if one came."""
    session = Exists(Session.objects.filter(pk=OuterRef("session_id")))
    token = Exists(AccessToken.objects.filter(pk=OuterRef("token_id")))
    shut_out = Q(user__is_active=False) | Q(user__suspended_until__gt=Now())
    for row in Subscription.objects.filter(Q(~session, ~token) | shut_out):
        end_subscriptions(row.user_id, Q(id=row.id, session=row.session_id))


def _bind(row: Subscription, actor: Viewer, credential: Credential) -> None:
    if credential.token:
        tokens = AccessToken.objects.filter(user_id=actor.id).select_related("application")
        for token in tokens.filter(token_checksum=digest(credential.token)):
            row.token_id, row.name = token.id, token.application.name
            return
    else:
        for sign_in in sign_ins(viewer=actor, session_key=credential.session_key):
            if sign_in.current:
                row.session_id, row.name = credential.session_key, sign_in.device
                return
    raise Forbidden(_("Sign in first."))


def _clean_endpoint(endpoint: str) -> str:
    try:
        url = Url.parse(endpoint)
    except Refused as error:
        raise Invalid("endpoint", str(error)) from None
    if not policy.may_try(url.host):
        raise Invalid("endpoint", _("This site may not send to %(host)s.") % {"host": url.host})
    return str(url)


def _clean_point(text: str) -> bytes:
    point = _decoded("p256dh", text, _POINT_BYTES)
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    except ValueError:
        raise Invalid("p256dh", _("Must be a public key on the curve P-256.")) from None
    return point


def _decoded(field: str, text: str, length: int) -> bytes:
    """Apps use either alphabet of base64, with padding or without, and some break its lines."""
    bare = "".join(text.split()).rstrip("=")
    bare = bare.replace("-", "+").replace("_", "/")
    try:
        data = b64decode(bare + "=" * (-len(bare) % 4), validate=True)
    except ValueError:
        data = b""
    if len(data) != length:
        raise Invalid(
            field,
            ngettext(
                "Must be %(count)d byte in base64url.",
                "Must be %(count)d bytes in base64url.",
                length,
            )
            % {"count": length},
        )
    return data
