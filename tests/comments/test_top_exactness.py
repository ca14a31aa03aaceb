"""Whatever arrives between two pages, and whatever Redis loses, Top keeps its promise."""

from contextlib import suppress

import pytest
from django.db import connection
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from apps.comments import selectors, services, store, top
from apps.core.errors import DomainError
from apps.core.paging import PageRequest
from apps.follows import services as follows
from tests.factories import TweetFactory, member
from tests.helpers import all_ids, wrong_counts
from tests.machines import explore, pick

MEMBERS = 4
FIXED = 4
someone = st.integers(0, MEMBERS - 1)
which = st.integers(0, 1000)

# Every top-level comment in order, with its score and whether the reader sees it.
DEFINITION = """
    WITH live AS (
        SELECT * FROM comments_comment
        WHERE deleted_at IS NULL AND removed_at IS NULL AND hidden_at IS NULL
    ), visible AS (
        SELECT * FROM live
        WHERE author_id NOT IN (SELECT target_id FROM follows_block WHERE source_id = %(reader)s)
    )
    SELECT c.id,
        (SELECT count(*) FROM comments_commentlike WHERE comment_id = c.id)
            + (SELECT count(*) FROM live WHERE parent_id = c.id) AS score,
        c.id IN (SELECT root_id FROM visible)
    FROM comments_comment c WHERE c.parent_id IS NULL
    ORDER BY score DESC, c.id DESC
"""


@pytest.fixture(autouse=True)
def tiny(db, settings, monkeypatch):
    settings.ROOST_RATE_LIMIT_SCALE = 1000
    monkeypatch.setattr(top, "FIXED_ORDER", FIXED)
    monkeypatch.setattr(top, "SPARE", 0)


class Thread(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.reader = member()
        self.members = [member() for _ in range(MEMBERS)]
        self.tweet_id = TweetFactory(actor=self.reader)
        self.comments = []
        self.walk = None

    def definition(self):
        with connection.cursor() as cursor:
            cursor.execute(DEFINITION, {"reader": self.reader.id})
            return cursor.fetchall()

    def note_changes(self):
        """The promise does not cover comments that were hidden or, further down, rescored."""
        if self.walk:
            for id_, score, visible in self.definition():
                rescored = id_ not in self.walk.best and self.walk.scores.get(id_) != score
                if rescored or not visible:
                    self.walk.excused.add(id_)

    @initialize(likes=st.lists(st.tuples(someone, which), max_size=8))
    def begin(self, likes):
        for n in range(7):
            self.comment(n % MEMBERS, None)
        for who, n in likes:
            self.like(who, n, services.like_comment)
        self.turn_the_page(1)

    @rule(who=someone, parent=st.none() | which)
    def comment(self, who, parent):
        parent_id = None if parent is None else pick(self.comments, parent)[0]
        with suppress(DomainError):
            comment_id = services.post_comment(
                actor=self.members[who], tweet_id=self.tweet_id, text="Hi", parent_id=parent_id
            )
            self.comments.append((comment_id, self.members[who]))
        self.note_changes()

    @rule(
        who=someone,
        n=which,
        service=st.sampled_from([services.like_comment] * 2 + [services.unlike_comment]),
    )
    def like(self, who, n, service):
        with suppress(DomainError):
            service(actor=self.members[who], comment_id=pick(self.comments, n)[0])
        self.note_changes()

    @rule(n=which, service=st.sampled_from([services.like_comment, services.unlike_comment]))
    def everyone_likes(self, n, service):
        for who in range(MEMBERS):
            self.like(who, n, service)

    @rule(n=which, how=st.sampled_from(["delete", "remove", "restore", "hide", "block", "unblock"]))
    def take_down(self, n, how):
        comment_id, author = pick(self.comments, n)
        with suppress(DomainError):
            if how == "delete":
                services.delete_comment(actor=author, comment_id=comment_id)
            elif how == "hide":
                services.set_comment_hidden(actor=self.reader, comment_id=comment_id, hidden=True)
            elif how.endswith("block"):
                getattr(follows, how)(actor=self.reader, user_id=author.id)
            else:
                getattr(services, f"{how}_comment")(comment_id=comment_id)
        self.note_changes()

    @rule()
    def evict(self):
        store.drop_all()

    @rule(limit=st.integers(1, 3))
    def turn_the_page(self, limit):
        if self.walk is None:
            self.walk = Walk(self.definition())
            self.note_changes()
        page = selectors.thread(
            viewer=self.reader, tweet_id=self.tweet_id, page=PageRequest(self.walk.cursor, limit)
        )
        self.walk.seen += [card.id for card in page.results]
        self.walk.cursor = page.cursor
        if page.cursor is None:
            self.walk.check()
            self.walk = None

    @rule(limit=st.integers(1, 5))
    def read_undisturbed(self, limit):
        read = all_ids(selectors.thread, viewer=self.reader, tweet_id=self.tweet_id, limit=limit)
        assert read == [id_ for id_, _score, visible in self.definition() if visible]

    def finish(self):
        while self.walk:
            self.turn_the_page(2)
        self.read_undisturbed(2)
        assert not wrong_counts()


class Walk:
    """One reader's way from the first page to the last."""

    def __init__(self, ranking):
        self.scores = {id_: score for id_, score, _visible in ranking}
        self.best = list(self.scores)[:FIXED]
        self.excused = set()
        self.seen = []
        self.cursor = None

    def check(self):
        covered = [id_ for id_ in self.scores if id_ not in self.excused]
        assert [id_ for id_ in self.seen if id_ in covered] == covered
        assert [id_ for id_ in self.best if self.seen.count(id_) > 1] == []


def check_known_cases():
    """Random steps meet these only by luck, so each is spelt out."""
    thread = Thread()
    thread.begin(likes=[])
    thread.everyone_likes(0, services.like_comment)  # The last becomes first, between two pages.
    thread.finish()
    thread.evict()
    thread.like(0, 1, services.like_comment)  # A write finds no ranking.
    thread.finish()


def test_top_shows_each_comment_once_and_in_order():
    check_known_cases()
    explore(Thread, examples=25, steps=25)


def reads_the_order_anew(monkeypatch):
    decode = top._Cursor.decode

    def forgetful(cursor, tweet_id):
        at = decode(cursor, tweet_id)
        at.fixed = top._best(tweet_id)
        return at

    monkeypatch.setattr(top._Cursor, "decode", forgetful)


def lets_a_write_create_the_ranking(monkeypatch):
    monkeypatch.setattr(
        store, "rescore", lambda tweet, id_, score: store.store(tweet, [(id_, score)])
    )


def forgets_to_rescore(monkeypatch):
    monkeypatch.setattr(store, "rescore", lambda *arguments: None)


@pytest.mark.parametrize(
    "fault", [reads_the_order_anew, lets_a_write_create_the_ranking, forgets_to_rescore]
)
def test_the_check_fails_when_the_code_is_broken(fault, monkeypatch):
    fault(monkeypatch)
    with pytest.raises(AssertionError, match=r"assert \["):
        check_known_cases()


def test_random_steps_find_a_plain_fault(monkeypatch):
    forgets_to_rescore(monkeypatch)
    with pytest.raises(AssertionError, match=r"assert \["):
        explore(Thread, examples=100, steps=25, shrink=False)
