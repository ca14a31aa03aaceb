"""Bringing people into a conversation, each with their consent."""

from collections.abc import Collection, Mapping

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.limits import spend_as_member
from apps.accounts.models import User
from apps.accounts.selectors import member_ids
from apps.accounts.services import lock_members
from apps.accounts.usernames import MAX_USERNAME_LENGTH
from apps.accounts.viewers import Viewer
from apps.core.errors import Invalid
from apps.core.text import clean_line
from apps.messaging import consent
from apps.messaging.consent import State
from apps.messaging.errors import Refused
from apps.messaging.limits import APPROACHES, MAX_GROUP_NAME_LENGTH, MAX_GROUP_SIZE
from apps.messaging.models import Conversation, Message, Participant
from apps.messaging.services import delivery


def names_of_others(actor: Viewer, usernames: Collection[str]) -> list[str]:
    """Each name once, in lower case and without its @."""
    check_size(len(usernames))
    typed = (
        clean_line(each, limit=MAX_USERNAME_LENGTH + 1, field="usernames") for each in usernames
    )
    names = dict.fromkeys(name.removeprefix("@").lower() for name in typed)
    if others := [name for name in names if name not in ("", actor.username.lower())]:
        return others
    raise Invalid("usernames", _("Name at least one other member."))


def check_size(size: int) -> None:
    if size > MAX_GROUP_SIZE:
        message = ngettext(
            "A group can have %(count)d person at most, you included.",
            "A group can have %(count)d people at most, you included.",
            MAX_GROUP_SIZE,
        )
        raise Invalid("usernames", message % {"count": MAX_GROUP_SIZE})


def clean_name(name: str) -> str:
    return clean_line(name, limit=MAX_GROUP_NAME_LENGTH, field="name")


def lock_named(actor: Viewer, names: Collection[str]) -> dict[str, int]:
    """Their ids by name, and 0 for a name that nobody has, which is refused as any other is."""
    known = member_ids(list(names))
    lock_members(actor.id, *known.values())
    return {name: known.get(name, 0) for name in names}


def approach(actor: Viewer, ids: Mapping[str, int]) -> dict[int, State]:
    """How each of them gets a group. If one of them refuses, nobody is added."""
    states = consent.welcomes(actor.id, ids.values())
    for name, id_ in ids.items():
        if id_ not in states:
            raise Refused("closed", name)
    _spend(actor, len(ids))
    return {id_: states[id_] for id_ in ids.values()}


def seat(places: list[Participant]) -> None:
    """Their members are locked."""
    Participant.objects.bulk_create(places)
    newcomers = User.objects.filter(id__in=[place.member_id for place in places])
    newcomers.filter(has_conversations=False).update(has_conversations=True)


def start(actor: Viewer, names: list[str], name: str = "") -> int:
    """One other member and no name make a pair, which may exist already."""
    check_size(len(names) + 1)
    ids = lock_named(actor, names)
    if len(names) == 1 and not name:
        return _open_pair(actor, names[0], ids[names[0]])
    states = {actor.id: State.ACCEPTED} | approach(actor, ids)
    group = Conversation.objects.create(is_group=True, name=name)
    seat([Participant(conversation=group, member_id=id_, state=states[id_]) for id_ in states])
    delivery.add_line(actor, group.id, Message.Kind.STARTED, text=name)
    return group.id


def _open_pair(actor: Viewer, username: str, other_id: int) -> int:
    """The other's consent is settled by each message, so until the first they have a request."""
    if refusal := consent.refusal_in(actor, other_id):
        raise Refused(refusal, username)
    if mine := Participant.objects.filter(member_id=actor.id, other_id=other_id).first():
        # A request with a message in it stays one until they accept or answer it.
        if mine.state == State.DECLINED or not mine.last_message_id:
            delivery.change(mine, state=State.ACCEPTED)
        return mine.conversation_id
    _spend(actor, 1)
    return _make_pair(actor.id, other_id, State.ACCEPTED)


def turn_away(actor: Viewer, other_id: int) -> None:
    """Decline the pair with a locked member, which need not exist yet. An accepted one goes on."""
    mine = Participant.objects.filter(member_id=actor.id, other_id=other_id).first()
    if mine is None:
        _make_pair(actor.id, other_id, State.DECLINED)
    elif mine.state == State.REQUEST:
        delivery.change(mine, state=State.DECLINED)


def _make_pair(member_id: int, other_id: int, own_state: State) -> int:
    pair = Conversation.objects.create(is_group=False)
    sides = ((member_id, other_id, own_state), (other_id, member_id, State.REQUEST))
    seat(
        [
            Participant(conversation=pair, member_id=member, other_id=other, state=state)
            for member, other, state in sides
        ]
    )
    return pair.id


def _spend(actor: Viewer, people: int) -> None:
    if actor.is_rate_limited:
        for _person in range(people):
            spend_as_member(APPROACHES, actor.id)
