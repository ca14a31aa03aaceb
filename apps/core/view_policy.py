"""What a view declares about itself, for the middleware and the front to read before it runs.

A class-based view sets these names as class attributes, and a function takes `@view_policy(...)`.
A view that visitors may open on a members-only site takes Django's `login_not_required`.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from typing import Any, Final, TypedDict, TypeVar, Unpack

from django.http import HttpRequest
from django.urls import Resolver404, resolve

V = TypeVar("V", bound=Callable[..., Any])

# For any request, before the files that its view allows.
MAX_BODY_BYTES: Final = 1_000_000
# In a 202, a path that gives 206 until the work is done. The front then answers with that outcome.
WAIT_FOR_HEADER: Final = "Roost-Wait-For"


@dataclass(frozen=True, slots=True)
class ViewPolicy:
    open_to_suspended: bool = False
    # For a member of whom the site requires a second factor that they have yet to set up.
    open_without_second_factor: bool = False
    # The size of the files that a request may carry.
    upload_bytes: int = 0
    # A video may come on top of those. The front takes a body that needs this only from a sender
    # whom the view approves, when it is asked with a GET for `?bytes=`.
    video_bytes: int = 0
    # Either puts a request in the front's queue for archives. Before the front receives one, it
    # asks the view with a GET whether this sender may upload `?bytes=`.
    receives_archive: bool = False
    sends_archive: bool = False
    # It may wait for the OpenID provider, so it queues with passwords and holds up no page.
    waits_for_provider: bool = False
    # An API's view, which reads no cookie, names the JSON key that holds an error's message.
    error_key: str = ""
    # Connecting an app can lead through this page, in a pop-up that must keep its opener.
    in_oauth_popup: bool = False
    # Its form holds a draft, which an error page offers to send again.
    has_draft: bool = False
    # What it sends, such as an image, is the same whatever the reader's language.
    in_no_language: bool = False

    @property
    def is_api(self) -> bool:
        return bool(self.error_key)

    @property
    def unasked_limit(self) -> int:
        return MAX_BODY_BYTES + self.upload_bytes

    @property
    def body_limit(self) -> int:
        return self.unasked_limit + self.video_bytes


class _Declared(TypedDict, total=False):
    open_to_suspended: bool
    open_without_second_factor: bool
    upload_bytes: int
    video_bytes: int
    receives_archive: bool
    sends_archive: bool
    waits_for_provider: bool
    error_key: str
    in_oauth_popup: bool
    has_draft: bool
    in_no_language: bool


def view_policy(**declared: Unpack[_Declared]) -> Callable[[V], V]:
    def declare(view: V) -> V:
        for name, value in declared.items():
            setattr(view, name, value)
        return view

    return declare


@cache
def policy_of(view: Callable[..., Any]) -> ViewPolicy:
    """The function's attributes come first, then the arguments of `as_view`, then the class's."""
    declared = {}
    for name in (field.name for field in fields(ViewPolicy)):
        if hasattr(view, name):
            declared[name] = getattr(view, name)
        elif name in (arguments := getattr(view, "view_initkwargs", {})):
            declared[name] = arguments[name]
        elif hasattr(view_class := getattr(view, "view_class", None), name):
            declared[name] = getattr(view_class, name)
    return ViewPolicy(**declared)


@lru_cache(maxsize=128)
def policy_at(path: str) -> ViewPolicy:
    try:
        return policy_of(resolve(path).func)
    except Resolver404:
        return ViewPolicy()


def policy_for(request: HttpRequest) -> ViewPolicy:
    """Works in a middleware too, before Django has chosen the view."""
    match = request.resolver_match
    return policy_of(match.func) if match else policy_at(request.path_info)
