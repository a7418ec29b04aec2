import json

import pytest
from typer.testing import CliRunner

from leadscrawl.cli.main import app
from leadscrawl.errors import InputError
from leadscrawl.matching.update import update_matches
from leadscrawl.store import open_store
from tests.offers.shops import GONE, Shop

PROJECT = """
[[alerts.rules]]
name = "delisted"
type = "change"
changes = "disappeared"

[[alerts.receivers]]
name = "stream"
type = "jsonl"
path = "alerts.jsonl"
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("leadscrawl.cli.main.start_logging", lambda _: None)
    (tmp_path / "leadscrawl.toml").write_text(PROJECT)
    with open_store("leadscrawl.db") as store:
        shop, other = Shop(store), Shop(store, "other.example", size=1)
        for site in (shop, other):
            site.crawl(0)
            update_matches(store, site.site)
        for number in (1, 2):
            shop.crawl(number, {f"p{n}": GONE for n in range(4, 10)})
    return tmp_path


def run(command, status=0):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout


def lines(command):
    return [json.loads(line) for line in run(f"{command} --json").splitlines()]


def test_held_events_fail_the_status_until_they_are_released(folder):
    assert "6 products vanished at once" in run("status", status=1)
    assert [line["products"] for line in lines("status other.example")] == [1]
    run("release shop.example")
    run("status")
    assert len((folder / "alerts.jsonl").read_text().splitlines()) == 6
    assert len(lines("alerts list")) == len(lines("alerts try delisted")) == 6
    assert lines("alerts try delisted --until 2025-03-02") == []
    assert "Thing p4 disappeared" in run("alerts list --rule delisted")


def test_a_failing_receiver_fails_the_delivery(folder):
    (folder / "alerts.jsonl").mkdir()
    run("release shop.example")
    assert "cannot be written" in run("alerts deliver --now", status=1)
    run("alerts discard stream")
    run("alerts deliver")


@pytest.mark.parametrize("word", ["confirm", "reject"])
def test_a_suggestion_is_settled_by_its_id(folder, word):
    (pair,) = lines("matches list")
    assert pair["id"] in run("matches list --site other.example")
    run(f"matches {word} {pair['id']}")
    assert lines("matches list") == []


@pytest.mark.parametrize(
    ("command", "mend"),
    [
        ("release other.example", "status"),
        ("alerts try cuts", "delisted"),
        ("status shpo.example", "spelling"),
    ],
)
def test_a_mistake_names_its_mend(folder, command, mend):
    with pytest.raises(InputError, match=mend):
        run(command)
