"""Atom feeds. Whoever asks, they hold what a visitor who is signed out would see."""

import re
from typing import Any, Final
from urllib.parse import quote, urljoin, urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils import translation
from django.utils.feedgenerator import Atom1Feed
from django.utils.text import Truncator
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page, require_safe

from apps.accounts.viewers import Viewer, anonymous
from apps.core import languages
from apps.core.errors import NotFound
from apps.core.origins import origin_of
from apps.core.paging import PageRequest
from apps.core.url_templates import url_template
from apps.core.view_policy import view_policy
from apps.follows.selectors import get_user
from apps.posts.wording import summary
from apps.search.selectors import tag_spelling, tag_timeline
from apps.tweets.cards import TweetCard
from apps.tweets.selectors import user_timeline
from apps.web.context import site_name, viewer_of
from apps.web.converters import linked_member_id
from apps.web.jinja import render_macro

ENTRIES: Final = PageRequest(limit=40)
TITLE_LENGTH: Final = 80
# How long a tweet that was deleted or hidden can linger in a cache.
CACHE_SECONDS: Final = 60

# Stored text has none of these, but an address can.
_NOT_IN_XML: Final = re.compile(r"[\x00-\x1f\ufffe\uffff]")


@view_policy(in_no_language=True)
@require_safe
@cache_control(public=True, max_age=CACHE_SECONDS)
@conditional_page
def member(request: HttpRequest, username: str) -> HttpResponse:
    viewer = _visitor(request)
    user = get_user(viewer=viewer, user_id=linked_member_id(username))
    if not user.readable:
        raise NotFound
    if user.username.lower() != username.lower():
        return redirect("member_feed", user.username)
    tweets = user_timeline(viewer=viewer, user_id=user.id, page=ENTRIES).results
    return _feed(f"{user.display_name} (@{user.username})", user.url, tweets, subtitle=user.bio)


@view_policy(in_no_language=True)
@require_safe
@cache_control(public=True, max_age=CACHE_SECONDS)
@conditional_page
def tag(request: HttpRequest, name: str) -> HttpResponse:
    if _NOT_IN_XML.search(name):
        raise NotFound
    viewer = _visitor(request)
    tweets = tag_timeline(viewer=viewer, tag=name, page=ENTRIES).results
    return _feed(
        f"#{tag_spelling(name, tweets)}",
        viewer.urls.origin + url_template("tag") % quote(name),
        tweets,
    )


class _Feed(Atom1Feed):
    def item_attributes(self, item: dict[str, Any]) -> dict[str, str]:
        """An empty language says that it is unknown, rather than the feed's."""
        return {"xml:lang": item["language"] or ""}


def _visitor(request: HttpRequest) -> Viewer:
    translation.activate(viewer_of(request).site.language)  # So that one cached copy serves all.
    return anonymous(origin=origin_of(request))


def _feed(title: str, link: str, tweets: list[TweetCard], subtitle: str = "") -> HttpResponse:
    feed = _Feed(
        f"{title} · {site_name()}",
        link,
        description=None,
        subtitle=subtitle or None,
        feed_url=f"{link}.atom",
        language=languages.tag_of(languages.active()),
    )
    for card in tweets:
        if card.retweet_of:
            continue
        author = f"@{card.author.username}"
        feed.add_item(
            title=Truncator(" ".join(summary(card).split())).chars(TITLE_LENGTH) or author,
            link=card.url,
            description=_absolute(render_macro("discovery/parts.html", "feed_entry", card), link),
            # Not the link, which changes with the author's username.
            unique_id=f"tag:{urlsplit(link).hostname},2006:tweet/{card.id}",
            author_name=f"{card.author.display_name} ({author})",
            language=card.language,
            pubdate=card.created_at,
            updateddate=card.edited_at or card.created_at,
        )
    return HttpResponse(feed.writeString("utf-8"), feed.content_type)


def _absolute(html: str, page: str) -> str:
    """Mentions and tags are stored with paths. In a tweet's own text, < and " are escaped."""
    return html.replace(' href="/', f' href="{urljoin(page, "/")}')


urlpatterns = [
    path("@<handle:username>.atom", member, name="member_feed"),
    path("tags/<name>.atom", tag, name="tag_feed"),
]
