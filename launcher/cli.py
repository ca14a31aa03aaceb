"""The `roost` command, which `manage.py` is another name for."""

import argparse
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Final

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line, get_commands

from apps.ops.backup import archive
from apps.ops.host import loading
from apps.ops.host.errors import OperatorError
from apps.ops.host.programs import OLDEST_POSTGRES
from config import __version__
from config.options import Options, read_options
from config.paths import BASE_DIR
from launcher.environment import site_environment
from launcher.folder import DataFolder
from launcher.postgres import CLUSTER_FOLDER
from launcher.signals import interrupt_on_stop_signals
from launcher.standalone import execute
from launcher.stores import private_servers
from launcher.up import up

USAGE: Final = """\
usage: roost COMMAND [ARGS]

  up               run the site
  doctor           check the installation, and say how to mend it
  backup           write the database, images and keys to one file
  restore          fill a new site from such a file
  reset_link       print a link with which a member chooses a new password
  rescue           print a link that signs a member in, without single sign-on
  issue_token      print API tokens, and make accounts for bots
  import_archive   import an X/Twitter archive into an account
  reconcile        recount the stored counts, and drop what Redis holds
  reindex          index posts and messages for search again
  timeline_info    show where a member's home timeline is kept
  seed             fill an empty site with synthetic data
  runserver        run the site for development, reloading on every change
  translations     update and compile the catalogues in locale/
  exec             run one of the Procfile's processes

`roost COMMAND --help` explains one, and `roost help` lists Django's commands too.
Settings come from the environment: ROOST_DATA_DIR, ROOST_URL and those in docs/settings.md."""


# Before any command but these, an empty database is migrated.
SCHEMALESS_COMMANDS: Final = frozenset(
    {
        "backup",
        "check",
        "collectstatic",
        "dbshell",
        "doctor",
        "makemigrations",
        "migrate",
        "prepare",
        "restore",
        "showmigrations",
        "sqlmigrate",
    }
)


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    interrupt_on_stop_signals()
    try:
        _dispatch(sys.argv[1:])
    except (OperatorError, ImproperlyConfigured, CommandError, argparse.ArgumentError) as error:
        sys.exit(f"roost: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _dispatch(argv: list[str]) -> None:
    match argv:
        case [] | ["-h" | "--help"]:
            print(USAGE)
        case ["version" | "--version"]:
            print(f"Roost {__version__}")
        case ["help", "up" | "exec" | "translations" as name]:
            _dispatch([name, "--help"])
        case [option, *_] if option.startswith("-"):
            raise OperatorError(f"Name a command first, as in `roost up {option}`.")
        case ["up", *rest]:
            # A stop signal is a server's normal end, so the exit status is 0.
            with suppress(KeyboardInterrupt):
                up(rest)
        case ["runserver", *rest]:
            from launcher.runserver import runserver  # noqa: PLC0415  It loads much of Django.

            with suppress(KeyboardInterrupt):
                runserver(rest)
        case ["exec", *rest]:
            with suppress(KeyboardInterrupt):
                execute(rest)
        case ["translations", *rest]:
            from apps.ops.translations.command import translations  # noqa: PLC0415  It loads Babel.

            translations(BASE_DIR, rest)
        case [name, *rest] if name == "help" or {"-h", "--help"} & {*rest}:
            # Asking for help starts no server, and makes no data folder.
            read_options(os.environ)
            execute_from_command_line()
        case ["restore", file] if not file.startswith("-"):
            # A damaged file is refused before a data folder is made.
            with archive.opening(Path(file)) as (_, manifest):
                _manage("restore", oldest_postgres=manifest.postgres)
        case ["sendtestemail", *_] if not read_options(os.environ).email_url:
            raise OperatorError("Set EMAIL_URL first. Without it Roost sends no mail.")
        case ["doctor", *_]:
            _refuse_missing_site(read_options(os.environ))
            # The doctor reports an unreachable database itself, and goes on to its other checks.
            _manage("doctor", check=False)
        case ["test", *_]:
            # Django's runner would share the real site's Redis.
            raise OperatorError("Run the tests with `./run test` or `pytest`.")
        case [name, *_]:
            _manage(name)


def _refuse_missing_site(options: Options) -> None:
    """Without this check, a mistyped ROOST_DATA_DIR would be given a new database."""
    # A folder that belongs to another user is refused later, by `DataFolder`.
    with suppress(PermissionError):
        if not options.database_url and not (options.data_dir / CLUSTER_FOLDER).exists():
            raise OperatorError(
                f"There is no site in {options.data_dir}. "
                "Set ROOST_DATA_DIR or DATABASE_URL as the site has it, or run `roost up`."
            )


def _manage(name: str, *, oldest_postgres: int = OLDEST_POSTGRES, check: bool = True) -> None:
    options = read_options(os.environ)
    folder = DataFolder(options.data_dir)
    servers = private_servers(folder, options, oldest_postgres=oldest_postgres)
    with site_environment(folder, options, servers, check=check):
        with loading.for_good():
            django.setup()
            from apps.ops.schema import migrate_if_new  # noqa: PLC0415  `roost up` needs no ORM.
        if name in get_commands() and name not in SCHEMALESS_COMMANDS:
            migrate_if_new()
        execute_from_command_line()
