import json

import pytest
from typer.testing import CliRunner

from leadscrawl.cli.main import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in an empty folder, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("leadscrawl.cli.main.start_logging", lambda _: None)
    return lambda *words: CliRunner().invoke(app, words, catch_exceptions=False).stdout


@pytest.fixture
def sentiment(run, tmp_path):
    """Runs `leadscrawl sentiment` on rows, and returns its lines."""

    def ask(rows, *options):
        (tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return [json.loads(line) for line in run("sentiment", "rows.jsonl", *options).splitlines()]

    return ask


@pytest.fixture
def slang():
    """Labels that no shipped model could know."""
    meanings = {"zorp": "positive", "blarg": "negative", "meep": "neutral"}
    return [
        {"text": f"item {n} is {word}", "target": "item", "language": "fi", "label": label}
        for n in range(30)
        for word, label in meanings.items()
    ]
