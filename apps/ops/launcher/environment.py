"""Completes the operator's environment with what Django needs to run."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from apps.ops.launcher.folder import DataFolder
from apps.ops.launcher.server import Server
from apps.ops.launcher.stores import check_database, running
from config.options import Options


@contextmanager
def site_environment(
    folder: DataFolder, options: Options, servers: Sequence[Server]
) -> Iterator[None]:
    """Run the servers, with their URLs and the secret key in this process's environment."""
    if options.database_url:
        check_database(options.database_url)
    os.environ["ROOST_DATA_DIR"] = str(folder.path)
    os.environ["ROOST_SECRET_KEY"] = options.secret_key or folder.secret("secret-key")
    with running(folder, servers) as urls:
        os.environ.update(urls)
        yield
