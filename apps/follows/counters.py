from typing import Final

from apps.accounts.models import User
from apps.core.counters import Counter
from apps.follows.models import Follow

FOLLOWERS: Final = Counter(User, "follower_count", Follow.objects.all(), "target")
FOLLOWING: Final = Counter(User, "following_count", Follow.objects.all(), "source")
