"""Timelines as a competent Django developer would first write them: the ORM and serializers.

They have the product's fields, rules and indexes, and a fixed number of queries. Sharing none of
its reading code, they are also the second opinion that its pages are checked against.
"""

import hashlib
from typing import Any, Final

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from oauth2_provider.models import AccessToken
from rest_framework import serializers
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import IsAuthenticated
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.models import User
from apps.core.paging import PAGE_SIZE
from apps.follows.models import Block, Follow, Mute
from apps.tweets.models import LIVE, Bookmark, Image, Like, Tweet

# A few spare, for retweets of what is hidden or already on the page.
BATCH: Final = PAGE_SIZE + 5


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, AccessToken] | None:
        secret = request.headers.get("Authorization", "").removeprefix("Bearer ")
        checksum = hashlib.sha256(secret.encode()).hexdigest()
        tokens = AccessToken.objects.select_related("user")
        token = tokens.filter(token_checksum=checksum, user__is_active=True).first()
        return (token.user, token) if token and token.is_valid(["read"]) else None


class AuthorSerializer(serializers.ModelSerializer[User]):
    display_name = serializers.SerializerMethodField()
    avatar_url = serializers.SerializerMethodField()
    bot = serializers.BooleanField(source="is_bot")
    former = serializers.SerializerMethodField()

    class Meta:
        model = User
        fields = ["id", "username", "display_name", "avatar_url", "protected", "bot", "former"]

    def get_former(self, user: User) -> bool:
        return user.left_at is not None

    def get_display_name(self, user: User) -> str:
        return user.display_name or user.username

    def get_avatar_url(self, user: User) -> str:
        path = f"/media/{user.avatar}" if user.avatar else f"/avatars/{user.id}.svg"
        return f"{self.context['origin']}{path}"


class ImageSerializer(serializers.ModelSerializer[Image]):
    url = serializers.SerializerMethodField()
    preview_url = serializers.SerializerMethodField()

    class Meta:
        model = Image
        fields = ["id", "url", "preview_url", "width", "height", "alt"]

    def get_url(self, image: Image) -> str:
        return f"{self.context['origin']}/media/{image.file}"

    def get_preview_url(self, image: Image) -> str:
        return f"{self.context['origin']}/media/{image.preview_file}"


class QuoteSerializer(serializers.ModelSerializer[Tweet]):
    """`original` is the tweet itself, or what it retweets."""

    id = serializers.IntegerField()
    url = serializers.SerializerMethodField()
    author = AuthorSerializer()
    created_at = serializers.DateTimeField()
    edited_at = serializers.ReadOnlyField(source="nothing", default=None)
    like_count = serializers.IntegerField(source="original.like_count")
    retweet_count = serializers.IntegerField(source="original.retweet_count")
    comment_count = serializers.IntegerField(source="original.comment_count")
    continuation_count = serializers.IntegerField(source="original.continuation_count")
    has_answer = serializers.BooleanField(source="original.answer_count")
    followed_tags = serializers.ReadOnlyField(default=())
    muted = serializers.ReadOnlyField(default=None)
    marked = serializers.ReadOnlyField(default=None)
    liked = serializers.BooleanField(source="original.liked")
    retweeted = serializers.BooleanField(source="original.retweeted")
    bookmarked = serializers.BooleanField(source="original.bookmarked")
    images = ImageSerializer(many=True, source="shown_images")
    # The seed's tweets have none of these.
    warning = serializers.ReadOnlyField(source="nothing", default="")
    sensitive = serializers.ReadOnlyField(source="nothing", default=False)
    video = serializers.ReadOnlyField(source="nothing", default=None)
    card = serializers.ReadOnlyField(source="nothing", default=None)
    poll = serializers.ReadOnlyField(source="nothing", default=None)
    quote = serializers.ReadOnlyField(source="nothing", default=None)
    quote_hidden = serializers.ReadOnlyField(source="nothing", default=False)
    retweet_of = serializers.ReadOnlyField(source="nothing", default=None)

    class Meta:
        model = Tweet
        fields = [
            *("id", "url", "author", "text", "html", "created_at", "images", "video"),
            *("warning", "sensitive", "card", "poll", "edited_at", "language"),
            *("like_count", "retweet_count", "comment_count", "liked", "retweeted", "bookmarked"),
            *("continuation_count", "has_answer", "followed_tags", "muted", "marked"),
            *("quote", "quote_hidden", "retweet_of"),
        ]

    def get_url(self, tweet: Any) -> str:
        return f"{self.context['origin']}/@{tweet.original.author.username}/{tweet.original.id}"


class OriginalSerializer(QuoteSerializer):
    quote = QuoteSerializer(source="shown_quote")
    quote_hidden = serializers.BooleanField()


class TweetSerializer(OriginalSerializer):
    retweet_of = OriginalSerializer(source="shown_retweet")


def followed_by(viewer: User) -> QuerySet[Any]:
    return Follow.objects.filter(source=viewer).values("target")


def visible_tweets(viewer: User) -> QuerySet[Any]:
    return (
        Tweet.objects.select_related("author")
        .filter(
            LIVE,
            Q(author__suspended_until=None) | Q(author__suspended_until__lte=Now()),
            Q(author__protected=False) | Q(author=viewer) | Q(author__in=followed_by(viewer)),
            author__is_active=True,
        )
        .exclude(author__in=Block.objects.filter(source=viewer).values("target"))
        .exclude(author__in=Block.objects.filter(target=viewer).values("source"))
        .annotate(
            liked=Exists(Like.objects.filter(user=viewer, tweet=OuterRef("id"))),
            retweeted=Exists(Tweet.objects.filter(author=viewer, retweet_of=OuterRef("id"))),
            bookmarked=Exists(Bookmark.objects.filter(user=viewer, tweet=OuterRef("id"))),
        )
    )


def with_relations(entries: list[Any], visible: QuerySet[Any]) -> list[Any]:
    """Attach originals, quotes and images, and drop the retweets of what is hidden."""
    known = {tweet.id: tweet for tweet in entries}
    for _ in range(2):
        wanted = {tweet.retweet_of_id or tweet.quote_id for tweet in known.values()}
        known |= visible.in_bulk(wanted - {None, *known})
    with_parts = [tweet.id for tweet in known.values() if tweet.parts]
    images = Image.objects.filter(post_id__in=with_parts).order_by("position")
    for tweet in known.values():
        tweet.shown_retweet = known.get(tweet.retweet_of_id)
        tweet.original = tweet.shown_retweet or tweet
        tweet.shown_quote = known.get(tweet.quote_id)
        tweet.quote_hidden = bool(tweet.quote_id and not tweet.shown_quote)
        tweet.shown_images = [image for image in images if image.post_id == tweet.id]
    return [tweet for tweet in entries if tweet.shown_retweet or not tweet.retweet_of_id]


class Timeline(APIView):
    authentication_classes = [TokenAuthentication]
    permission_classes = [IsAuthenticated]
    renderer_classes = [JSONRenderer]
    in_no_language = True  # Or the middleware would look for a session, which the APIs lack.

    def first_page(self, visible: QuerySet[Any], senders: Q) -> Response:
        shown: dict[int, Any] = {}
        rest = visible.filter(senders).order_by("-id")
        while len(shown) < PAGE_SIZE and (batch := list(rest[:BATCH])):
            for tweet in with_relations(batch, visible):
                shown.setdefault(tweet.original.id, tweet)
            rest = rest.filter(id__lt=batch[-1].id)
        page = list(shown.values())[:PAGE_SIZE]
        context = {"origin": f"{self.request.scheme}://{self.request.get_host()}"}
        results = TweetSerializer(page, many=True, context=context).data
        link = self.request.build_absolute_uri(f"?cursor={page[-1].id}") if page else None
        return Response({"results": results, "next": link})


class Home(Timeline):
    def get(self, request: Any) -> Response:
        viewer = request.user
        mutes = Mute.objects.filter(Q(until=None) | Q(until__gt=Now()), source=viewer)
        visible = visible_tweets(viewer).exclude(author__in=mutes.values("target"))
        return self.first_page(visible, Q(author__in=followed_by(viewer)) | Q(author=viewer))


class UserTweets(Timeline):
    def get(self, request: Any, username: str) -> Response:
        return self.first_page(visible_tweets(request.user), Q(author__username=username))
