import socket
import threading

from django.utils import translation

from apps.web.preloading import preload


def test_preloading_leaves_nothing_that_a_fork_would_break(monkeypatch):
    """Without the `db` fixture, a query fails too."""
    monkeypatch.setattr(socket.socket, "connect", None)
    monkeypatch.setattr(threading.Thread, "start", None)
    language = translation.get_language()
    preload()
    assert translation.get_language() == language
