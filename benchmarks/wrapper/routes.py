"""Which of the product's routes a run has left out."""

from collections.abc import Callable, Iterator
from typing import Any, Final

from django.urls import URLResolver, get_resolver, is_valid_path
from rest_framework.views import APIView

METHODS: Final = ("GET", "POST", "PUT", "PATCH", "DELETE")


def untimed(timed: list[tuple[str, str]]) -> dict[str, Any]:
    """An endpoint counts once for each method that it has, and a page once."""
    done = set()
    for method, path in timed:
        if match := is_valid_path(path.partition("?")[0], "config.urls"):
            done |= {_name(match.route), f"{method} {_name(match.route)}"}
    routes = dict.fromkeys(_routes(get_resolver("config.urls")))
    return {"routes": [route for route in routes if route not in done], "of": len(routes)}


def _routes(resolver: URLResolver, prefix: str = "") -> Iterator[str]:
    for each in resolver.url_patterns:
        route = prefix + (str(each.pattern).removeprefix("^") if prefix else str(each.pattern))
        if isinstance(each, URLResolver):
            yield from _routes(each, route)
        elif methods := _methods(each.callback):
            yield from (f"{method} {_name(route)}" for method in methods)
        else:
            yield _name(route)


def _methods(view: Callable[..., Any]) -> list[str]:
    endpoint = getattr(view, "cls", object)
    return [m for m in METHODS if issubclass(endpoint, APIView) and hasattr(endpoint, m.lower())]


def _name(route: str) -> str:
    """Mastodon's routes are there twice, with and without the last slash."""
    return "/" + route.removeprefix("^").removesuffix("/")
