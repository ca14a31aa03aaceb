from apps.api.fields import TextField
from apps.api.serializers import BodySerializer


class LanguageSerializer(BodySerializer):
    language = TextField(required=False, allow_null=True)
    posting_language = TextField(required=False, allow_null=True)
