"""Profiles and relationships."""

from typing import Any, Final

from django.utils.translation import gettext_lazy as _
from rest_framework.exceptions import ValidationError

from apps.accounts.profile_fields import LINK_FIELD, GivenField
from apps.api.fields import ChoiceField, DigitsField, TextField, UploadField
from apps.api.mutes import MAX_MUTE_SECONDS
from apps.directory.cards import Order
from apps.mastodon.fields import FlagField, IdListField
from apps.mastodon.languages import tag_meant
from apps.mastodon.params import Params
from apps.mastodon.presenters import visibility
from apps.mastodon.serializers.base import ParamsSerializer

# Skipping members means reading them.
MAX_DIRECTORY_OFFSET: Final = 10_000
# Each brings a list of accounts. It is a page of people, and apps mostly ask about one.
MAX_FAMILIAR_IDS: Final = 40


class LookupSerializer(ParamsSerializer):
    acct = TextField(default="")


class RelationshipsSerializer(ParamsSerializer):
    id = IdListField()


class FamiliarFollowersSerializer(ParamsSerializer):
    id = IdListField(max_length=MAX_FAMILIAR_IDS)


class FollowSerializer(ParamsSerializer):
    reblogs = FlagField(default=None)
    notify = FlagField(default=None)

    refuses_unknown = True


class MuteSerializer(ParamsSerializer):
    notifications = FlagField(default=True)
    duration = DigitsField(max_value=MAX_MUTE_SECONDS, default=None)

    def validate_notifications(self, value: bool) -> bool:
        if not value:
            raise ValidationError(_("Muting somebody always hides their notifications."))
        return value


def _always_on(value: bool) -> None:
    if not value:
        raise ValidationError(_("This site cannot turn this off."))


class CredentialsSerializer(ParamsSerializer):
    """Collects the arguments of `update_profile` under `profile`."""

    display_name = TextField(source="profile.display_name", required=False)
    note = TextField(source="profile.bio", required=False)
    locked = FlagField(required=False)
    avatar = UploadField(required=False)
    header = UploadField(required=False)
    discoverable = FlagField(required=False)
    # Every public tweet can be searched for.
    indexable = FlagField(required=False, validators=[_always_on])

    refuses_unknown = True
    # These are nested, and are read below.
    ignored = ("fields_attributes", "source[privacy]", "source[language]")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        params: Params = self.initial_data
        was_locked = self.context["viewer"].protected
        locked = attrs.setdefault("locked", was_locked)
        # An app may send the default back as it found it, beside a change to `locked`.
        if params.text("source[privacy]") not in ("", visibility(locked), visibility(was_locked)):
            reason = _("Posts are private if the account is locked, and otherwise public.")
            raise ValidationError({"source[privacy]": reason})
        if "source[language]" in params:
            shown = self.context["viewer"].posting_language
            attrs["posting_language"] = tag_meant(params.text("source[language]"), shown=shown)
        profile = attrs.setdefault("profile", {})
        if params.names_under("fields_attributes"):
            profile.update(_fields_and_link(params))
        return attrs


def _fields_and_link(params: Params) -> dict[str, Any]:
    """The link is the field with its name, or with none. It is left out if there is no such one."""
    fields: list[GivenField] = []
    found: dict[str, Any] = {"fields": fields}
    for row in params.objects("fields_attributes"):
        name, value = row.text("name").strip(), row.text("value")
        is_link = name.lower() == LINK_FIELD.lower() if name else bool(value.strip())
        if is_link and "link" not in found:
            found["link"] = value
        else:
            fields.append({"name": name, "value": value})
    return found


class DirectorySerializer(ParamsSerializer):
    order = ChoiceField(Order, default=Order.ACTIVE)
    offset = DigitsField(max_value=MAX_DIRECTORY_OFFSET, default=0)
