"""Django's middleware for what rides on cookies. The API reads none, and so is spared it."""

from typing import Any

from django.contrib.auth import middleware as auth
from django.contrib.messages import middleware as messages
from django.contrib.sessions import middleware as sessions
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin


class _NotForApi(MiddlewareMixin):
    def __call__(self, request: HttpRequest) -> Any:
        if request.path_info.startswith("/api/"):
            return self.get_response(request)
        return super().__call__(request)


class SessionMiddleware(_NotForApi, sessions.SessionMiddleware):
    pass


class AuthenticationMiddleware(_NotForApi, auth.AuthenticationMiddleware):
    pass


class MessageMiddleware(_NotForApi, messages.MessageMiddleware):
    pass
