from apps.api.fields import TextField
from apps.api.serializers import BodySerializer


class LanguageSerializer(BodySerializer):
    language = TextField(required=False, allow_null=True)
