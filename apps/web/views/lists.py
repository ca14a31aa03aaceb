"""Lists of people, and their timelines."""

from django import forms
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.selectors import member_id, profile_id
from apps.core.errors import Invalid, NotFound
from apps.core.forms import EditForm
from apps.core.inputs import parse_number
from apps.core.paging import PageRequest
from apps.follows.selectors import get_user
from apps.lists import selectors, services
from apps.web.context import viewer_of
from apps.web.decorators import require_safe_or_post, sign_in_required
from apps.web.responses import (
    redirect_with_message,
    refresh_with_message,
    refusals_on,
    render_form,
)


class ListForm(EditForm):
    name = forms.CharField(label=_("Name"), widget=forms.TextInput({"dir": "auto"}))
    public = forms.BooleanField(
        label=_("Public"),
        required=False,
        help_text=_("Whoever can see your tweets can open it, and see who is on it."),
    )
    exclusive = forms.BooleanField(
        label=_("Keep its people off Home"),
        required=False,
        help_text=_("You read their tweets and retweets on the list instead."),
    )


class ListEditForm(ListForm):
    stored_fields = ("name", "public", "exclusive")


class MemberForm(forms.Form):
    username = forms.CharField(
        label=_("Add somebody by their username"),
        help_text=_("You need not follow them, and they are not told."),
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "off", "dir": "ltr"}),
    )


@sign_in_required
@require_safe_or_post
def own_lists(request: HttpRequest) -> HttpResponse:
    viewer, form = viewer_of(request), ListForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            list_id = services.create_list(actor=viewer, **form.cleaned_data)
            then = reverse("list_members", args=[list_id])
            return redirect_with_message(request, _("Your list was made."), then)
    cards = selectors.lists_of(viewer=viewer, owner_id=viewer.id)
    return render_form(request, "lists/own.html", form, lists=cards)


@require_safe
def public_lists(request: HttpRequest, username: str) -> HttpResponse:
    viewer = viewer_of(request)
    user = get_user(viewer=viewer, user_id=profile_id(username))
    cards = [card for card in selectors.lists_of(viewer=viewer, owner_id=user.id) if card.public]
    return render(request, "lists/public.html", {"user": user, "lists": cards})


@require_safe
def timeline(request: HttpRequest, list_id: int) -> HttpResponse:
    viewer, wanted = viewer_of(request), PageRequest.from_query(request.GET)
    card = selectors.get_list(viewer=viewer, list_id=list_id)
    page = selectors.list_timeline(viewer=viewer, list_id=list_id, page=wanted)
    return render(request, "lists/timeline.html", {"list": card, "page": page})


@require_safe
def members(request: HttpRequest, list_id: int) -> HttpResponse:
    return _members_page(request, list_id, MemberForm())


@sign_in_required
@require_POST
def add_member(request: HttpRequest, list_id: int) -> HttpResponse:
    viewer, form = viewer_of(request), MemberForm(request.POST)
    selectors.own_list(viewer=viewer, list_id=list_id)
    if form.is_valid():
        name = form.cleaned_data["username"].removeprefix("@")
        with refusals_on(form, "username"):
            try:
                services.add_members(actor=viewer, list_id=list_id, user_ids=[member_id(name)])
            except NotFound:
                raise Invalid("username", _("Nobody has that username.")) from None
            message = _("@%(name)s is on the list.") % {"name": name}
            return redirect_with_message(request, message, reverse("list_members", args=[list_id]))
    return _members_page(request, list_id, form)


def _members_page(request: HttpRequest, list_id: int, form: MemberForm) -> HttpResponse:
    viewer, wanted = viewer_of(request), PageRequest.from_query(request.GET)
    card = selectors.get_list(viewer=viewer, list_id=list_id)
    page = selectors.list_members(viewer=viewer, list_id=list_id, page=wanted)
    return render_form(request, "lists/members.html", form, list=card, page=page)


@sign_in_required
@require_POST
def remove_member(request: HttpRequest, list_id: int, user_id: int) -> HttpResponse:
    services.remove_members(actor=viewer_of(request), list_id=list_id, user_ids=[user_id])
    then = reverse("list_members", args=[list_id])
    return refresh_with_message(request, _("They are off the list."), then)


@sign_in_required
@require_safe_or_post
def edit(request: HttpRequest, list_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    card = selectors.own_list(viewer=viewer, list_id=list_id)
    stored = {name: getattr(card, name) for name in ListEditForm.stored_fields}
    form = ListEditForm(request.POST or None, initial=stored)
    if form.is_valid():
        with refusals_on(form):
            services.update_list(actor=viewer, list_id=list_id, **form.cleaned_data)
            return redirect_with_message(request, _("Your list was saved."), card.url)
    return render_form(request, "lists/edit.html", form, list=card)


@sign_in_required
@require_safe_or_post
def delete(request: HttpRequest, list_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    card = selectors.own_list(viewer=viewer, list_id=list_id)
    if request.method != "POST":
        return render(request, "lists/delete.html", {"post": card})
    services.delete_list(actor=viewer, list_id=list_id)
    return redirect_with_message(request, _("Your list was deleted."), reverse("lists"))


@sign_in_required
@require_safe_or_post
def choose(request: HttpRequest, user_id: int) -> HttpResponse:
    """Which lists a member is on. Only boxes that were changed count, as the page may be old."""
    viewer = viewer_of(request)
    user = get_user(viewer=viewer, user_id=user_id)
    if request.method != "POST":
        cards = selectors.lists_of(viewer=viewer, owner_id=viewer.id)
        on = {card.id for card in selectors.lists_with(viewer=viewer, user_id=user_id)}
        return render(request, "lists/choose.html", {"post": user, "lists": cards, "on": on})
    now, before = (
        {parse_number(name, id_) for id_ in request.POST.getlist(name)} for name in ("on", "was_on")
    )
    with transaction.atomic():
        if name := request.POST.get("name", "").strip():
            now.add(services.create_list(actor=viewer, name=name))
        for list_id in now - before:
            services.add_members(actor=viewer, list_id=list_id, user_ids=[user_id])
        for list_id in before - now:
            services.remove_members(actor=viewer, list_id=list_id, user_ids=[user_id])
    return refresh_with_message(request, _("Your lists were saved."), user.url)


urlpatterns = [
    path("lists/<id:list_id>", timeline, name="list"),
    path("lists", own_lists, name="lists"),
    path("lists/<id:list_id>/people", members, name="list_members"),
    path("lists/<id:list_id>/add", add_member, name="add_to_list"),
    path("lists/<id:list_id>/remove/<id:user_id>", remove_member, name="remove_from_list"),
    path("lists/<id:list_id>/edit", edit, name="edit_list"),
    path("lists/<id:list_id>/delete", delete, name="delete_list"),
    path("people/<id:user_id>/lists", choose, name="choose_lists"),
    path("@<handle:username>/lists", public_lists, name="profile_lists"),
]
