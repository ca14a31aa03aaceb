"""Tweets and comments, whoever may see them on the site."""

from dataclasses import replace
from typing import Any, Final

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.viewers import Viewer
from apps.backoffice import search, selectors
from apps.backoffice.queries import post_named_by
from apps.backoffice.screens import forms
from apps.backoffice.screens.actions import AdminAction
from apps.backoffice.screens.base import BackofficeAdmin
from apps.backoffice.screens.lists import tabs, time_column
from apps.backoffice.screens.tools import CLEAN_UP
from apps.backoffice.templatetags.backoffice import badges, excerpt_link, member_link
from apps.comments.models import Comment
from apps.core.paging import PageRequest
from apps.moderation import services
from apps.moderation.models import Measure, Sanction, SweptPost
from apps.moderation.targets import Target
from apps.search.queries.matches import COMMENTS, TWEETS, Kind
from apps.tweets.models import Tweet


def _call(service: Any, measure: Measure) -> Any:
    def run(actor: Viewer, post: Tweet | Comment, **fields: Any) -> None:
        service(actor=actor, target=Target.of(post), measure=measure, **fields)

    return run


def _under(measure: Measure) -> Q:
    return post_named_by(Sanction.objects.filter(measure=measure, lifted_at=None))


# The posts' own marks have no index, so these go by what the admin recorded.
TABS: Final = {
    "all": (_("All"), Q()),
    "removed": (_("Removed"), _under(Measure.REMOVAL)),
    "swept": (_("Removed as spam"), post_named_by(SweptPost.objects.all())),
}


class PostAdmin(BackofficeAdmin):
    kind: Kind
    search_help_text = _("Words, @author or address")
    page = "post"
    member_lookup = "author"
    list_display = ["content", "by", time_column("created_at", _("posted"))]
    list_select_related = ["author__applicant"]
    admin_actions = [
        AdminAction(
            "remove",
            pgettext_lazy("a moderator takes a post down", "Remove"),
            _("Hides it from everyone. Its author is told, and it can be restored."),
            forms.SanctionForm,
            _call(services.sanction, Measure.REMOVAL),
            applies_to=lambda post: not post.removed_at and not post.deleted_at,
            destructive=True,
        ),
        AdminAction(
            "restore",
            _("Restore"),
            _("Shows it again, with its likes and comments."),
            forms.UndoForm,
            _call(services.undo, Measure.REMOVAL),
            applies_to=lambda post: post.removed_at and not post.deleted_at,
        ),
        replace(CLEAN_UP, applies_to=lambda post: not post.author.is_staff),
    ]

    @admin.display(description=_("text"))
    def content(self, post: Tweet | Comment) -> str:
        return excerpt_link(post, post.text, badges(post))

    @admin.display(description=_("author"))
    def by(self, post: Tweet | Comment) -> str:
        return format_html("{} {}", member_link(post.author), badges(post.author))

    def search(
        self, request: HttpRequest, rows: QuerySet[Any], term: str, page: PageRequest
    ) -> QuerySet[Any]:
        if term.startswith("@") and " " not in term:
            return super().search(request, rows, term, page)
        # An id, or the address of the post's page.
        last = term.rstrip("/").rpartition("/")[2]
        if last.isdecimal() and (post := rows.filter(id=int(last))).exists():
            return post
        return search.find_posts(self.kind, rows, term, page)

    def details(self, request: HttpRequest, row: Tweet | Comment) -> dict[str, Any]:
        title = _("Tweet by @%(name)s") if isinstance(row, Tweet) else _("Comment by @%(name)s")
        return {
            "title": title % {"name": row.author.username},
            "thread": selectors.in_context(row),
            "record": selectors.record(row.author) if self.reaches(request, row) else None,
        }


class TweetAdmin(PostAdmin):
    title = _("Tweets")
    kind = TWEETS
    list_filter = [tabs("show", **TABS, locked=(_("Locked"), _under(Measure.LOCK)))]
    admin_actions = [
        AdminAction(
            "lock",
            _("Lock the thread"),
            _("Nobody can add a comment, and those already made stay. Its author is told."),
            forms.LockForm,
            _call(services.sanction, Measure.LOCK),
            applies_to=lambda tweet: not tweet.locked_by_moderator and not tweet.deleted_at,
        ),
        AdminAction(
            "unlock",
            _("Unlock the thread"),
            _("A lock that its author set stays."),
            forms.UndoForm,
            _call(services.undo, Measure.LOCK),
            applies_to=lambda tweet: tweet.locked_by_moderator,
        ),
        *PostAdmin.admin_actions,
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tweet]:
        return super().get_queryset(request).filter(retweet_of=None)


class CommentAdmin(PostAdmin):
    title = _("Comments")
    kind = COMMENTS
    list_filter = [tabs("show", **TABS)]
