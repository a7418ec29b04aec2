"""A value is mended on its evidence page: picked or typed, previewed, and then applied."""

from collections.abc import Iterator
from dataclasses import asdict

from leadscrawl.errors import InputError
from leadscrawl.extraction.corrections import AMOUNT_FIELDS, CORRECTED_FIELDS, value_of
from leadscrawl.html.document import Document
from leadscrawl.ingest import correcting
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.readings import Visit
from leadscrawl.records.state import Correction
from leadscrawl.reports.evidence import reread_snapshot
from leadscrawl.reports.result import Columns
from leadscrawl.shops.money.amounts import amounts
from leadscrawl.store.query import Is
from leadscrawl.web import wording
from leadscrawl.web.controls import Button, Done, Field, Posted
from leadscrawl.web.panels import EmptyState, Facts, Form, KeyFigure, Panel, Table, rows_source
from leadscrawl.web.review.cases import Decision, undo_button
from leadscrawl.web.stored_page import StoredPage
from leadscrawl.web.view_request import ViewRequest, link

MAX_VISITS_AT_ONCE = 500  # of a site; a longer history is read again in the background

_NO_VALUE = "Type the right value, or click it in the page."
_FIELDS = {field: wording.term(field) for field in CORRECTED_FIELDS}
_CHANGES: Columns = dict.fromkeys(("name", "old", "new", "url"), "keyword")


def is_correctable(stored: StoredPage) -> bool:
    """Whether the snapshot is a product's own page. A tile of a list is mended on that page."""
    return bool(stored.visit and stored.visit.kind == "product" and stored.offer)


def corrected_field(ask: ViewRequest) -> str:
    """The field that the URL's `correct` names."""
    return ask.chosen("correct", _FIELDS)


def panels(ask: ViewRequest, stored: StoredPage, document: Document) -> tuple[Panel, list[Panel]]:
    """The form, and what would come of the value that the URL's `pick` or `value` gives."""
    field, snapshot = corrected_field(ask), stored.snapshot
    text = _picked(ask, document, field) if ask.one("pick") else ask.one("value")
    about = {"snapshot": snapshot.id}
    form = Form(
        id="correction",
        title="Correct a value",
        about="Click the right one in the page, or type it. A preview comes first.",
        fields=[
            Field("field", "What is wrong", field, "wide", _FIELDS, reloads="correct"),
            Field("value", "The right value", text, "wide"),
        ],
        submits=[
            Button("Preview", "preview-correction", about, "primary"),
            Button("It has none", "hide-value", look="quiet"),
        ],
        width="narrow",
    )
    return form, [_preview(ask, snapshot, field, text)] if text else []


def decisions(ask: ViewRequest) -> Iterator[Decision]:
    """Every stored correction."""
    for one in correcting.list_corrections(ask.store):
        was = f", and not {_shown(one.field, one.misread)}" if one.misread else ""
        page = wording.short_address(one.url, ask.label)
        yield Decision(
            time=one.time,
            decision=f"{wording.term(one.field)} corrected" + " on the whole site" * one.teaches,
            about=f"{page} has {_shown(one.field, one.value)}{was}",
            site=one.site,
            undo=undo_button("undo-correction", one.id),
        )


def preview(ask: ViewRequest, posted: Posted) -> Done:
    """Leads to the evidence page that shows what the typed value would change."""
    snapshot, field = _snapshot(ask, posted), posted.one("field")
    if not posted.one("value"):
        raise InputError(_NO_VALUE)
    correcting.understood(ask.store, ask.config, snapshot, field, posted.one("value"))
    return Done(to=link("/evidence", snapshot.id, correct=field, value=posted.one("value")))


def apply(ask: ViewRequest, posted: Posted) -> Done:
    """Stores the right value and, with `teach`, reads the whole site from the same place."""
    if not posted.one("value"):
        raise InputError(_NO_VALUE)
    return _correct(ask, posted, posted.one("value"))


def hide(ask: ViewRequest, posted: Posted) -> Done:
    """Stores that the product has no value for the field."""
    return _correct(ask, posted, None)


def undo(ask: ViewRequest, posted: Posted) -> Done:
    """Takes a correction back, with whatever it taught."""
    one = ask.store.get(Correction, posted.one("id"))
    at_once = one is None or _is_small(ask, one.site)
    correcting.undo_correction(ask.store, ask.config, posted.one("id"), replay=at_once)
    return Done(f"Undone. The value is read from its page again.{_left_to_do(ask, at_once)}")


def _correct(ask: ViewRequest, posted: Posted, text: str | None) -> Done:
    snapshot, field = _snapshot(ask, posted), posted.one("field")
    at_once = _is_small(ask, snapshot.site)
    one = correcting.correct(ask.store, ask.config, snapshot, field, text, replay=at_once)
    message = f"{wording.term(field)} is now {_shown(field, one.value) if text else 'empty'}."
    if posted.one("teach"):
        correcting.teach(ask.store, ask.config, one, replay=at_once)
        message += " The site's other pages are read from the same place."
    evidence = link("/evidence", snapshot.id, field=field)
    return Done(
        message + _left_to_do(ask, at_once), evidence, undo_button("undo-correction", one.id)
    )


def _is_small(ask: ViewRequest, site: str) -> bool:
    return ask.store.count(Visit, [Is("site", site)]) <= MAX_VISITS_AT_ONCE


def _left_to_do(ask: ViewRequest, is_done: bool) -> str:
    """Starts the rereading that a large site still needs, and says so."""
    if is_done:
        return ""
    ask.work.rereader.wake()
    return " Your tables follow once the shop's stored pages have been read again."


def _snapshot(ask: ViewRequest, posted: Posted) -> Snapshot:
    if snapshot := ask.store.get(Snapshot, posted.one("snapshot")):
        return snapshot
    raise InputError("The store has no such version of a page. Open the product again.")


def _picked(ask: ViewRequest, document: Document, field: str) -> str:
    """What a click on a text means: its whole amount, its whole heading, or the text itself."""
    text = document.texts[ask.number("pick", 1, len(document.texts)) - 1]
    if field in AMOUNT_FIELDS:
        around = (amount for amount in amounts(document) if text in amount.texts)
        return next((f"{amount.value:f}" for amount in around), text.value)
    is_heading = field == "name" and text.block.tag in ("h1", "h2", "h3")
    return document.text_of(text.block) if is_heading else text.value


def _preview(ask: ViewRequest, snapshot: Snapshot, field: str, text: str) -> Panel:
    store, config, name = ask.store, ask.config, wording.term(field)
    try:
        value = correcting.understood(store, config, snapshot, field, text)
    except InputError as error:
        why = [KeyFigure("Why", wording.for_browser(str(error)))]
        return Facts(id="preview", title="That cannot be used", figures=why)
    product = reread_snapshot(store, config, snapshot).product
    if (now := value_of(product, field) if product else None) == value:
        same = [KeyFigure(name, _shown(field, value))]
        return Facts(id="preview", title="It is read so already", figures=same)
    changes = correcting.preview_lesson(store, config, snapshot, field, text)
    given = {"snapshot": snapshot.id, "field": field, "value": text}
    own = Button("Apply to this product", "apply-correction", given, "primary")
    everywhere = Button("Apply to the whole site", "apply-correction", given | {"teach": "yes"})
    rows = [
        asdict(change) | {"old": _shown(field, change.old), "new": _shown(field, change.new)}
        for change in changes
    ]
    others = f"{wording.counted(len(rows), 'other product')} of a sample would change too."
    return Table(
        id="preview",
        title=f"{name}: {_shown(field, now)} becomes {_shown(field, value)}",
        about=f"If the whole site is read from that place, {others}" if rows else "",
        buttons=[own, everywhere] if rows else [own],
        source=rows_source(_CHANGES, rows),
        columns="name old new url",
        size=5,
        empty=EmptyState("No other product would change", icon="check"),
    )


def _shown(field: str, value: str | None) -> str:
    return "nothing" if not value else wording.term(value) if field == "availability" else value
