"""Finding imported posts their places in threads, and writing them in bulk."""

from collections.abc import Sequence

from apps.accounts.selectors import profile_ids
from apps.comments import bulk as comments
from apps.comments.models import Comment
from apps.core.text import ParsedText
from apps.search.services import index_posts
from apps.transfer.models import Import, StagedPost
from apps.transfer.services import previous_imports
from apps.transfer.services.import_batches import Staged
from apps.tweets.models import Image, Tweet
from apps.tweets.services import bulk as tweets


class NewPosts:
    """One step's new tweets and comments.

    A restored post is a new row beside the deleted one. Filling that row again would let an edited
    export put other words under its likes, retweets and comments.
    """

    def __init__(self, run: Import, posts: Sequence[Staged]) -> None:
        self.run = run
        parents = {id_ for post in posts for id_ in (post.answers, post.thread) if id_}
        self.places = previous_imports.places_below(run, parents)
        self.continuation_ids = comments.continuations_among(self.places.values())
        self.restored = _restorable(run, posts)
        self.former_rules = tweets.thread_rules_of(self.restored.values())
        self.former_places = comments.places_of(self.restored.values())
        self.tweets: list[tweets.OldTweet] = []
        self.comments: list[comments.OldComment] = []
        self.post_ids: dict[int, int] = {}
        self.skipped: dict[int, int | None] = {}

    def place_of(self, post: Staged) -> comments.Place | None:
        """Below what it answers. If that is somebody else's, where it was, or below its tweet."""
        if post.answers in self.places:
            below = self.places[post.answers]
            answers_piece = not below.reply_to_id and (
                not below.parent_id or below.parent_id in self.continuation_ids
            )
            continues = answers_piece and post.thread is None
            return comments.Place(below.tweet_id, continues=True) if continues else below
        place = self.places.get(post.thread or 0)
        former = self.former_places.get(self.restored.get(post.source_id, 0))
        return former if place and former and former.tweet_id == place.tweet_id else place

    def add_comment(
        self, id_: int, post: Staged, place: comments.Place, text: ParsedText, images: list[Image]
    ) -> None:
        self.comments.append(
            comments.OldComment(
                id=id_,
                parsed=text,
                images=images,
                members=self._members(post, text),
                place=place,
                warning=post.warning,
                sensitive=post.sensitive,
                language=post.language,
            )
        )
        self.places[post.source_id] = place.below(id_)
        if place.continues:
            self.continuation_ids.add(id_)
        self.post_ids[post.source_id] = id_

    def skip_comment(self, post: Staged, place: comments.Place) -> None:
        """Answers to a comment that turned out empty go to what it answered."""
        self.places[post.source_id] = place
        self.skipped[post.source_id] = self.skipped.get(post.answers or 0, post.answers)
        later = StagedPost.objects.filter(run=self.run, answers=post.source_id)
        later.update(answers=self.skipped[post.source_id])

    def add_tweet(self, id_: int, post: Staged, text: ParsedText, images: list[Image]) -> None:
        # The deleted row is newer than the export, and knows of a moderator's lock.
        rules = self.former_rules.get(self.restored.get(post.source_id, 0))
        rules = rules or tweets.ThreadRules(post.comment_policy, post.locked)
        self.tweets.append(
            tweets.OldTweet(
                id=id_,
                parsed=text,
                images=images,
                members=self._members(post, text),
                rules=rules,
                warning=post.warning,
                sensitive=post.sensitive,
                language=post.language,
            )
        )
        if not rules.locked_by_moderator:
            self.places[post.source_id] = comments.Place(id_)
        self.post_ids[post.source_id] = id_

    def _members(self, post: Staged, text: ParsedText) -> dict[str, int]:
        """The @names of another site are not this one's members, so they stay text."""
        return profile_ids(text.mentions) if post.source_id in self.restored else {}

    def write(self) -> None:
        author_id = self.run.user_id
        previous_imports.record(self.run, self.post_ids, self.restored)
        tweets.add_old_tweets(author_id=author_id, tweets=self.tweets)
        index_posts(Tweet, [each.id for each in self.tweets], quiet=True)
        comments.add_old_comments(author_id=author_id, comments=self.comments)
        index_posts(Comment, [each.id for each in self.comments])


def _restorable(run: Import, posts: Sequence[Staged]) -> dict[int, int]:
    """The ids of the deleted posts that these bring back, by their ids in the archive."""
    if not run.preview.get("restored"):
        return {}
    found = previous_imports.find(run, [post.source_id for post in posts])
    return {source_id: each.post_id for source_id, each in found.items()}
