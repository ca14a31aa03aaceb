"""Where Roost's own files are, and where it keeps a site's."""

import os
from pathlib import Path

import platformdirs

_package = Path(__file__).resolve().parent
# A wheel carries the templates, static files, catalogues and Procfile inside this package.
BASE_DIR = _package / "bundled" if (_package / "bundled").is_dir() else _package.parent

IS_ROOT = os.geteuid() == 0
DEFAULT_DATA_DIR = Path("/var/lib/roost") if IS_ROOT else platformdirs.user_data_path("roost")

# In the data folder: the address of the running site, or of the last one.
ADDRESS_FILE = "address"
# Also there: the secret key, unless ROOST_SECRET_KEY gives it.
SECRET_KEY_FILE = Path("secrets", "secret-key")
# Also there: files on their way to or from the storage. The system's own folder may be memory.
SCRATCH_FOLDER = "tmp"
