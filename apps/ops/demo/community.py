"""Builds `community.toml` with the ordinary services, so that counts and timelines are real."""

from datetime import time, timedelta
from functools import partial
from random import Random
from typing import Final

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import get_random_string

from apps.accounts.languages import choose_posting_language
from apps.accounts.models import User
from apps.accounts.services import (
    create_account,
    set_avatar,
    set_banner,
    set_former,
    update_profile,
)
from apps.accounts.viewers import Viewer, viewer_for_user
from apps.comments import services as comments
from apps.comments.answers import set_answer
from apps.comments.continuing import NewThread, Piece
from apps.core.errors import Conflict
from apps.core.ids import first_id_at
from apps.core.outgoing.urls import Url
from apps.follows import services as follows
from apps.link_cards.models import PostLink
from apps.link_cards.previews import Preview
from apps.lists import services as lists
from apps.media.images import process_image
from apps.muting.models import Action
from apps.muting.services import mute_word
from apps.notifications.preferences.cards import QuietHours
from apps.notifications.preferences.services import update_preferences
from apps.notifications.threads import follow_thread
from apps.ops.demo import pictures
from apps.ops.demo.backdating import BackdatedActions
from apps.ops.demo.bots import add_bot
from apps.ops.demo.membership import add_applicant, greet_newcomers
from apps.ops.demo.messages import add_conversation
from apps.ops.demo.moderation import add_moderation
from apps.ops.demo.script import Card, Comment, Member, Picture, Poll, Script, Tweet, read_script
from apps.ops.demo.video import add_video
from apps.posts.link_cards import give_card
from apps.scheduling.services import schedule
from apps.search.services import refresh_trends
from apps.timelines.followed_tags import follow_tags
from apps.timelines.markers import AWAY_AFTER, set_marker
from apps.timelines.models import Marker
from apps.tweets import services as tweets
from apps.tweets.parts.poll import PollInput
from apps.tweets.selectors import get_original
from apps.tweets.services.editing import Changes
from apps.tweets.services.polls import vote

# Marks a site as a demo. It is the first member's, who has no password and so cannot change it.
DEMO_EMAIL: Final = "crier@demo.invalid"
FOUNDED_MINUTES_AGO: Final = 7 * 24 * 60
# The guest leaves these members unfollowed, so that there is somebody to suggest.
NOT_FOLLOWED: Final = frozenset({"cuckoo", "kkachi", "mor", "penguin"})
PASSWORD_LETTERS: Final = "abcdefghjkmnpqrstuvwxyz23456789"


@transaction.atomic
def open_demo() -> tuple[str, str]:
    """Fill the site if it is empty. Return the guest's username, and a new password for it."""
    if not User.objects.exists():
        _DemoBuilder(read_script()).build()
    founder, *others = User.objects.order_by("id")[:2]
    if founder.email != DEMO_EMAIL or founder.has_usable_password() or not others:
        raise Conflict("This site holds real data. `roost up --demo` runs a demo beside it.")
    guest = others[0]
    password = "-".join(get_random_string(4, PASSWORD_LETTERS) for _ in range(4))
    guest.set_password(password)
    guest.save()
    return guest.username, password


class _DemoBuilder:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.random = Random(0)
        self.past = BackdatedActions()
        self.viewers: dict[str, Viewer] = {}
        self.followers: dict[str, list[str]] = {}
        self.tweet_ids: dict[str, int] = {}
        self.comment_ids: dict[str, int] = {}
        self.guest = script.members[1].username

    def build(self) -> None:
        for member in self.script.members:
            self._join(member)
        User.objects.filter(username=self.script.members[0].username).update(email=DEMO_EMAIL)
        User.objects.update(date_joined=timezone.now() - timedelta(minutes=FOUNDED_MINUTES_AGO))
        for member in self.script.members:
            self.past.add(FOUNDED_MINUTES_AGO, partial(self._add_followers, member))
        for tweet in self.script.tweets:
            self.past.add(tweet.hours * 60, partial(self._tweet, tweet))
        for conversation in self.script.conversations:
            add_conversation(conversation, self.past, self.viewers, self.tweet_ids, self._upload)
        self.past.run()
        self._choose_notifications()
        self._choose_reading()
        add_moderation(self.script.moderation, self.viewers, self.tweet_ids, self.comment_ids)
        mute_word(actor=self.viewers[self.guest], text="commute update", action=Action.FOLD)
        add_bot(self.viewers[self.guest])
        self._keep_guest_away()
        self._schedule_a_tweet()
        greet_newcomers(self.script.members[0].username)
        add_applicant()
        for member in self.script.members:
            set_former(user_id=self.viewers[member.username].id, former=member.former)
        refresh_trends()
        # The links are invented, so no worker must ever see them waiting to be fetched.
        PostLink.objects.filter(waiting=True).delete()

    def _choose_notifications(self) -> None:
        """The guest has quiet hours, follows a thread, and is told of one member's tweets."""
        guest = self.viewers[self.guest]
        update_preferences(actor=guest, quiet_hours=QuietHours(time(22), time(7)))
        followed = [name for name, names in self.followers.items() if self.guest in names]
        follows.set_notifying(actor=guest, user_id=self.viewers[followed[0]].id, notifying=True)
        tweet = next(each for each in self.script.tweets if each.comments and each.by in followed)
        follow_thread(actor=guest, tweet_id=self.tweet_ids[tweet.key])

    def _choose_reading(self) -> None:
        """The guest has a public list and a private one, and follows a tag."""
        guest = self.viewers[self.guest]
        for name, public, people in [
            ("Seabirds", True, ["gull", "penguin", "puffin", "tern"]),
            ("Early risers", False, ["cuckoo", "robin", "wren"]),
        ]:
            list_id = lists.create_list(actor=guest, name=name, public=public)
            user_ids = [self.viewers[each].id for each in people]
            lists.add_members(actor=guest, list_id=list_id, user_ids=user_ids)
        follow_tags(actor=guest, tags=["DawnChorus"])

    def _keep_guest_away(self) -> None:
        """So that Home offers the best of what they missed."""
        guest, left_at = self.viewers[self.guest], timezone.now() - AWAY_AFTER
        set_marker(actor=guest, last_read_id=first_id_at(left_at))
        Marker.objects.filter(user_id=guest.id).update(updated_at=left_at)

    def _schedule_a_tweet(self) -> None:
        schedule(
            actor=self.viewers[self.guest],
            thread=NewThread(tweet=Piece("First! #DawnChorus", {})),
            publish_at=timezone.now() + timedelta(days=7),
        )

    def _join(self, member: Member) -> None:
        user = create_account(username=member.username)
        choose_posting_language(actor=viewer_for_user(user.id), tag=member.posts_in)
        actor = self.viewers[member.username] = viewer_for_user(user.id)
        update_profile(
            actor=actor,
            display_name=member.name,
            bio=member.bio,
            link=member.link,
            fields=[{"name": name, "value": value} for name, value in member.fields.items()],
        )
        set_avatar(actor=actor, file=pictures.portrait(member.colour, self.random))
        if member.banner:
            banner = pictures.landscape(member.banner, self.random, pictures.BANNER)
            set_banner(actor=actor, file=banner)

    def _add_followers(self, member: Member) -> None:
        others = [name for name in self.viewers if name not in (member.username, self.guest)]
        names = self.random.sample(others, self.random.randint(5, 13))
        if member.username not in {*NOT_FOLLOWED, self.guest}:
            names.append(self.guest)
        self.followers[member.username] = names
        user_id = self.viewers[member.username].id
        for name in names:
            follows.follow(actor=self.viewers[name], user_id=user_id)
        User.objects.filter(id=user_id).update(protected=member.protected, language=member.language)

    def _tweet(self, tweet: Tweet) -> None:
        actor, ago = self.viewers[tweet.by], tweet.hours * 60
        tweet_id = self.tweet_ids[tweet.key] = tweets.post_tweet(
            actor=actor,
            text=tweet.first_text or tweet.text,
            quote_id=self.tweet_ids[tweet.quote] if tweet.quote else None,
            parts={
                "image_ids": [self._upload(actor, picture) for picture in tweet.pictures],
                "poll": tweet.poll and _poll_input(tweet.poll),
                "video_id": tweet.video and add_video(actor, tweet.video, self.random),
                "warning": tweet.warning,
                "sensitive": tweet.sensitive,
            },
        )
        if tweet.first_text:
            tweets.edit_tweet(actor=actor, tweet_id=tweet_id, changes=Changes(text=tweet.text))
        if tweet.poll:
            self._vote(tweet.by, tweet_id, tweet.poll)
        if tweet.card:
            give_card(post_id=tweet_id, author_id=actor.id, preview=self._preview(tweet.card))
        for text in tweet.continuations:
            comments.post_comment(actor=actor, tweet_id=tweet_id, text=text, continues=True)
        if tweet.pinned:
            tweets.pin_tweet(actor=actor, tweet_id=tweet_id)
        if tweet.comments and tweet.by != self.guest:
            tweets.bookmark_tweet(actor=self.viewers[self.guest], tweet_id=tweet_id)
        for react, count in (tweets.like_tweet, tweet.likes), (tweets.retweet, tweet.retweets):
            for reader in self._random_readers(tweet.by, count):
                self.past.add(self._soon(ago), partial(react, actor=reader, tweet_id=tweet_id))
        for entry in tweet.comments:
            self._schedule([entry], ago, tweet_id, None)

    def _vote(self, author: str, tweet_id: int, poll: Poll) -> None:
        choices = [index for index, votes in enumerate(poll.votes.values()) for _ in range(votes)]
        voters = [each for name, each in self.viewers.items() if name not in (author, self.guest)]
        for voter, choice in zip(voters, choices, strict=False):
            vote(actor=voter, tweet_id=tweet_id, choices=[choice])

    def _upload(self, actor: Viewer, picture: Picture) -> int:
        size = pictures.PANORAMA if picture.panorama else pictures.PHOTO
        file = pictures.landscape(picture.scene, self.random, size)
        return tweets.upload_image(actor=actor, file=file, alt=picture.alt).id

    def _preview(self, card: Card) -> Preview:
        image = process_image(pictures.landscape(card.scene, Random(0)), kind="card")
        urls = [Url.parse(card.url)]
        return Preview(urls=urls, title=card.title, description=card.description, image=image)

    def _schedule(
        self, entries: list[Comment], ago: float, tweet_id: int, above: tuple[int, int] | None
    ) -> None:
        """Post these comments in turn. `above` is the ids of their root and of the last one."""
        if not entries:
            return
        entry, *rest = entries
        actor, ago = self.viewers[entry.by], ago - entry.after

        def comment() -> None:
            parent_id = above[entry.answers] if above else None
            comment_id = self.comment_ids[entry.key] = comments.post_comment(
                actor=actor, tweet_id=tweet_id, text=entry.text, parent_id=parent_id
            )
            if entry.is_answer:
                host = viewer_for_user(get_original(viewer=actor, tweet_id=tweet_id).author.id)
                set_answer(actor=host, comment_id=comment_id, pinned=True)
            root_id = above[0] if above else comment_id
            self._schedule(entry.replies or rest, ago, tweet_id, (root_id, comment_id))
            for reader in self._random_readers(entry.by, entry.likes):
                like = partial(comments.like_comment, actor=reader, comment_id=comment_id)
                self.past.add(self._soon(ago), like)
            if entry.deleted:
                self.past.add(
                    0, partial(comments.delete_comment, actor=actor, comment_id=comment_id)
                )

        self.past.add(ago, comment)

    def _random_readers(self, author: str, count: int) -> list[Viewer]:
        protected = any(
            member.protected for member in self.script.members if member.username == author
        )
        names = self.followers[author] if protected else [n for n in self.viewers if n != author]
        return [self.viewers[name] for name in self.random.sample(names, count)]

    def _soon(self, ago: float) -> float:
        """A moment in the three hours after `ago` that has already come."""
        return ago - self.random.uniform(0.1, 0.9) * min(ago, 180)


def _poll_input(poll: Poll) -> PollInput:
    return PollInput(options=list(poll.votes), minutes=7 * 24 * 60, multiple=False)
