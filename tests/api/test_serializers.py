"""One serializer validates many requests, and keeps nothing of any."""

import pytest
from django.utils import translation
from rest_framework.exceptions import ValidationError

from apps.api.serializers import validated
from apps.api.serializers.posts import NewTweetSerializer


def test_a_refusal_is_worded_for_each_request():
    said = []
    for language in ("en", "de", "en"):
        with translation.override(language), pytest.raises(ValidationError) as refusal:
            validated(NewTweetSerializer, {"quote_id": 0})
        said += refusal.value.detail["quote_id"]
    assert said[0] == said[2] != said[1]


def test_a_request_gets_nothing_of_the_one_before():
    validated(NewTweetSerializer, {"text": "Mine", "quote_id": 1})["image_ids"].append(1)
    data = validated(NewTweetSerializer, {})
    assert (data["text"], data["quote_id"], data["image_ids"]) == ("", None, [])
