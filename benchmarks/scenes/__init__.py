"""Short stories that are played again and again. Each undoes what it did, so every write counts."""

from collections.abc import Callable
from typing import Final

from benchmarks.scenes import (
    accounts,
    integrations,
    link_cards,
    mailings,
    mastodon,
    message_pages,
    messages,
    moderating,
    moving,
    muting,
    people,
    polls,
    posts,
    push,
    reading,
    share_target,
    site_content,
    subscriptions,
    threads,
    videos,
)
from benchmarks.scenes.stage import Stage

QUICK: Final = 16
SLOW: Final = 4

# With how many times each is played.
SCENES: Final[dict[Callable[[Stage], None], int]] = {
    posts.posts_by_api: QUICK,
    posts.posts_by_page: QUICK,
    posts.among_thousands: QUICK,
    posts.thirty_thousand_likes: 3,  # The fixtures have three such tweets.
    posts.pictures: 2 * SLOW,
    integrations.bots: 2 * SLOW,
    integrations.webhooks: QUICK,
    link_cards.removal: QUICK,
    mailings.coming_back: QUICK,
    mailings.unsubscribing: SLOW,
    messages.messages_by_api: QUICK,
    message_pages.message_pages: QUICK,
    muting.muting: QUICK,
    polls.voting: QUICK,
    push.pushes: QUICK,
    reading.lists: QUICK,
    reading.followed_tags: QUICK,
    reading.from_a_file: SLOW,
    share_target.sharing: QUICK,
    threads.threads: QUICK,
    threads.scheduled: QUICK,
    subscriptions.subscriptions: QUICK,
    videos.videos: SLOW,
    people.people_by_api: QUICK,
    people.people_by_page: QUICK,
    people.profile: QUICK,
    people.language: QUICK,
    people.directory: QUICK,
    mastodon.statuses: QUICK,
    mastodon.relationships: QUICK,
    mastodon.media: SLOW,
    accounts.newcomer: SLOW + 2,
    moderating.reports: 2 * SLOW,
    moderating.acts: SLOW,
    moderating.casework_by_api: 2 * SLOW,
    site_content.site_content: SLOW,
    moving.archives: SLOW,
    moving.lists_and_export: 2 * SLOW,
}
