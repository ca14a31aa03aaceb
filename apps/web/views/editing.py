"""Editing a tweet or a comment, and reading its history."""

from datetime import datetime
from typing import Final

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from apps.comments.cards import CommentCard
from apps.comments.selectors import get_comment
from apps.comments.services import edit_comment
from apps.core.errors import Conflict, DomainError, Forbidden, Invalid, NotFound
from apps.core.post_languages import language_choices
from apps.core.view_policy import view_policy
from apps.posts.selectors import PostCard, versions_of
from apps.tweets.history import earlier_versions, length_limit
from apps.tweets.parts import descriptions_of
from apps.tweets.selectors import get_original
from apps.tweets.services import edit_tweet
from apps.tweets.services.compose import default_language
from apps.tweets.services.editing import Changes, EditedElsewhere
from apps.web.context import is_htmx, viewer_of
from apps.web.decorators import require_safe_or_post, sign_in_required
from apps.web.responses import refresh_with_message, render_refusal

_FORM: Final = "panels/edit.html"


@view_policy(has_draft=True)
@sign_in_required
@require_safe_or_post
def edit(request: HttpRequest, **ids: int) -> HttpResponse:
    viewer, post = viewer_of(request), _post(request, **ids)
    if post.author is None or post.author.id != viewer.id:
        raise Forbidden(_("Only its author can edit a post."))
    if request.method != "POST":
        shown = Changes(
            text=post.text,
            warning=post.warning,
            sensitive=post.sensitive,
            language=post.language,
            descriptions=descriptions_of(post),
            if_edited_at=post.edited_at,
        )
        return render(request, _FORM, _context(request, post, shown))
    changes = _read_form(request.POST)
    try:
        if isinstance(post, CommentCard):
            edit_comment(actor=viewer, comment_id=post.id, changes=changes)
        else:
            edit_tweet(actor=viewer, tweet_id=post.id, changes=changes)
    except EditedElsewhere as error:
        return _offer_to_replace(request, post, changes, error)
    except NotFound:
        raise
    except DomainError as error:
        return render_refusal(request, _FORM, error, **_context(request, post, changes))
    # A form that is sent twice finds its own changes there.
    now = _post(request, **ids)
    saved = now.edited_at != changes.if_edited_at or now.language != post.language
    message = _("Your changes were saved.") if saved else _("You changed nothing.")
    return refresh_with_message(request, message, post.url)


def _offer_to_replace(
    request: HttpRequest, post: PostCard, changes: Changes, error: EditedElsewhere
) -> HttpResponse:
    """The form becomes one that has seen the newer version, so that it can be sent again."""
    advice = _("It now says “%(text)s”. Save again to replace that.") % {"text": post.text}
    refusal = Conflict(f"{error.message} {advice}")
    changes.if_edited_at = error.edited_at
    if not is_htmx(request):
        return render_refusal(request, _FORM, refusal, **_context(request, post, changes))
    return HttpResponse(
        refusal.message,
        content_type="text/plain; charset=utf-8",
        status=refusal.status,
        headers={"Edited-At": error.edited_at.isoformat() if error.edited_at else ""},
    )


@require_safe
def history(request: HttpRequest, **ids: int) -> HttpResponse:
    post = _post(request, **ids)
    return render(request, "panels/history.html", {"post": post, "versions": versions_of(post)})


def _post(request: HttpRequest, tweet_id: int | None = None, comment_id: int = 0) -> PostCard:
    if tweet_id is None:
        return get_comment(viewer=viewer_of(request), comment_id=comment_id)
    return get_original(viewer=viewer_of(request), tweet_id=tweet_id)


def _read_form(form: QueryDict) -> Changes:
    try:
        seen = datetime.fromisoformat(form.get("edited_at", "")) if form.get("edited_at") else None
    except ValueError:
        raise Invalid("edited_at", _("This form is damaged. Open it again.")) from None
    alts = [name for name in form if name.startswith("alt-")]
    return Changes(
        text=form.get("text"),
        warning=form.get("warning"),
        sensitive="sensitive" in form,
        language=form.get("language"),
        descriptions={name.removeprefix("alt-"): form.get(name, "") for name in alts},
        if_edited_at=seen,
    )


def _context(request: HttpRequest, post: PostCard, changes: Changes) -> dict[str, object]:
    earlier = earlier_versions(post.id, post.edited_at)
    limit = length_limit(viewer_of(request).site.tweet_length, post.text, earlier)
    languages = language_choices(post.language, default_language(viewer_of(request)))
    return {"post": post, "changes": changes, "limit": limit, "languages": languages}


urlpatterns = [
    path("tweets/<id:tweet_id>/edit", edit, name="edit_tweet"),
    path("tweets/<id:tweet_id>/history", history, name="tweet_history"),
    path("comments/<id:comment_id>/edit", edit, name="edit_comment"),
    path("comments/<id:comment_id>/history", history, name="comment_history"),
]
