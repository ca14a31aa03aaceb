"""The About page, the rules, the privacy policy and the terms."""

from typing import Any, Final

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from apps.backoffice.screens.actions import actor_of
from apps.backoffice.screens.forms import MARKDOWN_HELP, SharedEditForm, text_area
from apps.backoffice.site import Screen
from apps.core.errors import DomainError
from apps.core.forms import show_refusal
from apps.core.models import Site
from apps.core.site import clean_page
from apps.core.site_pages import TITLES, page_html
from apps.moderation import services
from apps.moderation.permissions import Rank

FOR_ANYONE: Final = _(
    "Anyone can read this, on a members-only site too, and the sign-up page links to it. Left "
    "empty, there is no such page."
)
ABOUT: Final = _(
    "This follows the site’s description on the About page. On a members-only site, only members "
    "can read it."
)


class PageForm(SharedEditForm):
    stored_fields = ("text",)

    text = text_area(_("Text"), MARKDOWN_HELP, required=False, rows=18)


class SitePagesScreen(Screen):
    name = "pages"
    title = _("Pages")
    required_rank = Rank.ADMINISTRATOR

    def get(self, request: HttpRequest) -> HttpResponse:
        name = request.GET.get("page", "about")
        if name not in TITLES:
            raise Http404
        stored = Site.objects.values_list(name, flat=True).get()
        form = PageForm(request.POST or None, initial={"text": stored})
        if name == "rules":
            form.fields["text"].help_text = _("One rule on each line, with links in Markdown.")
        preview = None
        if form.is_valid():
            text = form.cleaned_data.get("text", stored)
            try:
                if "preview" in request.POST:
                    preview = page_html(name, clean_page(name, text))
                else:
                    form.refuse_if_stale()
                    changes: Any = {name: text}
                    services.change_site(actor=actor_of(request), **changes)
                    messages.success(request, _("The page was saved."))
                    return redirect(request.get_full_path())
            except DomainError as error:
                show_refusal(form, error, "text")
        context = {
            "tabs": [(title, f"?page={each}", each == name) for each, title in TITLES.items()],
            "explanation": ABOUT if name == "about" else FOR_ANYONE,
            "form": form,
            "preview": preview,
            "address": stored and reverse(name),
        }
        return self.render(request, "site_page", context)

    post = get
