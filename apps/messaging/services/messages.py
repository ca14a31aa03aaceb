"""A message's life: sent, then perhaps edited or deleted."""

from collections.abc import Collection

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.selectors import member_ids
from apps.accounts.viewers import Viewer, allow_write
from apps.core.errors import Forbidden, Invalid, NotFound
from apps.core.idempotency import claim_id, reassign
from apps.core.text import parse
from apps.messaging import consent, selectors, signals
from apps.messaging.cards import MessageCard
from apps.messaging.consent import State
from apps.messaging.errors import Refused
from apps.messaging.limits import CHANGES, MAX_MESSAGE_LENGTH, MESSAGES
from apps.messaging.models import Message, MessageEntry, Participant
from apps.messaging.parts import MESSAGE_PARTS
from apps.messaging.services import delivery, starting
from apps.messaging.services.indexing import index
from apps.tweets import parts as post_parts
from apps.tweets.parts import PARTS, Inputs
from apps.tweets.selectors import get_original


@transaction.atomic
def send_message(
    *,
    actor: Viewer,
    conversation_id: int | None = None,
    usernames: Collection[str] = (),
    text: str = "",
    parts: Inputs | None = None,
    tweet_id: int | None = None,
    reply_to_id: int | None = None,
    idempotency_key: str | None = None,
) -> int:
    """Send to a conversation, or else start one with `usernames` as `start_conversation` does.

    Return the message's id, which for a repeated key is that of the first request's message.
    """
    allow_write(actor, MESSAGES)
    inputs = parts or {}
    given = {part: inputs[part.input_name] for part in PARTS if inputs.get(part.input_name)}
    for part in given:
        if part not in MESSAGE_PARTS:
            sentence = _("A message cannot have the field “%(field)s”.")
            raise Invalid(part.input_name, sentence % {"field": part.input_name})
    allow_empty = tweet_id is not None or any(part.replaces_text for part in given)
    parsed = parse(text, limit=MAX_MESSAGE_LENGTH, allow_empty=allow_empty)
    names = starting.names_of_others(actor, usernames) if conversation_id is None else []

    fingerprints = [item for part, input_ in given.items() for item in part.fingerprint(input_)]
    request = ("message", conversation_id, names, parsed.text, tweet_id, reply_to_id, *fingerprints)
    earlier_id, is_new = claim_id(user_id=actor.id, key=idempotency_key, request=request)
    if not is_new:
        return earlier_id

    delivery.require_switch(actor)
    values = {part: value for part in given if (value := part.validate(actor, given[part]))}
    if conversation_id is None:
        conversation_id = starting.start(actor, names)
    place = delivery.lock(actor, conversation_id)
    _settle_consent(actor, place)
    message, reached = delivery.append(
        actor,
        conversation_id,
        text=parsed.text,
        html=parsed.html(member_ids(parsed.mentions)),
        parts=[part.name for part in values] or None,
        tweet_id=None if tweet_id is None else _shareable(actor, tweet_id),
        reply_to_id=None if reply_to_id is None else _answerable(actor, place, reply_to_id),
    )
    reassign(user_id=actor.id, key=idempotency_key, created_id=message.id)
    for part, value in values.items():
        part.store(message.id, value)
    index(message, values)
    signals.message_sent.send(Message, message=message, participants=reached)
    return message.id


@transaction.atomic
def edit_message(*, actor: Viewer, message_id: int, text: str) -> None:
    """No earlier version is kept."""
    allow_write(actor, MESSAGES)
    place, card = _lock_own(actor, message_id)
    refusal = consent.refusal_in(actor, place.other_id)
    if refusal and refusal != "waiting":
        raise Refused(refusal)
    message = Message.objects.get(id=message_id)
    allow_empty = bool(card.images or card.video or message.tweet_id)
    parsed = parse(text, limit=MAX_MESSAGE_LENGTH, allow_empty=allow_empty)
    if parsed.text == message.text:
        return
    message.text, message.html = parsed.text, parsed.html(member_ids(parsed.mentions))
    message.edited_at = timezone.now()
    message.save(update_fields=["text", "html", "edited_at"])
    index(message, post_parts.values_of([message]).get(message.id, {}))


@transaction.atomic
def delete_message(*, actor: Viewer, message_id: int) -> None:
    """For everybody. A block does not prevent it."""
    allow_write(actor, CHANGES, reaches_others=False)
    _lock_own(actor, message_id)
    Message.objects.filter(id=message_id).update(
        text="", html="", parts=None, tweet_id=None, edited_at=None, deleted_at=timezone.now()
    )
    MessageEntry.objects.filter(message_id=message_id).delete()
    post_parts.erase([message_id])


def _settle_consent(actor: Viewer, place: Participant) -> None:
    """Answering a request accepts it, and so does following its sender before they write again."""
    if place.other_id:
        answer = consent.answer_in_pair(actor, place.other_id)
        if not isinstance(answer, State):
            raise Refused(answer)
        theirs = Participant.objects.filter(member_id=place.other_id, other_id=actor.id)
        theirs.exclude(state=answer).update(state=answer)
    elif refusal := consent.refusal_in_group(actor, place.conversation_id):
        raise Refused(refusal)
    if place.state != State.ACCEPTED:
        delivery.change(place, state=State.ACCEPTED)


def _lock_own(actor: Viewer, message_id: int) -> tuple[Participant, MessageCard]:
    card = selectors.get_message(viewer=actor, message_id=message_id)
    if not card.own or card.kind != Message.Kind.TEXT:
        raise Forbidden(_("You can change only the messages that you wrote."))
    place = delivery.lock(actor, card.conversation_id)
    return place, selectors.get_message(viewer=actor, message_id=message_id)


def _shareable(actor: Viewer, tweet_id: int) -> int:
    try:
        return get_original(viewer=actor, tweet_id=tweet_id).id
    except NotFound:
        raise Invalid("tweet_id", _("The tweet to share was not found.")) from None


def _answerable(actor: Viewer, place: Participant, message_id: int) -> int:
    found = selectors.messages_by_id(viewer=actor, ids=[message_id], with_deleted=True)
    if not any(card.conversation_id == place.conversation_id for card in found.values()):
        raise Invalid("reply_to_id", _("The message to answer is not in this conversation."))
    return message_id
