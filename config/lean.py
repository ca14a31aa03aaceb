"""Keeps libraries that Roost never calls out of the web processes' memory."""

import sys
from importlib import import_module
from typing import Any, Final

# Django REST framework loads these whenever they are installed, for its test client and its
# browsable pages. They take 6 MB in each process.
UNUSED: Final = ("requests", "pygments")


def load_rest_framework_without_extras() -> None:
    """Anything else can still import them afterwards."""
    modules: dict[str, Any] = sys.modules
    hidden = [name for name in UNUSED if name not in modules]
    # Importing a name that maps to None raises ImportError.
    modules.update(dict.fromkeys(hidden))
    try:
        import_module("rest_framework.compat")
    finally:
        for name in hidden:
            del modules[name]
