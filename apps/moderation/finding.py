"""The desk's searches. They use the site's indexes, and leave out its visibility rule."""

from typing import Any, Final

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import BooleanField, F, Func, Q, QuerySet
from django.db.models.expressions import RawSQL

from apps.accounts.models import User
from apps.accounts.selectors import member_ids
from apps.accounts.usernames import USERNAME
from apps.comments.models import Comment
from apps.core.ids import first_id_at
from apps.core.paging import PageRequest
from apps.core.text import fold
from apps.search import terms
from apps.search.query import clean_query, parse_query
from apps.tweets.models import Tweet

NEWEST_TWEETS_SCANNED: Final = 4000
# Comments have no index, so a search reads this many of the newest.
COMMENTS_SEARCHED: Final = 50_000

_PROBED = "(SELECT terms FROM search_entry WHERE tweet_id = tweets_tweet.id) @@ %s::tsquery"
_INDEXED = """tweets_tweet.id = ANY (ARRAY(
    SELECT tweet_id FROM search_entry WHERE terms @@ %s::tsquery
))"""
_NAMED = """accounts_user.id = ANY (ARRAY(
    SELECT id FROM accounts_user
    WHERE roost_name_terms(username, display_name) @@ (SELECT roost_name_query(%s, %s))
))"""


def find_tweets(among: QuerySet[Tweet], typed: str, page: PageRequest) -> QuerySet[Tweet]:
    """As on the site: scan the newest for a common word, and use the index for a rare one."""
    query = parse_query(typed)
    ids = member_ids(query.wanted.authors + query.excluded.authors)
    wanted = terms.all_of(query.wanted.terms(ids), but_not=query.excluded.terms(ids))
    among = among.filter(id__lt=page.before).order_by("-id")
    if query.since:
        among = among.filter(id__gte=first_id_at(query.since))
    if query.until:
        among = among.filter(id__lt=first_id_at(query.until))
    floor = _id_beyond(among, NEWEST_TWEETS_SCANNED)
    recent = among.filter(_where(_PROBED, wanted), id__gt=floor)
    if not floor or recent.values("id")[page.limit :].exists():
        return recent
    return among.filter(_where(_INDEXED, wanted))


def find_comments(among: QuerySet[Comment], typed: str) -> QuerySet[Comment]:
    floor = _id_beyond(Comment.objects.order_by("-id"), COMMENTS_SEARCHED)
    return among.filter(id__gt=floor, text__icontains=clean_query(typed))


def find_members(among: QuerySet[User], typed: str) -> QuerySet[User]:
    name = clean_query(typed)
    return among.filter(_where(_NAMED, name, fold(name) if USERNAME.match(name) else ""))


def named_by(rows: QuerySet[Any]) -> Q:
    """The posts that these rows are about. Given IN, the planner would walk through all posts."""
    ids = ArraySubquery(rows.values("post_id"))
    options = {"template": "(%(expressions)s))", "arg_joiner": " = ANY ("}
    return Q(Func(F("id"), ids, output_field=BooleanField(), **options))


def _id_beyond(posts: QuerySet[Any], count: int) -> int:
    return int(posts.values_list("id", flat=True)[count:].first() or 0)


def _where(condition: str, *parameters: str) -> RawSQL:
    return RawSQL(condition, parameters, output_field=BooleanField())
