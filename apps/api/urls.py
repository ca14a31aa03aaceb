"""Patterns are tried in order, so the busiest come first."""

from django.urls import include, path, re_path, register_converter
from django.urls.converters import IntConverter

from apps.api.mastodon import urls as mastodon
from apps.api.views import (
    comments,
    docs,
    images,
    me,
    moderation,
    notifications,
    relationships,
    search,
    sign_ins,
    site,
    timelines,
    transfer,
    tweets,
    users,
)
from apps.api.views.unknown import unknown_path
from apps.core.ids import ID_CEILING


class IdConverter(IntConverter):
    def to_python(self, value: str) -> int:
        if int(value) > ID_CEILING:
            raise ValueError("No id is this large.")
        return int(value)


register_converter(IdConverter, "api_id")

app_name = "api"

TWEET = "tweets/<api_id:tweet_id>/"
COMMENT = "comments/<api_id:comment_id>/"
USER = "users/<str:username>/"

urlpatterns = [
    path("timelines/home/", timelines.Home.as_view()),
    path("v1/", include(mastodon.version(mastodon.V1))),
    path(f"{USER}tweets/", timelines.UserTweets.as_view()),
    path(f"{TWEET}comments/", comments.Thread.as_view()),
    path("tweets/", tweets.Tweets.as_view()),
    path("timelines/home/newer/", timelines.Newer.as_view()),
    path("timelines/public/", timelines.Public.as_view()),
    path("bookmarks/", timelines.Bookmarks.as_view()),
    path(TWEET, tweets.Tweet.as_view()),
    path(f"{TWEET}like/", tweets.Like.as_view()),
    path(f"{TWEET}retweet/", tweets.Retweet.as_view()),
    path(f"{TWEET}bookmark/", tweets.Bookmark.as_view()),
    path(f"{TWEET}pin/", tweets.Pin.as_view()),
    path(f"{TWEET}likes/", tweets.Likers.as_view()),
    path(f"{TWEET}retweets/", tweets.Retweeters.as_view()),
    path(f"{TWEET}comments/rules/", comments.Rules.as_view()),
    path(f"{TWEET}comments/hidden/", comments.Hidden.as_view()),
    path(COMMENT, comments.Comment.as_view()),
    path(f"{COMMENT}replies/", comments.Replies.as_view()),
    path(f"{COMMENT}like/", comments.Like.as_view()),
    path(f"{COMMENT}hide/", comments.Hide.as_view()),
    path(USER, users.User.as_view()),
    path(f"{USER}comments/", comments.UserComments.as_view()),
    path(f"{USER}media/", timelines.UserMedia.as_view()),
    path(f"{USER}pinned/", users.Pinned.as_view()),
    path(f"{USER}followers/", users.Followers.as_view()),
    path(f"{USER}following/", users.Following.as_view()),
    path(f"{USER}follow/", relationships.Follow.as_view()),
    path(f"{USER}block/", relationships.Block.as_view()),
    path(f"{USER}mute/", relationships.Mute.as_view()),
    path("blocks/", relationships.Blocks.as_view()),
    path("mutes/", relationships.Mutes.as_view()),
    path("follow-requests/", relationships.FollowRequests.as_view()),
    path("follow-requests/<str:username>/", relationships.FollowRequest.as_view()),
    path("me/", me.Me.as_view()),
    path("me/avatar/", me.Avatar.as_view()),
    path("me/banner/", me.Banner.as_view()),
    path("me/followers/<str:username>/", relationships.Follower.as_view()),
    path("me/sign-ins/", sign_ins.SignIns.as_view()),
    path("me/sign-ins/<api_id:sign_in_id>/", sign_ins.OneSignIn.as_view()),
    path("me/standing/", moderation.Standing.as_view()),
    path("me/standing/<api_id:sanction_id>/appeal/", moderation.Appeal.as_view()),
    path("reports/", moderation.Reports.as_view()),
    path("site/", site.Site.as_view()),
    path("images/", images.Images.as_view()),
    path("images/<api_id:image_id>/", images.Image.as_view()),
    path("notifications/", notifications.Notifications.as_view()),
    path("notifications/unread/", notifications.Unread.as_view()),
    path("notifications/read/", notifications.Read.as_view()),
    path("search/", search.Search.as_view()),
    path("tags/<str:tag>/", search.Tag.as_view()),
    path("trends/", search.Trends.as_view()),
    path("suggestions/", search.Suggestions.as_view()),
    path("completions/users/", search.UserCompletions.as_view()),
    path("completions/tags/", search.TagCompletions.as_view()),
    path("v2/", include(mastodon.version(mastodon.V2))),
    path("imports/", transfer.Imports.as_view()),
    path("imports/upload/", transfer.Archives.as_view()),
    path("imports/start/", transfer.Start.as_view()),
    path("imports/undo/", transfer.Undo.as_view()),
    path("schema/", docs.schema, name="schema"),
    path("docs/", docs.docs, name="docs"),
    re_path("", unknown_path),
]
