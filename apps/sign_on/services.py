"""Whose account a person at the provider gets. They are their issuer and subject, and no more."""

from contextlib import suppress
from typing import Final

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from apps.accounts import notices
from apps.accounts import services as accounts
from apps.accounts.addresses import address_owner
from apps.accounts.models import MAX_DISPLAY_NAME_LENGTH, Identity, User
from apps.accounts.queries.members import LOCK_USERNAME
from apps.accounts.services.addresses import set_confirmed_address
from apps.accounts.sign_on import identities, needs_provider
from apps.accounts.viewers import Viewer, allow_write
from apps.core import formats, languages
from apps.core.email_domains import allowed_domains, domain_is_allowed
from apps.core.errors import Conflict, Forbidden, Invalid
from apps.core.limits import Limit
from apps.core.models import SignUps
from apps.core.site import get_site
from apps.moderation.queries import lock_members_for_moderation
from apps.moderation.services import sync_moderator_role
from apps.scim.selectors import has_record, provisioned_member, unreached_member
from apps.scim.services import follow_identity
from apps.sign_on.claims import Claims
from apps.sign_on.issuer import is_public

LINKINGS: Final = Limit("linking", 20, seconds=3600)


def member_for(claims: Claims) -> User:
    """The member who signs on with these claims. A newcomer's account is made."""
    identity = _identity_of(claims)
    if identity is None:
        try:
            identity = _admit(claims)
        except (IntegrityError, Conflict, Forbidden):
            # Another tab may just have admitted the same person.
            if (identity := _identity_of(claims)) is None:
                raise
        follow_identity(identity=identity)
    _follow_provider(identity, claims)
    return _unless_former(User.objects.get(id=identity.user_id))


def link(*, actor: Viewer, claims: Claims) -> None:
    """Let the actor sign on with these claims, in place of any that they linked before."""
    follow_identity(identity=_link(actor, claims))


@transaction.atomic
def _link(actor: Viewer, claims: Claims) -> Identity:
    allow_write(actor, LINKINGS, reaches_others=False)
    _lock(actor.id)
    if (identity := _identity_of(claims)) and identity.user_id == actor.id:
        return identity
    owner = identity.user if identity else _provisioned(claims)
    # SCIM gives up an account that nobody has used, in favour of the one that is linked.
    is_unused = owner and not (identity or owner.last_login or owner.left_at)
    if owner and owner.id != actor.id and (not is_unused or has_record(actor.id)):
        message = _("That sign-in belongs to the account @%(name)s, so it was not linked.")
        raise Conflict(message % {"name": owner.username})
    if not owner:
        _check_domain(claims)
    identities().filter(user_id=actor.id).delete()
    try:
        identity = _create_identity(actor.id, claims)
    except IntegrityError:
        raise Conflict(_("That sign-in has just been given an account of its own.")) from None
    notices.sign_on_linked(identity.user, login=claims.login or claims.email)
    _follow_provider(identity, claims)
    return identity


@transaction.atomic
def unlink(*, actor: Viewer) -> None:
    allow_write(actor, LINKINGS, reaches_others=False)
    _lock(actor.id)
    member = User.objects.get(id=actor.id)
    if needs_provider(member):
        raise Conflict(_("This is your only way to sign in, so it cannot be unlinked."))
    if identities().filter(user=member).delete()[0]:
        # Otherwise the provider could never take back a role that it gave.
        sync_moderator_role(member_id=member.id, groups=[], source="OpenID Connect")
        notices.sign_on_unlinked(member)


def confirm(*, member_id: int, claims: Claims, is_fresh: bool) -> None:
    """Raise unless this member has just proved to the provider who they are."""
    if not identities().filter(subject=claims.subject, user_id=member_id).exists():
        raise Forbidden(_("You signed in as somebody else than this account is linked to."))
    if not is_fresh:
        raise Forbidden(_("Your organisation did not ask who you are. Sign out there first."))


def _identity_of(claims: Claims) -> Identity | None:
    return identities().filter(subject=claims.subject).first()


def _provisioned(claims: Claims) -> User | None:
    return provisioned_member(
        subject=claims.subject,
        object_id=claims.object_id,
        name=claims.login,
        linked=User.objects.filter(id__in=identities().values("user_id")),
    )


@transaction.atomic
def _admit(claims: Claims) -> Identity:
    # SCIM takes the same lock, so that a sign-on and its provisioning make one account.
    LOCK_USERNAME.run(skeleton=f"@{claims.login}")
    member = _provisioned(claims) or _create_member(claims)
    return _create_identity(_unless_former(member).id, claims)


def _unless_former(member: User) -> User:
    if member.left_at:
        raise Forbidden(_("Your organisation has closed your account on this site."))
    return member


def _create_member(claims: Claims) -> User:
    way = SignUps(get_site().sign_ups)
    if way == SignUps.CLOSED:
        raise Forbidden(_("This site is not taking new members."))
    if is_public() and way != SignUps.OPEN and not allowed_domains():
        raise Forbidden(_("This site has yet to list the domains whose accounts may join."))
    _check_domain(claims)
    # A second account would be out of the directory's reach when this person leaves.
    known = unreached_member(subject=claims.subject, object_id=claims.object_id)
    if known or _has_unlinked_account(claims.email):
        if settings.ROOST_OIDC_ONLY:
            advice = _("If it is yours, ask the person who runs this site for a link to it.")
        else:
            advice = _(
                "If it is yours, sign in with its password, and link it under Settings, Single "
                "sign-on."
            )
        if known:
            _unless_former(known)
            message = _("Your organisation already has an account here for you.")
        else:
            message = _("An account here already uses %(email)s.") % {"email": claims.email}
        raise Conflict(f"{message} {advice}")
    username = accounts.claim_free_username(claims.login, claims.email, claims.full_name)
    member = accounts.create_account(username=username)
    member.language = languages.closest(claims.locale)
    member.save()
    with suppress(Invalid):
        name = claims.full_name[:MAX_DISPLAY_NAME_LENGTH]
        accounts.edit_profile(user_id=member.id, display_name=name)
    return member


def _check_domain(claims: Claims) -> None:
    domains = allowed_domains()
    if not domain_is_allowed(claims.domain, domains):
        message = _("This site is for verified accounts at %(domains)s, and yours is not one.")
        raise Forbidden(message % {"domains": formats.listed(domains, "or")})


def _has_unlinked_account(email: str) -> bool:
    """Whether this may be a member of long standing, who would not want a second account.

    A member who is linked is known to be somebody else, whose address has been passed on.
    """
    if not email:
        return False
    holders = User.objects.filter(email=email).exclude(last_login=None)
    if owner := address_owner(email):
        holders = User.objects.filter(id=owner.id)
    return holders.exclude(id__in=identities().values("user_id")).exists()


def _create_identity(member_id: int, claims: Claims) -> Identity:
    return Identity.objects.create(
        user_id=member_id,
        issuer=settings.ROOST_OIDC_ISSUER,
        subject=claims.subject,
        object_id=claims.object_id,
        name=claims.login,
    )


@transaction.atomic
def _follow_provider(identity: Identity, claims: Claims) -> None:
    """Bring the member's address and role into line with the provider's."""
    _lock(identity.user_id)
    member = User.objects.get(id=identity.user_id)
    if not member.is_active or member.left_at:
        return
    changes = {"object_id": claims.object_id, "name": claims.login}
    is_new = claims.email not in ("", identity.email)
    is_providers = member.email in ("", identity.email, claims.email)
    if is_new and is_providers and set_confirmed_address(user=member, email=claims.email):
        changes["email"] = claims.email
    Identity.objects.filter(id=identity.id).update(**changes)
    sync_moderator_role(member_id=member.id, groups=claims.groups, source="OpenID Connect")


def _lock(member_id: int) -> None:
    lock_members_for_moderation(member_id)  # It comes before any lock on a row.
    accounts.lock_members(member_id)
