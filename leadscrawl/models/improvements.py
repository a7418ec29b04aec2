"""Find the earlier templates whose stored pages a new model reads better than their own did."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from leadscrawl.errors import LimitError
from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.reader import has_page
from leadscrawl.html.document import Document
from leadscrawl.models.expectations import Expected, expectations
from leadscrawl.models.rereading import Rereading
from leadscrawl.models.validation import is_better
from leadscrawl.models.versions import model_version
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.readings import Observation, Visit
from leadscrawl.store.bodies import load_capture
from leadscrawl.store.interface import Store
from leadscrawl.store.query import COUNT, Between, In, Is, Not, Where

SAMPLE_PAGES = 5  # of a template's oldest pages, and as many of its newest


def improvements(store: Store, new: SiteModel, runs: list[str]) -> Rereading:
    """What the new model is to read again: the given runs, and whatever past it improves."""
    past = [Is("site", new.site), In("kind", ["product", "article"]), Not(In("run", runs))]
    better: dict[str | None, bool] = {}
    rows = store.aggregate(Visit, [*past, Between("model")], ["template", "model"], COUNT)
    # Nearly always the newest model settles it, so the cost does not grow with their number.
    for row in sorted(rows, key=lambda row: -row["model"]):
        template, where = row["template"], [*past, Is("template", row["template"])]
        if better.get(template, True) and (
            pages := list(_sample(store, [*where, Is("model", row["model"])]))
        ):
            old = SiteModel.from_json(model_version(store, new.site, row["model"]).model)
            better[template] = is_better(new, old, pages)
    templates = sorted(template for template, wins in better.items() if wins and template)
    return Rereading(runs=runs, templates=templates, unfitted=better.get(None, False))


def _sample(store: Store, where: Where) -> Iterator[Expected]:
    visits = {
        visit.id
        for order in ("fetched_at", "-fetched_at")
        for visit in store.scan(Visit, where, order=[order], limit=SAMPLE_PAGES)
    }
    for snapshot in list(store.scan(Snapshot, [In("id", visits)], order=["id"])):
        capture = load_capture(store, snapshot)
        with suppress(LimitError):
            if capture and has_page(capture):
                (expected,) = expectations(store, [Document(capture)])
                # What an old page said then is no worse evidence than today's price.
                then = store.get(Observation, snapshot.id)
                is_stated = then and then.stated_price and then.stated_price == expected.price
                keeps = then and then.price and not is_stated
                yield replace(expected, price=then.price) if then and keeps else expected
