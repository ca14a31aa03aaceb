from io import BytesIO

from django.test import Client
from PIL import Image

from apps.accounts.models import User
from apps.accounts.viewers import ANONYMOUS
from apps.moderation import services
from apps.moderation.models import Report, Sanction
from apps.moderation.targets import Target
from apps.tweets.selectors import tweets_by_id


def signed_in(viewer):
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get(id=viewer.id))
    return client


def reported(actor, category="spam", **target):
    """Report something, and return the id of its case."""
    return Report.objects.get(id=services.report(actor=actor, category=category, **target)).case_id


def sanctioned(actor, viewer, measure, term=None, reason="Rule 3.") -> Sanction:
    target = Target.account(viewer.id)
    return services.sanction(actor=actor, target=target, measure=measure, reason=reason, term=term)


def is_shown(tweet_id):
    return bool(tweets_by_id(viewer=ANONYMOUS, ids=[tweet_id]))


def picture():
    file = BytesIO()
    Image.new("RGB", (40, 30), "teal").save(file, "PNG")
    file.seek(0)
    return file
