import os
import shutil

import pytest


def require(program, *other_names):
    """The path of a program that a test needs. Without it the test skips, or in CI fails."""
    for name in (program, *other_names):
        if path := shutil.which(name):
            return path
    message = f"{program} is not installed"
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)
