"""Programs that tests need beside Python."""

import os

import pytest


def require(found, name):
    """Skips on a developer's machine; in CI, a missing program is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found
