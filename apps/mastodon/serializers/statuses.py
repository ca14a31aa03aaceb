"""Posting, boosting, uploading and reporting."""

import re
from typing import Any, Final

from django.utils.translation import gettext_lazy as _
from rest_framework.exceptions import ValidationError

from apps.api.fields import ChoiceField, DigitsField, MomentField, TextField, UploadField
from apps.mastodon.fields import IdListField
from apps.mastodon.languages import tag_meant
from apps.mastodon.parts import PartsSerializer
from apps.mastodon.serializers.base import ParamsSerializer
from apps.moderation.models import Category
from apps.tweets.services.compose import default_language

# Apps send the centre, such as "0.00,-0.00", when nobody chose a point.
NO_FOCUS: Final = re.compile(r"[-0., ]*")

MAX_REPORTED_STATUSES: Final = 20
MAX_REPORTED_RULES: Final = 20
REPORT_CATEGORIES: Final = {
    "spam": Category.SPAM,
    "legal": Category.ILLEGAL,
    "violation": Category.OTHER,
    "other": Category.OTHER,
}


class NewStatusSerializer(PartsSerializer):
    """A field's `source` is the name that the services use."""

    status = TextField(source="text", default="")
    visibility = TextField(default="")
    language = TextField(default="")
    in_reply_to_id = DigitsField(default=None)
    quoted_status_id = DigitsField(source="quote_id", default=None)
    scheduled_at = MomentField(source="publish_at", assume_utc=True, default=None)
    content_type = TextField(required=False)
    quote_approval_policy = TextField(required=False)

    refuses_unknown = True
    ignored = ("media_attributes",)  # Mastodon too reads them only in an edit.

    def validate_language(self, value: str) -> str:
        return tag_meant(value, shown=default_language(self.context["viewer"]))

    def validate_content_type(self, value: str) -> str:
        if value not in ("", "text/plain"):
            raise ValidationError(_("Posts are plain text."))
        return value

    def validate_quote_approval_policy(self, value: str) -> str:
        if value not in ("", "public") and not self.context["viewer"].protected:
            raise ValidationError(_("Anyone can quote a public post."))
        return value

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["in_reply_to_id"] is not None and attrs["quote_id"]:
            raise ValidationError({"quoted_status_id": _("A reply cannot quote.")})
        if attrs["in_reply_to_id"] is not None and attrs["publish_at"]:
            raise ValidationError({"scheduled_at": _("A reply cannot be scheduled.")})
        return attrs


class RescheduleSerializer(ParamsSerializer):
    scheduled_at = MomentField(assume_utc=True, default=None)

    refuses_unknown = True


class ReblogSerializer(ParamsSerializer):
    visibility = TextField(default="")


class MediaChangesSerializer(ParamsSerializer):
    description = TextField(required=False)
    focus = TextField(required=False)

    refuses_unknown = True

    def validate_focus(self, value: str) -> str:
        if not NO_FOCUS.fullmatch(value):
            raise ValidationError(_("This site keeps no focal point."))
        return value


class NewMediaSerializer(MediaChangesSerializer):
    file = UploadField(error_messages={"required": UploadField.default_error_messages["invalid"]})


class NewReportSerializer(ParamsSerializer):
    account_id = DigitsField()
    status_ids = IdListField(max_length=MAX_REPORTED_STATUSES)
    rule_ids = IdListField(max_length=MAX_REPORTED_RULES)
    category = ChoiceField(REPORT_CATEGORIES, default=None)
    comment = TextField(default="")

    refuses_unknown = True
    ignored = ("forward", "forward_to_domains")  # There is no other site to forward a report to.
