"""Announcements on Mastodon's streams."""

from apps.announcements import services as announcements
from tests.helpers import run_jobs
from tests.mastodon.client import App
from tests.moderation.conftest import boss, mod  # noqa: F401
from tests.moderation.helpers import sanctioned
from tests.streams.clients import Poller

USER = "/api/v1/streaming/user"


def test_an_announcements_life_reaches_the_user_stream(ana, ben):
    hers, his = Poller(ana, USER), Poller(ben, USER)
    others = [Poller(ana), Poller(ana, f"{USER}/notification")]
    others.append(Poller(ana, USER, token=App(ana, "read:statuses").token))
    id_ = announcements.publish(text="Down at **noon**").id
    assert [each[:2] for each in hers()] == [("announcement", App(ana).get("v1/announcements")[0])]

    announcements.dismiss(actor=ana, announcement_id=id_)
    announcements.edit(announcement_id=id_, text="Down at one")
    for stream, is_read in ((hers, True), (his, False)):
        last = stream()[-1].data
        assert ("Down at one" in last["content"], last["read"]) == (True, is_read)

    announcements.end(announcement_id=id_)
    assert [each[:2] for each in hers()] == [("announcement.delete", id_)]
    assert [stream() for stream in others] == [[], [], []]


def test_a_moderators_notice_is_an_announcement_to_its_member_alone(ana, ben, mod):  # noqa: F811
    hers, his, rest = Poller(ana, USER), Poller(ben, USER), Poller(ana, f"{USER}/notification")
    sanctioned(mod, ana, "warning")
    run_jobs()
    assert [each[:2] for each in hers()] == [("announcement", App(ana).get("v1/announcements")[0])]
    assert his() == rest() == []
