import pytest
from typer.testing import CliRunner

from leadscrawl.api import Project
from leadscrawl.cli.main import app
from leadscrawl.config.project import Config


@pytest.fixture
def project(store):
    return Project(store, Config())


@pytest.fixture
def command(store, tmp_path, monkeypatch):
    """Runs a command on the store, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        given = [*map(str, arguments), "--store", store.location]
        return CliRunner().invoke(app, given, catch_exceptions=False)

    return run
