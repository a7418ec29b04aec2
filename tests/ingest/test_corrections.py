"""A user mends one value, and may teach the site with it."""

import json

import pytest

from leadscrawl.decisions.keywords import watch
from leadscrawl.errors import InputError
from leadscrawl.ingest.correcting import correct, preview_lesson, teach, undo_correction
from leadscrawl.ingest.replay import replay_all
from leadscrawl.ingest.retention import prune_bodies
from leadscrawl.ingest.retraining import retrain_due
from leadscrawl.records.offers import Change
from leadscrawl.reports.evidence import newest_snapshot
from tests.command_line import leadscrawl
from tests.demo_pages import CONFIG, on_day, take_in
from tests.ingest.small_shop import SITE, pages, prices

URL = f"https://{SITE}/p/0"


def mend(store, value, field="price"):
    return correct(store, CONFIG, newest_snapshot(store, URL), field, value)


def test_a_correction_outlasts_replays_and_ends_when_the_page_changes(store):
    take_in(store, pages(), -120)
    run = take_in(store, pages())
    prune_bodies(store, CONFIG)
    mend(store, "41,00")
    watch(store, ["Fell"])
    replay_all(store, CONFIG)
    assert prices(store, run)[:2] == ["41.00", "43.50"]
    assert prices(store, take_in(store, pages(), 1))[0] == "41.00"
    assert store.count(Change) == 0
    assert prices(store, take_in(store, pages(first=38), 2))[0] == "38.00"


def test_a_value_is_hidden_and_that_is_undone(store):
    run = take_in(store, pages())
    correction = mend(store, None)
    assert prices(store, run)[0] is None
    undo_correction(store, CONFIG, correction.id)
    assert prices(store, run)[0] == "40.50"


def test_the_same_misreading_gives_no_price_once_the_right_one_has_left_the_page(store):
    def box(club):
        return lambda price: f"<p class=price>£{price:.2f}</p><p>Club: <b>£{club}.00</b></p>"

    take_in(store, pages(box=box(20)))
    mend(store, "20")
    assert prices(store, take_in(store, pages(box=box(21)), 1))[0] is None


def test_a_lesson_is_shown_first_then_applies_to_the_site_and_survives_relearning(store):
    run = take_in(store, pages())
    correction = mend(store, "30.50")
    rows = preview_lesson(store, CONFIG, newest_snapshot(store, URL), "price", "30.50")
    assert (len(rows), rows[0].old, rows[0].new) == (7, "43.50", "33.50")
    assert prices(store, run)[1] == "43.50"
    teach(store, CONFIG, correction)
    with on_day(40):
        retrain_due(store, CONFIG)
    assert prices(store, run)[1] == prices(store, take_in(store, pages(), 41))[1] == "33.50"
    assert store.count(Change) == 0
    undo_correction(store, CONFIG, correction.id)
    assert prices(store, run)[:2] == ["40.50", "43.50"]


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("cost", "1", "Choose one of"),
        ("price", "cheap", "is no price"),
        ("price", "40.50", "already"),
    ],
)
def test_a_mistake_names_its_mend(store, field, value, message):
    take_in(store, pages()[:2])
    with pytest.raises(InputError, match=message):
        mend(store, value, field)


def test_the_commands_correct_list_and_save_a_page_as_a_test(store, tmp_path):
    take_in(store, pages())
    said = leadscrawl("correct", URL, "price", "30.50", "--store", store.path)
    assert "--teach" in said.err
    assert "33.50" in said.out
    assert "30.50" in leadscrawl("correct", "--store", store.path).out
    leadscrawl("save-test", URL, tmp_path / "case", "--store", store.path)
    assert json.loads((tmp_path / "case.json").read_text())["product"]["price"] == "30.50"
    assert b"Fell Boot" in (tmp_path / "case.html").read_bytes()
