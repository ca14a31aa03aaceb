from typing import Final

from apps.comments.models import Comment, CommentLike
from apps.core.counters import Counter
from apps.tweets.models import LIVE, Tweet

_LIVE: Final = Comment.objects.filter(LIVE, hidden_at=None)

COMMENTS: Final = Counter(Tweet, "comment_count", _LIVE, "tweet")
REPLIES: Final = Counter(Comment, "reply_count", _LIVE, "parent")
LIKES: Final = Counter(Comment, "like_count", CommentLike.objects.all(), "comment")
