"""What the benchmarks need beyond the seed. It belongs to accounts that no reader's page shows."""

import re
from collections import Counter
from collections.abc import Sequence
from io import BytesIO
from itertools import cycle, islice
from random import Random
from typing import Any, Final

from django.db import connection, transaction
from django.db.models import F
from django.test import Client
from django.utils import timezone
from PIL import Image as Picture

from apps.accounts.models import User
from apps.accounts.services import create_account, create_token
from apps.accounts.viewers import Viewer, viewer_for_user
from apps.comments import services as comments
from apps.comments.cards import INLINE_REPLIES
from apps.comments.models import Comment, CommentLike
from apps.core.bulk import copy_rows
from apps.core.ids import first_id_at
from apps.core.paging import PAGE_SIZE
from apps.follows import services as follows
from apps.follows.models import Block, Follow, FollowRequest
from apps.ops.seed import bulk
from apps.ops.seed.activity import HISTORY
from apps.ops.seed.people import READERS
from apps.ops.seed.prose import Writer, vocabulary
from apps.tweets import services as tweets
from apps.tweets.models import Image, Tweet

SMALL_THREAD: Final = 300
HUGE_THREAD: Final = 100_000
WIDE_FOLLOWS: Final = 5000
HERALD_FOLLOWERS: Final = 1000
CRIER_FOLLOWERS: Final = 5000
GUESTS: Final = 100
# More than a page, whatever a reader may not see.
PLENTY: Final = PAGE_SIZE + 10


def furnish() -> dict[str, Any]:
    """Add the fixtures to a freshly seeded site, and return what is to be known about them."""
    seeded = range(1, User.objects.count() + 1)
    facts: dict[str, Any] = {"profiles": _profiles(), "authors": _authors(), "rare": _rare_words()}
    with transaction.atomic():
        host, *guests = map(_member, ["host", *(f"guest{n}" for n in range(GUESTS))])
        busiest = User.objects.order_by("-tweet_count").values_list("id", flat=True)
        _follow([_member("wide").id], list(busiest.filter(id__in=seeded)[:WIDE_FOLLOWS]))
        _follow(seeded[READERS:][:HERALD_FOLLOWERS], [_member("herald").id])
        _follow(seeded[READERS:][-CRIER_FOLLOWERS:], [_member("crier").id])
        facts |= _give_full_lists(host, guests)
        facts["small_thread"] = _thread(host, guests, SMALL_THREAD)
        facts["huge_thread"] = _thread(host, guests, HUGE_THREAD)
        facts |= {"thread": facts["huge_thread"]["id"], "famous": facts["profiles"][0]}
        facts["stranger_id"] = _member("stranger").id
        facts["other_tweet"] = tweets.post_tweet(actor=guests[0], text="React to this")
        facts["deep"] = first_id_at(timezone.now() - HISTORY / 2)
    bulk.vacuum()
    return facts


def add_star(followers: int) -> dict[str, Any]:
    """An author with this many followers, some of whom are the seed's readers."""
    with transaction.atomic():
        star = _member("star")
        _member("ordinary")
        with bulk.indexes_set_aside([User, Follow]), connection.cursor() as cursor:
            cursor.execute(
                """
                INSERT INTO accounts_user (username, password, email, is_superuser, date_joined,
                    following_count)
                SELECT 'fan' || n, '!', '', false, now(), 1 FROM generate_series(1, %(fans)s) n;
                INSERT INTO follows_follow (source_id, target_id)
                SELECT id, %(star)s FROM accounts_user WHERE username LIKE 'fan%%';
                """,
                {"fans": followers - READERS, "star": star.id},
            )
        User.objects.filter(id=star.id).update(follower_count=followers - READERS)
        _follow(range(1, READERS + 1), [star.id])
        follows.flag_celebrities(star.id)
    bulk.vacuum()
    return {"followers": followers}


@transaction.atomic
def sign_in(names: list[str], browsers: list[str]) -> dict[str, Any]:
    """A token for each of `names`, and a session's cookie for each of `browsers`."""
    users = User.objects.in_bulk([*names, *browsers], field_name="username")
    tokens, cookies = {}, {}
    for name in names:
        actor = viewer_for_user(users[name].id)
        tokens[name] = create_token(actor=actor, name="Benchmark", can_write=True)
    for name in browsers:
        client = Client()
        client.force_login(users[name])
        cookies[name] = "; ".join(f"{key}={each.value}" for key, each in client.cookies.items())
    return {"tokens": tokens, "cookies": cookies}


def _member(username: str) -> Viewer:
    return viewer_for_user(create_account(username=username).id)


def _follow(sources: Sequence[int], targets: Sequence[int]) -> None:
    copy_rows(Follow, "source_id, target_id", ((s, t) for s in sources for t in targets))
    User.objects.filter(id__in=sources).update(following_count=F("following_count") + len(targets))
    User.objects.filter(id__in=targets).update(follower_count=F("follower_count") + len(sources))


def _profiles() -> list[str]:
    """Accounts whose first page is full for every reader."""
    busy = User.objects.filter(protected=False, tweet_count__gte=PAGE_SIZE)
    for one, other in ("source", "target"), ("target", "source"):
        busy = busy.exclude(id__in=Block.objects.filter(**{f"{one}__lte": READERS}).values(other))
    return list(busy.order_by("-tweet_count").values_list("username", flat=True)[:READERS])


def _authors() -> list[str]:
    """Those who tweeted last, who have more followers than the average account has."""
    names = Tweet.objects.order_by("-id").values_list("author__username", flat=True)
    return list(dict.fromkeys(names[: 2 * READERS]))[:READERS]


def _rare_words() -> list[str]:
    """Words from the vocabulary's tail that a few public tweets really have."""
    ending = vocabulary()["place_end"][-2]
    public = Tweet.objects.filter(author__protected=False, text__contains=ending)
    texts = " ".join(public.values_list("text", flat=True))
    return [word for word, _ in Counter(re.findall(rf"[A-Z][a-z]+{ending}", texts)).most_common(20)]


def _give_full_lists(host: Viewer, guests: list[Viewer]) -> dict[str, Any]:
    """Give the host more than a page of everything that a member can list."""
    followed = Follow.objects.filter(source_id=1).values_list("target_id", flat=True)
    _follow([host.id], list(followed))
    for number, guest in enumerate(guests[:PLENTY]):
        file = BytesIO()
        Picture.new("RGB", (64, 48), (number, 120, 160)).save(file, "PNG")
        image = tweets.upload_image(actor=host, file=file, alt="A blue rectangle")
        tweet_id = tweets.post_tweet(actor=host, text=f"Study {number}", image_ids=[image.id])
        tweets.bookmark_tweet(actor=host, tweet_id=tweet_id)
        comment_id = comments.post_comment(actor=host, tweet_id=tweet_id, text="Ask me anything")
        tweets.like_tweet(actor=guest, tweet_id=tweet_id)
        tweets.post_tweet(actor=guest, text="Have you seen this, @host?", quote_id=tweet_id)
        follows.block(actor=host, user_id=_member(f"pest{number}").id)
        follows.mute(actor=host, user_id=_member(f"bore{number}").id)
        FollowRequest.objects.create(source_id=_member(f"asker{number}").id, target_id=host.id)
    tweets.pin_tweet(actor=host, tweet_id=tweet_id)
    for guest in guests:
        follows.follow(actor=guest, user_id=host.id)
        tweets.like_tweet(actor=guest, tweet_id=tweet_id)
        tweets.retweet(actor=guest, tweet_id=tweet_id)
        comments.post_comment(actor=guest, tweet_id=tweet_id, text="Why?", parent_id=comment_id)
    return {"tweet": tweet_id, "comment": comment_id, "image": Image.objects.get(id=image.id).file}


def _thread(host: Viewer, guests: list[Viewer], size: int) -> dict[str, Any]:
    """Each top-level comment has three replies, and some have likes. Also gives the best ones."""
    tweet_id = tweets.post_tweet(actor=host, text=f"A thread of {size:,} comments")
    random, guest_ids = Random(size), [guest.id for guest in guests]
    writer, authors = Writer(random, cycle(guest_ids)), cycle(guest_ids)
    roots = range(tweet_id + 1, tweet_id + 1 + size, 1 + INLINE_REPLIES)
    likes = {root: random.randrange(GUESTS) for root in random.sample(roots, 50)}
    rows = (
        (id_, next(authors), tweet_id, root, *writer.post())
        + ((None, INLINE_REPLIES, likes.get(root, 0)) if id_ == root else (root, 0, 0))
        for root in roots
        for id_ in range(root, root + roots.step)
    )
    columns = "id, author_id, tweet_id, root_id, text, html, mention_ids"
    copy_rows(Comment, f"{columns}, parent_id, reply_count, like_count", rows)
    liked = ((user, root) for root, count in likes.items() for user in islice(guest_ids, count))
    copy_rows(CommentLike, "user_id, comment_id", liked)
    Tweet.objects.filter(id=tweet_id).update(comment_count=size)
    best = sorted(likes, key=lambda root: (likes[root], root), reverse=True)
    return {"id": tweet_id, "best": best[:PAGE_SIZE]}
