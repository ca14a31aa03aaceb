"""Ballots, counts, the end of a poll, and what erasure and export do with them."""

import json
from functools import partial
from io import StringIO
from zipfile import ZipFile

import pytest
from django.core.management import call_command

from apps.accounts.models import User
from apps.accounts.viewers import ANONYMOUS
from apps.core.db.bulk import ROWS_A_SWEEP
from apps.core.errors import Conflict, Invalid, NotFound
from apps.follows import services as follows
from apps.notifications import services as notifications
from apps.notifications.models import Notification
from apps.notifications.selectors import ungrouped_notifications
from apps.polls import limits
from apps.polls.models import Ballot, Poll
from apps.tweets.selectors import get_poll, user_timeline
from apps.tweets.services import delete_tweet, remove_tweet, retweet
from apps.tweets.services.polls import vote
from tests.factories import CommentFactory, TweetFactory, member
from tests.helpers import at_once, run_jobs, wrong_counts
from tests.polls.helpers import ask, counts, deadline_passes, poll_input, workers_run
from tests.transfer.helpers import a_month_passes, erase, exported, imported, leave, texts


def test_counts_show_to_the_author_to_voters_and_at_the_end(ana, ben, cai):
    poll = ask(ana)
    assert (counts(ana, poll), counts(ben, poll)) == ([0, 0, 0], [None] * 3)
    vote(actor=ben, tweet_id=poll, choices=[1])
    assert counts(ana, poll) == counts(ben, poll) == [0, 1, 0]
    assert counts(cai, poll) == counts(ANONYMOUS, poll) == [None] * 3
    assert [get_poll(viewer=each, tweet_id=poll).choices for each in (ana, ben)] == [[], [1]]
    deadline_passes()
    assert counts(cai, poll) == counts(ANONYMOUS, poll) == [0, 1, 0]


def test_a_ballot_can_be_repeated_and_not_changed(ana, ben, cai):
    poll = ask(ana, multiple=True)
    for choices in ([2, 0], [0, 2, 2]):
        vote(actor=ben, tweet_id=poll, choices=choices)
    with pytest.raises(Conflict, match="already voted"):
        vote(actor=ben, tweet_id=poll, choices=[0])
    deadline_passes()  # No worker has noticed.
    vote(actor=ben, tweet_id=poll, choices=[0, 2])
    with pytest.raises(Conflict, match="has ended"):
        vote(actor=cai, tweet_id=poll, choices=[0])
    assert (counts(ana, poll), Poll.objects.get().voter_count) == ([1, 0, 1], 1)


def test_a_bad_ballot_is_refused(ana, ben):
    poll = ask(ana)
    for choices in ([], [3], [-1], [0, 1], [10**30]):
        with pytest.raises(Invalid):
            vote(actor=ben, tweet_id=poll, choices=choices)
    with pytest.raises(NotFound, match="no poll"):
        vote(actor=ben, tweet_id=TweetFactory(actor=ana), choices=[0])
    assert not Ballot.objects.exists()


def test_a_bad_poll_is_refused_by_name(ana):
    for changes, reason in [
        ({"options": ["One"]}, "from 2 to 10 options"),
        ({"options": list("abcdefghijk")}, "from 2 to 10 options"),
        ({"options": ["One", " "]}, "Option 2 of the poll: This "),
        ({"options": ["One", ""]}, "Option 2 of the poll: This is empty"),
        ({"options": ["One", " One "]}, "the same as an earlier"),
        ({"options": ["x" * 101, "Two"]}, "Option 1 of the poll: This is too long"),
        ({"options": ["One", "\0"]}, "NUL"),
        ({"minutes": 0}, "from one minute"),
        ({"minutes": limits.MAX_MINUTES + 1}, "to 31 days"),
    ]:
        with pytest.raises(Invalid, match=reason) as refusal:
            ask(ana, **changes)
        assert refusal.value.field == "poll"
    with pytest.raises(Invalid, match="A comment cannot have the field “poll”"):
        CommentFactory(actor=ana, parts={"poll": poll_input()})
    ask(ana, options=[f"{n}{'🦩' * 99}" for n in range(10)], minutes=limits.MAX_MINUTES)


def test_a_vote_on_a_retweet_or_a_quote_goes_to_the_poll(ana, ben, cai):
    poll = ask(ana)
    quote = TweetFactory(actor=cai, quote_id=poll)
    retweet(actor=ben, tweet_id=poll)
    vote(actor=ben, tweet_id=user_timeline(viewer=ben, user_id=ben.id).results[0].id, choices=[0])
    vote(actor=cai, tweet_id=quote, choices=[2])
    assert counts(ana, poll) == [1, 0, 1]
    follows.block(actor=ana, user_id=(blocked := member()).id)
    with pytest.raises(NotFound):
        vote(actor=blocked, tweet_id=quote, choices=[0])


def test_racing_ballots_count_exactly(ana):
    poll, voters = ask(ana, multiple=True), [member() for _ in range(6)]

    def attempt(voter, choices):
        try:
            vote(actor=voter, tweet_id=poll, choices=choices)
        except Conflict:
            return []
        return choices

    ballots = [partial(attempt, voter, choices) for voter in voters for choices in ([0, 1], [2])]
    accepted = list(filter(None, at_once(*ballots)))
    assert len(accepted) == Poll.objects.get().voter_count == len(voters)
    assert counts(ana, poll) == [sum(n in choices for choices in accepted) for n in range(3)]


def told(viewer):
    cards = ungrouped_notifications(viewer=viewer, kinds=["poll"]).results
    return [card.tweet.id for card in cards]


def test_the_author_and_the_voters_are_told_once(ana, ben, cai, monkeypatch):
    monkeypatch.setattr(notifications, "VOTERS_A_JOB", 2)
    voters = [ben, member(), member(), author := member()]
    poll, ignored = ask(author), ask(ana)
    for voter in voters:
        vote(actor=voter, tweet_id=poll, choices=[0])
    workers_run()
    assert not Notification.objects.exists()
    deadline_passes()
    at_once(workers_run, workers_run)
    workers_run()
    notifications.announce_poll(tweet_id=poll, author_id=author.id, after=0)  # A repeated job.
    assert [told(each) for each in (*voters, ana, cai)] == [*[[poll]] * 4, [ignored], []]


def test_nobody_is_told_of_a_poll_that_is_gone_or_hidden(ana, ben, cai):
    deleted, removed, hidden = ask(ana), ask(ana), ask(cai)
    for poll in (deleted, removed, hidden):
        vote(actor=ben, tweet_id=poll, choices=[0])
    delete_tweet(actor=ana, tweet_id=deleted)
    remove_tweet(tweet_id=removed)
    User.objects.filter(id=cai.id).update(protected=True)
    deadline_passes()
    workers_run()
    assert list(Notification.objects.values_list("recipient", "tweet")) == [(cai.id, hidden)]


def test_erasing_a_voter_leaves_the_counts_and_no_name(ana, ben, cai):
    poll = ask(ana)
    for voter in (ben, cai):
        vote(actor=voter, tweet_id=poll, choices=[1])
        leave(voter)
    a_month_passes()
    erase()
    assert list(Ballot.objects.values_list("voter", flat=True)) == [None, None]
    assert (counts(ana, poll), wrong_counts()) == ([0, 2, 0], {})


def test_reconcile_corrects_the_counts(ana, ben):
    poll = ask(ana, multiple=True)
    vote(actor=ben, tweet_id=poll, choices=[0, 2])
    Poll.objects.update(vote_counts=[1, 5, 0], voter_count=9)
    call_command("reconcile", stdout=(output := StringIO()))
    assert "Poll.vote_counts: corrected 1" in output.getvalue()
    assert (counts(ana, poll), Poll.objects.get().voter_count) == ([1, 0, 1], 1)


def test_many_ballots_are_erased_in_portions(ana):
    poll = ask(ana)
    Ballot.objects.bulk_create(Ballot(post_id=poll, choices=[0]) for _ in range(ROWS_A_SWEEP + 5))
    delete_tweet(actor=ana, tweet_id=poll)
    assert Ballot.objects.count() == 5
    run_jobs()
    assert not Ballot.objects.exists()


def test_an_export_has_the_members_own_ballots_and_nobody_elses(ana, ben, cai):
    poll = ask(ana)
    vote(actor=ben, tweet_id=poll, choices=[1])
    hers, his = exported(ana), ZipFile(exported(ben))
    assert json.loads(his.read("votes.json")) == [{"id": poll, "choices": [1]}]
    assert json.loads(ZipFile(hers).read("votes.json")) == []
    [tweet] = json.loads(ZipFile(hers).read("tweets.json"))
    assert set(tweet["poll"]) == {"options", "voter_count", "multiple", "ends_at"}
    assert tweet["poll"]["options"][1] == {"text": "Egret", "vote_count": 1}
    hers.seek(0)
    delete_tweet(actor=ana, tweet_id=poll)
    imported(cai, hers)
    assert texts(cai) == ["Which?\n• Heron\n• Egret\n• Crane"]
