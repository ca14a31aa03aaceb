"""Kinds crossed with channels, quiet hours, and the member's time zone."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from lxml import html

from apps.accounts.time_zones import remember_time_zone, time_zone_of
from apps.notifications.models import SWITCHES, Kind, Notification
from apps.notifications.preferences.cards import PreferencesCard, QuietHours
from apps.notifications.preferences.selectors import preferences_of
from apps.notifications.preferences.services import set_has_devices, update_preferences
from apps.notifications.selectors import notifications_by_id
from apps.notifications.services import mark_read
from apps.notifications.signals import notified
from apps.tweets.services import like_tweet
from apps.web.views.settings.notifications import KIND_LABELS
from tests.api.client import Api
from tests.factories import TweetFactory
from tests.membership.mailbox import WITH_MAIL
from tests.moderation.helpers import signed_in
from tests.notifications.test_causes import told

PAGE, API = "/settings/notifications/", "notifications/preferences/"


@pytest.fixture
def announced():
    heard = []

    def hear(notifications, **kwargs):
        heard.extend((each.kind, each.on_site, each.pushes) for each in notifications)

    notified.connect(hear)
    yield heard
    notified.disconnect(hear)


def test_channels_are_independent_and_what_none_wants_is_not_written(ana, ben, announced):
    def like():
        like_tweet(actor=ben, tweet_id=TweetFactory(actor=ana))

    update_preferences(actor=ana, site={"like": False})
    like()
    assert not Notification.objects.exists()
    set_has_devices(user_id=ana.id, has_devices=True)
    like()
    update_preferences(actor=ana, push={"like": False}, mail={"like": True})
    like()
    TweetFactory(actor=ben, text="@ana")
    assert announced == [("like", False, True), ("like", False, False), ("mention", True, True)]
    assert told(ana) == [("mention", "ben")]

    ids = list(Notification.objects.values_list("id", flat=True))
    mark_read(actor=ana, up_to_id=max(ids))
    to_send = [(card.kind, card.unread) for card in notifications_by_id(viewer=ana, ids=ids)]
    assert to_send == [("mention", False), ("like", True), ("like", True)]
    assert notifications_by_id(viewer=ben, ids=ids) == []


def quiet(start, end, zone="Europe/Berlin"):
    hours = QuietHours(time.fromisoformat(start), time.fromisoformat(end))
    return PreferencesCard(["like"], ["like"], [], "never", hours, zone, False)


@pytest.mark.parametrize(
    ("start", "end", "now", "until"),
    [
        ("22:00", "07:00", "01-10T20:59", None),
        ("22:00", "07:00", "01-10T21:00", "01-11T06:00"),
        ("22:00", "07:00", "01-11T05:59", "01-11T06:00"),
        ("22:00", "07:00", "01-11T06:00", None),
        ("09:00", "17:00", "07-01T07:00", "07-01T15:00"),
        ("22:00", "07:00", "03-27T22:00", "03-28T05:00"),  # The night is an hour shorter,
        ("22:00", "07:00", "10-30T22:00", "10-31T06:00"),  # or an hour longer.
        ("22:00", "02:30", "03-28T00:30", "03-28T01:30"),  # The end is skipped,
        ("22:00", "02:30", "10-31T00:45", "10-31T01:30"),  # or comes twice.
    ],
)
def test_push_waits_for_the_end_of_quiet_hours(start, end, now, until):
    now, until = (each and datetime.fromisoformat(f"2027-{each}Z") for each in (now, until))
    assert quiet(start, end).quiet_until(now) == until


@pytest.mark.parametrize("zone", ["America/Santiago", "Australia/Lord_Howe", "Pacific/Kiritimati"])
def test_nothing_is_sent_while_the_members_clock_shows_quiet_hours(zone):
    card, start = quiet("23:30", "02:15", zone), datetime(2027, 1, 1, tzinfo=UTC)
    for now in (start + timedelta(minutes=97 * step) for step in range(5500)):
        sent = card.quiet_until(now) or now
        assert timedelta(0) <= sent - now < timedelta(hours=4)
        assert time(2, 15) <= sent.astimezone(ZoneInfo(zone)).time() < time(23, 30)


def form_on(client):
    return dict(
        html.fromstring(client.get(PAGE).text).find_class("switches")[0].getparent().form_values()
    )


def test_the_page_saves_only_what_was_changed_on_it(ana, settings):
    assert set(KIND_LABELS) == set(SWITCHES)
    client = signed_in(ana)
    settings.EMAIL_URL = ""
    form = form_on(client)
    assert not {"mail_mention", "digest", "site_notice"} & form.keys()
    client.post(PAGE, form)
    assert preferences_of(ana.id).mail == [
        "mention",
        "comment",
        "reply",
        "follow_request",
        "message",
    ]

    settings.EMAIL_URL = WITH_MAIL["EMAIL_URL"]
    form = form_on(client) | {"mail_quote": "on", "quiet": "on", "time_zone": "Asia/Tokyo"}
    del form["site_like"]
    update_preferences(actor=ana, mail={"mention": False}, digest="never")  # Meanwhile.
    for wrong in ({"quiet_end": "22:00"}, {"quiet_end": ""}, {"time_zone": "Mars/Olympus"}):
        refused = client.post(PAGE, form | wrong)
        assert (refused.status_code, 'role="alert"' in refused.text) == (400, True)
        assert "like" in preferences_of(ana.id).site
    assert client.post(PAGE, form).status_code == 302
    saved = preferences_of(ana.id)
    assert set(Kind) - set(saved.site) == {"like"}
    assert saved.mail == ["comment", "reply", "quote", "follow_request", "message"]
    assert saved.digest == "never"
    assert (saved.quiet_hours, saved.time_zone) == (QuietHours(time(22), time(7)), "Asia/Tokyo")

    form = form_on(client)
    del form["quiet"]
    client.post(PAGE, form)
    assert preferences_of(ana.id).quiet_hours is None


def test_the_api_changes_what_it_is_given_and_names_what_is_wrong(ana):
    api = Api(ana)
    before = api.get(API)
    assert (before["digest"], before["quiet_hours"], before["time_zone"]) == ("weekly", None, "UTC")
    hours = {"start": "23:00:00", "end": "06:30:00"}
    after = api.patch(API, {"push": {"like": False}, "quiet_hours": hours | {"end": "06:30"}})
    assert after == before | {"push": before["push"] | {"like": False}, "quiet_hours": hours}
    for wrong in (
        {"site": {"notice": False}},
        {"site": {"message": False}},
        {"mail": {"notice": True}},
        {"push": {"likes": True}},
        {"push": ["like"]},
        {"digest": "hourly"},
        {"time_zone": "../etc/passwd"},
        {"quiet_hours": {"start": 7, "end": "24:00"}},
        {"quiet_hours": {"start": "07:00", "end": "07:00"}},
    ):
        assert api.patch(API, wrong, 400).keys() == wrong.keys()
    assert "end" in api.patch(API, {"quiet_hours": {"start": "07:00"}}, 400)["quiet_hours"][0]
    assert api.get(API) == after
    assert api.patch(API, before) == before


def test_scheduling_a_post_abroad_does_not_move_a_chosen_time_zone(ana):
    remember_time_zone(actor=ana, name="Asia/Tokyo")
    assert preferences_of(ana.id).time_zone == "Asia/Tokyo"
    update_preferences(actor=ana, time_zone="Europe/Lisbon")
    remember_time_zone(actor=ana, name="Asia/Tokyo")
    assert time_zone_of(viewer=ana) == "Europe/Lisbon"
