import shutil

import pytest
from hypothesis import HealthCheck, settings

from leadscrawl.store import open_store
from tests.needs import require

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_outer_project(monkeypatch):
    """A developer's own project file and store must not reach a test."""
    monkeypatch.delenv("LEADSCRAWL_STORE", raising=False)
    monkeypatch.delenv("LEADSCRAWL_PROJECT", raising=False)


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "store.db") as opened:
        yield opened


@pytest.fixture(scope="session")
def chromium():
    return require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
