"""`python -m config.server`: the Procfile's web process.

gunicorn loads Django once, forks the workers, and replaces any that dies or hangs. Each worker runs
uvicorn. uvicorn's own supervisor is not used, since it replaces nobody for as long as it waits for
a worker that died during a health check.
"""

import logging
import os
import resource
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, Final

import uvicorn
from gunicorn.app.base import BaseApplication
from uvicorn_worker import UvicornWorker

from apps.ops.host import loading
from config.hosts import try_port, url_host
from config.options import read_options

# The proxy must be the one to hang up, or a request that it sends at that moment is lost. Heroku's
# router keeps an idle connection for 90 seconds.
IDLE_SECONDS: Final = 100
STOP_SECONDS: Final = 5
# A worker whose event loop stands still for this long is replaced.
HUNG_SECONDS: Final = 60
OPEN_FILES: Final = 65_536

UVICORN: Final[dict[str, Any]] = {
    "loop": "uvloop",
    "http": "apps.web.front.connection:Connection",
    "ws": "apps.web.front.websocket:WebSocketConnection",
    "ws_max_size": 4096,  # Clients send only short commands.
    "ws_per_message_deflate": False,  # It would take more memory than all the rest of a stream.
    "ws_ping_interval": 45,  # Heroku's router ends a connection that is silent for 55 seconds.
    "ws_ping_timeout": 25,
    "lifespan": "off",
    # Django reads these headers, as ROOST_TRUSTED_PROXIES says.
    "proxy_headers": False,
    "server_header": False,
    "access_log": False,
    # Its warnings are about malformed requests, which the operator can do nothing about.
    "log_level": "error",
    "timeout_keep_alive": IDLE_SECONDS,
    "timeout_graceful_shutdown": STOP_SECONDS,
    "log_config": None,
}


class Worker(UvicornWorker):  # type: ignore[misc]
    CONFIG_KWARGS = UVICORN


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, address: str, *, workers: int) -> None:
        self._settings = {
            "bind": address,
            "workers": workers,
            "worker_class": Worker,
            # Linux spreads connections over sockets that share a port. From one shared socket,
            # whichever worker is awake takes a whole burst, and a proxy's lasting connections
            # would leave the others idle.
            "reuse_port": sys.platform == "linux",
            "timeout": HUNG_SECONDS,
            "graceful_timeout": STOP_SECONDS + 1,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """Called in each worker, because the front's threads would not survive a fork."""
        # The worker has sent uvicorn's errors to gunicorn's log, past the filter for secrets.
        log = logging.getLogger("uvicorn.error")
        log.handlers, log.propagate = [], True
        return import_module("config.asgi").application


def main() -> None:
    options = read_options(os.environ)
    host, port = os.environ.get("ROOST_BIND") or "0.0.0.0", options.port
    _allow_open_files()
    try:
        # Without SO_REUSEPORT, so that a second site cannot share the port of the first.
        try_port(host, port)
    except OSError as error:
        sys.exit(f"Cannot listen on {host} port {port}: {os.strerror(error.errno or 0)}.")
    if options.web_workers == 1:
        with suppress(KeyboardInterrupt):
            uvicorn.Server(uvicorn.Config("config.asgi:application", host, port, **UVICORN)).run()
        return
    # Before the fork, so that the workers share its memory and a new one is ready at once.
    import_module("config.wsgi")
    with loading.for_good():
        import_module("apps.web.preloading").preload()
    Server(f"{url_host(host)}:{port}", workers=options.web_workers).run()


def _allow_open_files() -> None:
    """Raise the limit on open files. Each connection takes one, and the usual limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    with suppress(ValueError, OSError):  # macOS has a lower limit than it reports.
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


if __name__ == "__main__":
    main()
