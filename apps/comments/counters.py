from typing import Final

from apps.comments.models import Comment, CommentLike
from apps.core.counters import Counter
from apps.tweets.models import LIVE, Tweet

COMMENTS: Final = Counter(Tweet, "comment_count", Comment.objects.filter(LIVE), "tweet")
REPLIES: Final = Counter(Comment, "reply_count", Comment.objects.filter(LIVE), "parent")
LIKES: Final = Counter(Comment, "like_count", CommentLike.objects.all(), "comment")
