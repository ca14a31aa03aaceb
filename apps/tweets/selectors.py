from collections.abc import Collection, Sequence

from django.utils.translation import gettext as _

from apps.accounts.viewers import Viewer
from apps.core.db.sql import int_array
from apps.core.errors import NotFound
from apps.core.paging import FIRST_PAGE, Page, PageRequest
from apps.follows.cards import UserCard
from apps.follows.queries.people import People
from apps.follows.selectors import can_see_tweets
from apps.muting.models import Context
from apps.polls.errors import QuestionEdited
from apps.tweets.cards import TweetCard
from apps.tweets.loader import Batch, Feed, fill_page
from apps.tweets.models import Image, Video
from apps.tweets.parts.images import ImageCard, image_card
from apps.tweets.parts.poll import PollCard
from apps.tweets.parts.video import VideoUploadCard, video_upload_card
from apps.tweets.queries import sources

_BY_IDS = Feed(sources.BY_IDS)
_PINNED = Feed(sources.PINNED, context=Context.ACCOUNT)
_BY_AUTHOR = Feed(sources.BY_AUTHOR, context=Context.ACCOUNT)
_PROFILE = Feed(sources.BY_AUTHOR_AND_PINNED, context=Context.ACCOUNT)
_MEDIA = Feed(sources.MEDIA, context=Context.ACCOUNT)
_BOOKMARKS = Feed(sources.BOOKMARKS)
_PUBLIC = Feed(sources.PUBLIC, without_muted=True)

_LIKERS = People(sources.LIKERS)
_RETWEETERS = People(sources.RETWEETERS)


def tweets_by_id(*, viewer: Viewer, ids: Collection[int]) -> dict[int, TweetCard]:
    """The cards of those that the viewer may see."""
    batch = _BY_IDS.batch(viewer, ids=int_array(set(ids))) if ids else []
    return {card.id: card for _position, card in batch if card}


def get_tweet(*, viewer: Viewer, tweet_id: int) -> TweetCard:
    try:
        return tweets_by_id(viewer=viewer, ids=[tweet_id])[tweet_id]
    except KeyError:
        raise NotFound from None


def get_original(*, viewer: Viewer, tweet_id: int) -> TweetCard:
    """The tweet to act on: for a retweet, its original."""
    card = get_tweet(viewer=viewer, tweet_id=tweet_id)
    return card.retweet_of or card


def get_poll(*, viewer: Viewer, tweet_id: int, version: int | None = None) -> PollCard:
    return poll_with_language(viewer=viewer, tweet_id=tweet_id, version=version)[0]


def poll_with_language(
    *, viewer: Viewer, tweet_id: int, version: int | None = None
) -> tuple[PollCard, str | None]:
    """The poll that shows in this tweet: its own, or else that of the tweet which it quotes.

    A caller that shows it under a question which it has already gives that question's `version`.
    """
    tweet = get_original(viewer=viewer, tweet_id=tweet_id)
    asking = tweet if tweet.poll else tweet.quote
    if asking and (poll := asking.poll):
        if version not in (None, poll.version):
            raise QuestionEdited
        return poll, asking.language
    raise NotFound(_("This tweet has no poll."))


def pinned_tweet(*, viewer: Viewer, user_id: int) -> TweetCard | None:
    return next((card for _position, card in _PINNED.batch(viewer, member=user_id)), None)


def user_timeline(
    *, viewer: Viewer, user_id: int, page: PageRequest = FIRST_PAGE, only_media: bool = False
) -> Page[TweetCard]:
    # The loader would hide each of them anyway, but only after reading them all.
    if not can_see_tweets(viewer=viewer, user_id=user_id):
        return Page([])
    return (_MEDIA if only_media else _BY_AUTHOR).page(viewer, page, member=user_id)


def profile_tweets(
    *, viewer: Viewer, user: UserCard, page: PageRequest = FIRST_PAGE
) -> tuple[Page[TweetCard], TweetCard | None]:
    """`user_timeline` and `pinned_tweet` in one statement, given the member's card."""
    pinned = None

    def fetch(before: int, count: int) -> Batch:
        nonlocal pinned
        batch = _PROFILE.batch(
            viewer, member=user.id, before=before, since=page.since_id, count=count
        )
        if batch and batch[-1][0] == sources.PIN_POSITION:
            _position, pinned = batch.pop()
        return batch

    tweets = fill_page(page, fetch) if user.readable else Page([])
    return tweets, pinned


def public_timeline(*, viewer: Viewer, page: PageRequest = FIRST_PAGE) -> Page[TweetCard]:
    return _PUBLIC.page(viewer, page)


def bookmarks(*, viewer: Viewer, page: PageRequest = FIRST_PAGE) -> Page[TweetCard]:
    return _BOOKMARKS.page(viewer, page)


def likers(*, viewer: Viewer, tweet_id: int, page: PageRequest = FIRST_PAGE) -> Page[UserCard]:
    return _LIKERS.page(viewer, page, tweet=get_original(viewer=viewer, tweet_id=tweet_id).id)


def retweeters(*, viewer: Viewer, tweet_id: int, page: PageRequest = FIRST_PAGE) -> Page[UserCard]:
    return _RETWEETERS.page(viewer, page, tweet=get_original(viewer=viewer, tweet_id=tweet_id).id)


def unattached_images(*, viewer: Viewer, ids: Sequence[int]) -> list[ImageCard]:
    """Those of these uploads that the viewer can still post, in the order given."""
    mine = Image.objects.filter(owner_id=viewer.id, post_id=None).in_bulk(ids)
    return [upload_card(viewer, mine[id_]) for id_ in dict.fromkeys(ids) if id_ in mine]


def upload_card(viewer: Viewer, image: Image) -> ImageCard:
    """The card of an image that is in no post yet, and so is for its owner's eyes only."""
    return image_card(image, viewer.urls, private=True)


def get_video(*, viewer: Viewer, video_id: int) -> VideoUploadCard:
    """One of the viewer's own, posted or not."""
    for video in own_videos(viewer=viewer, ids=[video_id]):
        return video
    raise NotFound(_("This video has expired. Upload it again."))


def own_videos(*, viewer: Viewer, ids: Collection[int]) -> list[VideoUploadCard]:
    """Those of these ids that are the viewer's videos, posted or not. Images share their ids."""
    if not ids:  # Most posts have none, and building the query takes time.
        return []
    mine = Video.objects.filter(id__in=ids, owner_id=viewer.id)
    return [video_upload_card(viewer, video) for video in mine]
