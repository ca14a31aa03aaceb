"""Deliveries that wait together share a message, a lease and a removal."""

import base64
import json
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.db.models.functions import Now

from apps.core import redis
from apps.outbox import services as outbox
from apps.outbox.celery import app
from apps.outbox.models import Job
from apps.outbox.services import messages, running
from tests.helpers import at_once, run_jobs

ALONE, BURST = "tests.deliver", "tests.deliver.burst"
delivered = []


@outbox.delivery_task(ALONE)
def deliver(number, fail=None):
    if fail:
        raise {"bug": ValueError, "killed": SystemExit}[fail]
    delivered.append(number)


@pytest.fixture(autouse=True)
def clock(db, monkeypatch):
    delivered.clear()
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(messages, "time", clock)
    return clock


def enqueue(*numbers, **arguments):
    for number in numbers:
        outbox.enqueue(ALONE, delivers=number, number=number, **arguments)


def take_message():
    message = redis.client(settings.REDIS_URL).rpop("roost:fast")
    return message and json.loads(message)


def work():
    """Obey every message, and return their tasks' names."""
    names = []
    while message := take_message():
        names.append(message["headers"]["task"])
        app.tasks[names[-1]](*json.loads(base64.b64decode(message["body"]))[0])
    return names


def sweep():
    Job.objects.update(not_before=Now(), resend_at=Now())
    outbox.resend_overdue()


def test_a_lone_delivery_is_announced_at_once():
    for number in (1, 2):
        enqueue(number)
        headers = take_message()["headers"]
        assert (headers["task"], headers["eta"]) == (ALONE, None)
        run_jobs()


def test_a_burst_takes_one_message_which_is_due_after_its_last_job(clock):
    ends = datetime.now(UTC) + timedelta(seconds=messages.BURST_SECONDS)
    enqueue(*range(1, 10))
    take_message()
    assert datetime.fromisoformat(take_message()["headers"]["eta"]) > ends
    assert not take_message()
    clock.now += messages.BURST_SECONDS
    enqueue(10)
    assert work() == [BURST]
    assert delivered == [*range(1, 11)]


def test_a_large_burst_goes_in_portions_and_in_order(monkeypatch):
    monkeypatch.setattr(running, "MAX_JOBS_A_BURST", 3)
    enqueue(*range(1, 9))
    assert work() == [ALONE, BURST, BURST, BURST]
    assert (delivered, Job.objects.count()) == ([*range(1, 9)], 0)


def test_workers_that_race_for_a_burst_deliver_each_once():
    enqueue(*range(1, 21))
    at_once(*[app.tasks[BURST]] * 3)
    assert (sorted(delivered), Job.objects.count()) == ([*range(1, 21)], 0)


def test_the_sweeper_makes_up_for_the_lost_message_of_a_burst():
    enqueue(1, 2, 3)
    redis.client(settings.REDIS_URL).flushdb()
    sweep()
    work()
    assert sorted(delivered) == [1, 2, 3]


@pytest.mark.may_log(r"Job \d+ failed")
def test_a_job_that_fails_holds_up_no_other_of_its_burst():
    enqueue(1, 2)
    enqueue(3, fail="bug")
    enqueue(4)
    work()
    assert delivered == [1, 2, 4]
    assert "ValueError" in Job.objects.get(delivers=3).error


def test_after_a_burst_has_killed_its_worker_its_jobs_are_tried_one_by_one():
    enqueue(1)
    enqueue(2, fail="killed")
    enqueue(3, 4)
    with pytest.raises(SystemExit):
        work()
    sweep()
    app.tasks[BURST]()
    assert delivered == [1]
    with pytest.raises(SystemExit):
        work()
    work()
    assert (sorted(delivered), Job.objects.get().delivers) == ([1, 3, 4], 2)
