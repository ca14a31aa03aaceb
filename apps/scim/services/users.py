"""A provisioned user, and the member behind them."""

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from apps.accounts import services as accounts
from apps.accounts.models import Identity, User
from apps.accounts.queries.members import LOCK_USERNAME
from apps.accounts.services.addresses import set_confirmed_address
from apps.accounts.signals import member_joined
from apps.core import languages
from apps.core.errors import Conflict
from apps.core.site import get_site
from apps.moderation.queries import lock_members_for_moderation
from apps.moderation.services import sync_moderator_role
from apps.scim import selectors
from apps.scim.attributes import Attributes, address, full_name, work_email
from apps.scim.models import ScimUser
from apps.scim.queries import LOCK_PROVISIONING
from apps.scim.services.groups import sync_role
from apps.scim.services.leavers import set_former
from apps.scim.services.records import check_name_is_free, fill


@transaction.atomic(savepoint=False)
def create_user(*, attributes: Attributes) -> ScimUser:
    """The user gets the account that is already theirs, or else a new one."""
    record = ScimUser()
    _fill(record, {"active": True} | attributes)
    # A first sign-on takes this lock too, so that the two cannot each make an account.
    LOCK_USERNAME.run(skeleton=f"@{record.name}")
    member = holder = None
    if selectors.may_be_known(record):
        check_name_is_free(record, selectors.users(), key="userName")
        member = selectors.signed_on_member(record) or selectors.deleted_member(record)
        holder = _holder_of(record.work_email)
    if member is None:
        record.member = _create_member(record.attributes, holder)
        record.save(force_insert=True)
        return record
    earlier = ScimUser.objects.filter(member=member).first()
    record.member, record.adopted = member, earlier is None or earlier.adopted
    ScimUser.objects.filter(member=member).delete()
    record.save(force_insert=True)
    _update_member(record, before=earlier.attributes if earlier else {})
    return record


@transaction.atomic
def update_user(*, record: ScimUser, attributes: Attributes) -> None:
    before = record.attributes
    _fill(record, attributes)
    check_name_is_free(record, selectors.users(), key="userName")
    _follow_sign_on(record)
    record.save(force_update=True)
    _update_member(record, before=before)


@transaction.atomic
def delete_user(*, record: ScimUser) -> None:
    """The member becomes a former one. Nothing of theirs is erased."""
    record.groups.clear()
    _follow_sign_on(record)
    record.deleted_at = timezone.now()
    record.save(force_update=True)
    sync_role(record)
    set_former(record.member_id, former=True)


@transaction.atomic
def follow_identity(*, identity: Identity) -> None:
    """A new link shows whose account a user is. The provider may send nothing for months."""
    ids = {identity.subject, identity.object_id} - {""}
    records = selectors.users().filter(Q(external_id__in=ids) | Q(name=identity.name))
    records = records.exclude(member_id=identity.user_id)
    if not records.exists():
        return
    LOCK_PROVISIONING.run()
    for record in records:
        if _follow_sign_on(record):
            record.save(force_update=True)
            _update_member(record, before={})


def _fill(record: ScimUser, attributes: Attributes) -> None:
    fill(record, attributes, key="userName")
    record.work_email = work_email(attributes)


def _create_member(attributes: Attributes, holder: User | None) -> User:
    """`holder` is the member who has confirmed the new one's address."""
    email, name, now = address(attributes), full_name(attributes), timezone.now()
    # A second account would be the one that is shut out, while this person went on using theirs.
    if holder and not holder.left_at and not selectors.is_managed(holder.id):
        raise Conflict(
            f"The member @{holder.username} has this address, and no sign-on that matches this "
            "externalId or userName. Once they link their work account in Settings, try again."
        )
    names = [attributes["userName"], email, name]
    if "@" not in names[0] and (len(names[0]) > 20 or names[0].isdigit()):
        names.reverse()  # A staff number or a UUID makes a poor handle.
    if holder and holder.left_at:
        _take_address(holder)
    elif holder:
        email = ""
    member = User.objects.create(
        username=accounts.claim_free_username(*names),
        password=make_password(None),
        email=email,
        display_name=name,
        language=languages.from_header(attributes.get("preferredLanguage") or ""),
        # A public site must not list an organisation's staff before they have chosen to be listed.
        discoverable=get_site().members_only or None,
        date_joined=now,
        left_at=None if attributes["active"] else now,
    )
    if email:  # `save` would start their digests, which wait for a sign-in: see `receivers`.
        confirmed = EmailAddress(user=member, email=email, verified=True, primary=True)
        EmailAddress.objects.bulk_create([confirmed])
    if not member.left_at:
        member_joined.send(User, user_id=member.id)
    return member


def _update_member(record: ScimUser, *, before: Attributes) -> None:
    """A name or an address that the member chose themselves stays."""
    lock_members_for_moderation(record.member_id)
    accounts.lock_members(record.member_id)
    member = User.objects.filter(id=record.member_id, erased_at=None).first()
    if member is None:
        return
    now = record.attributes
    has_changed = "active" in now and set_former(member.id, former=not now["active"])
    if has_changed and member.left_at == member.date_joined:  # They were provisioned as inactive.
        member_joined.send(User, user_id=member.id)
    if full_name(now) and member.display_name in ("", full_name(before)):
        member.display_name = full_name(now)
        member.save()
    email = address(now)
    if email and email != member.email and member.email in ("", address(before)):
        holder = _holder_of(email)
        if holder and not holder.left_at:
            return
        if holder:
            _take_address(holder)
        set_confirmed_address(user=member, email=email)


def _follow_sign_on(record: ScimUser) -> bool:
    """Move to the account that this person signs on to, and say whether that is another.

    They leave a namesake's account, or one that was made for them and that nobody has ever signed
    in to. The latter is closed.
    """
    old = record.member
    is_used = old.last_login or Identity.objects.filter(user=old).exists()
    is_spare = not (record.adopted or is_used or old.erased_at)
    if not (is_spare or selectors.may_have_namesake(record)):
        return False
    member = selectors.signed_on_member(record, by_name=is_spare)
    if member is None or selectors.has_record(member.id):
        return False
    lock_members_for_moderation(old.id, member.id)
    if is_spare:
        accounts.set_active(user_id=old.id, active=False)
    if is_spare or old.email == address(record.attributes):
        _take_address(old)
    sync_moderator_role(member_id=old.id, groups=[], source="SCIM")
    record.member, record.adopted = member, True
    sync_role(record)
    return True


def _holder_of(email: str) -> User | None:
    if not email:
        return None
    confirmed = EmailAddress.objects.filter(email=email, verified=True).select_related("user")
    return next((row.user for row in confirmed), None)


def _take_address(member: User) -> None:
    """Organisations pass a leaver's address on to somebody new."""
    EmailAddress.objects.filter(user=member).delete()
    User.objects.filter(id=member.id).update(email="")
