from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from apps.accounts.models import User
from apps.accounts.viewers import viewer_for_user
from apps.comments.models import Comment
from apps.core.ids import time_of
from apps.core.site import get_site
from apps.messaging.cards import Unread
from apps.messaging.selectors import unread
from apps.moderation.selectors import my_reports, work_waiting
from apps.timelines.markers import get_marker
from apps.timelines.selectors import home_timeline
from apps.tweets.models import Tweet
from apps.tweets.services import post_tweet
from tests.api.client import Api
from tests.helpers import run_jobs, wrong_counts


def sign_in():
    output = StringIO()
    call_command("demo", stdout=output)
    words = output.getvalue().split()
    return User.objects.get(username=words[-5]), words[-1]


@pytest.mark.slow
def test_the_demo_is_made_once_and_gives_a_new_password_each_time(db):
    guest, first_password = sign_in()
    run_jobs()
    viewer, now = viewer_for_user(guest.id), timezone.now()
    tweet_ids = list(Tweet.objects.order_by("id").values_list("id", flat=True))

    assert guest.check_password(first_password)
    assert len(home_timeline(viewer=viewer).results) == 20
    assert tweet_ids[0] < get_marker(viewer=viewer).last_read_id < tweet_ids[-1]
    assert time_of(tweet_ids[0]) < now - timedelta(days=3)
    assert now - timedelta(hours=1) < time_of(tweet_ids[-1]) < now
    assert Comment.objects.filter(deleted_at__isnull=False, reply_count__gt=0).exists()
    assert wrong_counts() == {}
    assert unread(viewer=viewer) == Unread(conversations=2, requests=1)
    reports = my_reports(viewer=viewer).results
    assert [report.outcome for report in reports] == ["open", "actioned"]
    assert work_waiting(viewer_for_user(User.objects.get(is_staff=True).id)) == 4
    assert len(Api(viewer).get("scheduled/")["results"]) == 1
    assert get_site().sign_ups == "open"

    guest, second_password = sign_in()

    assert guest.check_password(second_password)
    assert not guest.check_password(first_password)
    assert Tweet.objects.count() == len(tweet_ids)
    assert time_of(post_tweet(actor=viewer, text="The clock is right again")) > now


def test_the_demo_refuses_a_site_with_real_members(ana, ben):
    passwords = set(User.objects.values_list("password", flat=True))

    with pytest.raises(CommandError, match="real data"):
        call_command("demo")

    assert set(User.objects.values_list("password", flat=True)) == passwords
