"""Every page, mail and push, drawn in a language in which unmarked text stands out."""

import inspect
import json
import re
from collections import Counter
from datetime import timedelta
from functools import partial
from html import unescape
from ipaddress import ip_network
from pathlib import Path
from traceback import walk_stack

import pytest
from django.contrib import admin, messages
from django.core import mail
from django.template import engines
from django.test import Client, override_settings
from django.urls import get_resolver
from django.utils import translation

from apps.accounts import notices
from apps.accounts.models import Applicant, Invitation, User
from apps.accounts.services.joining import approve_applicant, refuse_applicant
from apps.accounts.services.mailed_invitations import invite_addresses
from apps.core.models import Site
from apps.core.site import update_site
from apps.follows import services as follows
from apps.mailings.models import Topic
from apps.messaging.alerts import alerts
from apps.moderation import services as moderation
from apps.notifications import threads
from apps.notifications.models import SWITCHES, Notification, Preferences
from apps.notifications.selectors import notifications_by_id
from apps.notifications.services import give_notice
from apps.outbox.mail import OutboxBackend
from apps.push.models import Subscription
from apps.push.payloads import payload
from apps.tweets import services as tweets
from apps.webhooks.models import Delivery, Webhook
from apps.webhooks.protocol import Answer
from apps.webhooks.services import delivery
from config.paths import BASE_DIR
from launcher.ports import LOOPBACK
from tests import factories
from tests.browser import tour
from tests.factories import CommentFactory, TweetFactory, fresh, member
from tests.helpers import empty_the_site, run_jobs
from tests.mailings.helpers import confirm, minutes_later, next_morning, stay_away, subscriber
from tests.matrices import test_writing, writes
from tests.matrices.conftest import _room_to_try_everything, boss, mod  # noqa: F401
from tests.matrices.routes import routes
from tests.matrices.test_writing import World, undone
from tests.messaging import helpers as messaging
from tests.moderation import helpers as desk
from tests.moderation import test_admin
from tests.moderation.test_admin import busy  # noqa: F401
from tests.polls import helpers as polls
from tests.scheduling import helpers as scheduling
from tests.translations import pseudo
from tests.translations.pseudo import CODE, faults_in_html, faults_in_text
from tests.web import test_mail
from tests.web.conftest import browse, with_mail  # noqa: F401
from tests.webhooks import helpers as webhooks

pytestmark = pytest.mark.slow

# Routes that have no words of their own.
WORDLESS = (
    # For programs. The errors of both APIs are read all the same.
    r"api/.*|\^scim/.*|\.well-known/.*|nodeinfo/.*|oauth/(token|revoke)/?|hooks/.*|drafts/sent",
    # Files. Django translates the admin's scripts.
    r"(avatars|banners|branding|media)/.*|favicon.ico|settings/export/download/",
    r"admin/(images/.*|snapshots/.*|jsi18n/)",
    # They lead on to another route, or are another spelling of one.
    r"resume|tweets/<id:tweet_id>|oauth/authorize/|accounts/sign-on/(callback/|confirm/)?",
    r"accounts/passkey/|settings/sign-on/unlink/",
    r"admin/(login/|logout/|\(\?P<url>.*|\^\(\?P<app_label>.*)",
)
# Fragments, feeds and the pages that share a template with a stop of the tour.
OFF_THE_TOUR = (
    *("/@owner/following", "/tweets/{liked}/retweets", "/tweets/{liked}/history", "/rules"),
    *("/messages/archived", "/messages/requests", "/messages/recent", "/privacy"),
    *("/messages/{group}/news?after=0", "/newer?since_id=1", "/comments/{comment}/replies"),
    *("/complete?q=@fa", "/compose/continuation", "/emoji", "/explore/column", "/api/docs/"),
    *("/tweets/{poll}/poll", "/videos/{video}", "/@owner.atom", "/tags/herons.atom"),
    *("/manifest.webmanifest", "/service-worker.js"),
)
ROWS_OF_A_LIST = 3
# What other helpers type, and codes that an error offers as choices.
ALSO_TYPED = {
    "mina",
    "Perch",
    "Laptop",
    "testserver",
    "unknown",
    "everyone",
    "following",
    "en",
    CODE,
}


@pytest.fixture(scope="module")
def typed():
    modules = (tour, factories, test_writing, writes, test_admin, test_mail)
    return frozenset(
        ALSO_TYPED | pseudo.typed_in(*modules, messaging, desk, polls, scheduling, webhooks)
    )


@pytest.fixture(scope="module", autouse=True)
def _pseudo_locale(tmp_path_factory):
    pseudo.compile_into(folder := tmp_path_factory.mktemp("locale"))
    languages = [("en", "Английский"), (CODE, "Псевдо")]
    with override_settings(LOCALE_PATHS=[folder], LANGUAGES=languages):
        yield


def in_the_pseudo_locale():
    """It is the site's default, so it is the language of everyone who has chosen none."""
    Site.objects.update(language=CODE)


class Reader:
    """Reads each answer that any test client gets."""

    def __init__(self, typed):
        self.typed, self.faults, self.answered = typed, {}, set()

    def __call__(self, response):
        request, kind = response.wsgi_request, response.get("Content-Type", "")
        if match := request.resolver_match:
            is_drawn = response.status_code == 200
            if is_drawn or (response.status_code < 400 and request.method == "POST"):
                self.answered.add(match.route)
        texts = [str(each) for each in messages.get_messages(request)]
        found = [f"in the header {name}" for name, value in response.items() if "=?utf" in value]
        if kind.startswith("text/html"):
            found += faults_in_html(response.text, self.typed)
        elif "atom" in kind:
            texts += map(unescape, re.findall("<(?:sub)?title>(.*?)<", response.text))
        elif "json" in kind and (response.status_code >= 400 or "manifest" in kind):
            texts += sentences_in(response.json())
        for fault in found + [each for text in texts for each in faults_in_text(text, self.typed)]:
            self.faults.setdefault(fault, f"{request.method} {request.path}")

    def undrawn(self, *, in_admin):
        every = {route for route, _path, _view in routes(get_resolver().url_patterns)}
        wanted = {each for each in every if each.startswith("admin/") == in_admin}
        for (
            model,
            screen,
        ) in test_admin.model_admins():  # Each has both routes, and may use neither.
            root = test_admin.root(model)[1:]
            wanted -= {f"{root}<int:pk>/change/"} if not screen.page else set()
            wanted -= {f"{root}do/<slug:name>/"} if not screen.admin_actions else set()
        return sorted(
            each for each in wanted - self.answered if not re.fullmatch("|".join(WORDLESS), each)
        )

    def findings(self, *, in_admin):
        found = [f"{where}: {fault}" for fault, where in self.faults.items()]
        return found + [f"{route} was not drawn" for route in self.undrawn(in_admin=in_admin)]


def expect_none(faults):
    if faults:
        pytest.fail("\n".join(dict.fromkeys(faults)), pytrace=False)


def sentences_in(value):
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return [text for part in parts for text in sentences_in(part)]
    return [value] if isinstance(value, str) and " " in value else []


@pytest.fixture
def reader(db, typed, monkeypatch):
    read, send = Reader(typed), Client.request

    def reading(client, **request):
        read(response := send(client, **request))
        return response

    monkeypatch.setattr(Client, "request", reading)
    in_the_pseudo_locale()
    return read


def test_the_site(reader, browse, settings):  # noqa: F811
    tour.take_the_tour(browse, lambda name, response: None)
    empty_the_site()
    in_the_pseudo_locale()

    settings.MFA_TOTP_TOLERANCE = 1
    settings.ROOST_FETCH_NETWORKS = [ip_network(LOOPBACK)]
    boss = member("boss", is_staff=True, is_superuser=True)  # noqa: F811
    world = World(boss, writes.RIGHTFUL)
    update_site(rules="No", privacy="No")
    for path in OFF_THE_TOUR:
        world.send(f"GET {path.format(**world.ids)}", "owner")
    Client().get(f"/invite/{Invitation.objects.create(code='a' * 22).code}/", follow=True)
    Client().post("/language", {"language": CODE})
    browse(boss).get("/settings/webhooks/site/")
    for write in writes.WRITES:
        method, path, form = f"{write.request.format(**world.ids)} ".split(" ", 2)
        if form:  # With nothing filled in, it shows its errors.
            with undone():
                world.send(f"{method} {path}", write.by)
        if not path.startswith("/api/"):
            with undone():
                world.send(f"{method} {path} {form}", write.by)
    expect_none(reader.findings(in_admin=False))


def test_the_admin(reader, boss, request):  # noqa: F811
    client = desk.signed_in(boss)
    for model, _screen in test_admin.model_admins():
        client.get(test_admin.root(model))
    request.getfixturevalue("busy")
    addresses = [f"/admin/{each.name}/" for each in admin.site.pages]
    addresses += ["/admin/accounts/invitation/mail/", *test_admin.every_page()]
    drawn = Counter()
    for address in dict.fromkeys(addresses):
        drawn[shape := re.sub(r"\d+|(?<=show=)(removed|parked)", "", address)] += 1
        if drawn[shape] > (1 if "show=" in address else ROWS_OF_A_LIST):
            continue
        with undone():  # With nothing filled in, a form shows its errors.
            has_errors = "/do/" in address and client.post(address, {"": ""}).status_code == 200
        page = "" if has_errors else client.get(address).text
        if "/do/" not in address and 'method="post"' in page and "changelist-form" not in page:
            with undone():
                client.post(address, {"": ""})
    expect_none(reader.findings(in_admin=True))


@pytest.fixture
def senders(db, with_mail, monkeypatch):  # noqa: F811
    """The source files that have had a hand in a mail."""
    files, queue = set(), OutboxBackend.send_messages

    def noting_the_callers(backend, sent):
        files.update(Path(frame.f_code.co_filename) for frame, _line in walk_stack(None))
        return queue(backend, sent)

    monkeypatch.setattr(OutboxBackend, "send_messages", noting_the_callers)
    in_the_pseudo_locale()
    return files


def faults_in_mail(sent, typed):
    return [
        fault
        for each in sent
        for fault in [
            *faults_in_text(each.subject, typed),
            *faults_in_text(each.body, typed),
            *faults_in_html(each.alternatives[0].content, typed),
        ]
    ]


def test_mail_about_accounts(senders, typed, boss, ana):  # noqa: F811
    user = User.objects.get(id=confirm(ana).id)
    given = {"destination": None, "key": "1", "login": "ana"}
    given |= dict.fromkeys(["email", "old", "new"], "ana@example.org")
    with translation.override(CODE):
        for name, send in inspect.getmembers(notices, inspect.isfunction):
            if send.__module__ == notices.__name__ and name[0] != "_":
                _user, *wanted = inspect.signature(send).parameters
                for flag in (True, False):
                    send(user, **{each: given.get(each, flag) for each in wanted})
        for decide in (approve_applicant, partial(refuse_applicant, answer="")):
            applicant = Applicant.objects.create(user_id=confirm(member(is_active=False)).id)
            decide(user_id=applicant.user_id)
        invite_addresses(addresses=["dee@example.org"], message="", term=timedelta(days=1))
        sanction = desk.sanctioned(boss, ana, "read_only", term=timedelta(days=1))
        appeal = moderation.appeal(actor=fresh(ana), sanction_id=sanction.id, text="Unfair")
        moderation.decide_appeal(actor=boss, appeal_id=appeal, grant=False, answer="No")
        moderation.lift(actor=boss, sanction_id=sanction.id, reason="No")
        hook = Webhook.objects.create(owner_id=ana.id, url="https://tool.invalid/", topics=[])
        attempt = delivery.Attempt(hook, Delivery.objects.create(webhook=hook, type="test"), b"")
        delivery.record(attempt, Answer(410))
    run_jobs()
    assert len(mail.outbox) > 30
    expect_none(faults_in_mail(mail.outbox, typed))
    sends = re.compile(r"\b(mail_member|mail_address|send_mail)\(")
    writers = {path for path in BASE_DIR.glob("apps/**/*.py") if sends.search(path.read_text())}
    assert writers - senders == {BASE_DIR / "apps/outbox/tasks.py"}


def test_notifications_by_push_and_by_mail(senders, typed, boss, ben, cai):  # noqa: F811
    ana = subscriber("ana", ben, boss)
    Preferences.objects.update_or_create(user_id=ana.id, defaults={"mail_on": list(SWITCHES)})
    stay_away(ana)
    TweetFactory(actor=boss)  # For the digest
    follows.follow(actor=ana, user_id=ben.id, notify=True)
    own, theirs = TweetFactory(actor=ana), TweetFactory(actor=fresh(ben))
    run_jobs()
    threads.follow_thread(actor=ana, tweet_id=theirs)
    CommentFactory(actor=cai, tweet_id=theirs)
    CommentFactory(actor=ben, tweet_id=own, parent_id=CommentFactory(actor=ana, tweet_id=own))
    CommentFactory(actor=ben, tweet_id=own)
    TweetFactory(actor=cai, quote_id=own), TweetFactory(actor=cai, text="@ana")
    for each in (ben, cai, boss):
        tweets.like_tweet(actor=each, tweet_id=own)
    tweets.retweet(actor=ben, tweet_id=own)
    follows.follow(actor=ben, user_id=ana.id)
    for asker, asked in [(ana, cai), (cai, ana)]:
        follows.set_protected(actor=asked, protected=True)
        follows.follow(actor=asker, user_id=asked.id)
    follows.approve_follower(actor=fresh(cai), user_id=ana.id)
    polls.ask(fresh(ana)), polls.deadline_passes(), polls.workers_run()
    give_notice(recipient_id=ana.id, link="/")
    messaging.write_to(ben, ana)
    run_jobs()

    sent = minutes_later() + next_morning()
    assert {each.extra_headers["Message-ID"][1:].partition(".")[0] for each in sent} == set(Topic)
    expect_none(faults_in_mail(sent, typed))
    viewer, ids = fresh(ana), Notification.objects.values_list("id", flat=True)
    with translation.override(viewer.language):
        cards = notifications_by_id(viewer=viewer, ids=ids)
        cards += alerts(viewer=viewer, after_id=0, limit=1)
        pushes = [json.loads(payload(Subscription(), card, viewer)) for card in cards]
    assert {each["kind"] for each in pushes} == set(SWITCHES)
    texts = [each[part] for each in pushes for part in ("title", "body")]
    expect_none([fault for text in texts for fault in faults_in_text(text, typed)])


@pytest.mark.parametrize(
    ("template", "fault"),
    [
        ('{{ _("Save") }} <img alt="{{ _("Image") }}">ana', None),
        ('<a title="{{ _("Sign in with %(provider)s", provider="ana") }}">', None),
        ("""<a title="{{ ngettext('%(num)d person', '%(num)d people', 2) }}">""", None),
        ("Unsaved", "unmarked"),
        ('{{ _("Marked, but in no catalogue") }}', "unmarked"),
        *((f'<a {name}="Unsaved">', "unmarked") for name in ("aria-label", "title", "data-say")),
        ('<a title="{{ _("Stay")|safe }}">', "unescaped"),
    ],
)
def test_what_is_unmarked_or_unescaped_is_noticed(typed, template, fault):
    with translation.override(CODE):
        html = engines["jinja2"].from_string(template).render()
    assert {each.split()[0] for each in faults_in_html(html, typed)} == {fault} - {None}


def test_a_route_that_was_not_drawn_is_noticed(reader):
    assert "about" in reader.undrawn(in_admin=False)
    Client().get("/about")
    assert "about" not in reader.undrawn(in_admin=False)
