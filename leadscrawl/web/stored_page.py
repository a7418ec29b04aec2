"""A snapshot with what was read from it, and the place on its page that gave a value."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape

from leadscrawl.extraction.model import SiteModel
from leadscrawl.html.document import Document, Element
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.readings import Observation, Offer, OfferValues, Page, Visit
from leadscrawl.records.state import ModelVersion
from leadscrawl.store.batches import scan_among
from leadscrawl.store.bodies import load_capture
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is
from leadscrawl.web.marking import Marks, mark_line, mark_quote, mark_value
from leadscrawl.web.view_request import NotFoundError, ViewRequest
from leadscrawl.wrappers.matching import match_template

MAX_JSON_LINES = 2000  # of a shop's answer; one product has far fewer

_ATTRIBUTES = {"body": "text", "description": "text", "date": "published", "reviews": "comments"}


@dataclass(frozen=True)
class StoredPage:
    """A snapshot, and what was read from it."""

    snapshot: Snapshot
    visit: Visit | None
    page: Page | None
    offer: OfferValues | None  # as it was read, also if it is doubted
    product: str | None

    @property
    def evidence(self) -> dict[str, dict[str, str]]:
        read = self.offer or self.page
        return (read and read.evidence) or {}

    def value(self, field: str) -> object:
        """What was read for a field that `evidence` names."""
        return read_value(field, self.offer, self.page)


def read_value(field: str, *records: OfferValues | Page | None) -> object:
    """The first value that one of the records has for a field, under any of its names."""
    names = (field, _ATTRIBUTES.get(field, field))
    values = (getattr(record, name, None) for record in records for name in names)
    return next((value for value in values if value is not None), None)


def find_stored(ask: ViewRequest, id: str) -> StoredPage:
    """The snapshot with this id, and its offer that the URL names, or else its main one.

    Raises NotFoundError if there is no such snapshot.
    """
    store = ask.store
    snapshot = store.get(Snapshot, id)
    if snapshot is None:
        raise NotFoundError("The store has no such version of a page. Search for the page instead.")
    visit = store.get(Visit, id)
    page = store.get(Page, visit.page) if visit and visit.page else None
    read = {one.id: one for one in store.scan(Observation, [Is("snapshot", id)])}
    offers = {one.id: one for one in scan_among(store, Offer, "id", {id, *read})}
    wanted = [ask.one(name) or None for name in ("product", "variant", "seller")]
    named = [o for o in offers.values() if [o.product, o.variant, o.seller] == wanted]
    alike = [o for o in offers.values() if o.product == wanted[0] and o.main]
    key = next((offer.id for offer in (*named, *alike)), id)
    offer = read.get(key) or offers.get(key)
    if page and not (offer or read or ask.one("quote")):
        # An article's evidence points into the first snapshot that showed it.
        snapshot = store.get(Snapshot, page.snapshot) or snapshot
    return StoredPage(snapshot, visit, page, offer, offers[key].product if key in offers else None)


def load_document(store: Store, stored: StoredPage) -> Document | None:
    """The parsed page. Of a shop's JSON it is the part that gave the offer, laid out as text.

    None if the body was pruned, or is neither.
    """
    capture = load_capture(store, stored.snapshot)
    if not (capture and capture.body):
        return None
    if capture.is_html:
        return Document(capture)
    pointer = (stored.evidence.get("price") or stored.evidence.get("name") or {}).get("path")
    try:
        part = json.loads(capture.body)
        for step in (pointer or "").split("/")[1:]:
            part = part[int(step) if isinstance(part, list) else step]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    lines = json.dumps(part, indent=2, ensure_ascii=False).splitlines()[:MAX_JSON_LINES]
    rows = "".join(f'<div style="white-space: pre-wrap">{escape(line)}</div>' for line in lines)
    return Document.from_html(f'<body style="font: 13px monospace">{rows}', capture.url)


def find_marks(ask: ViewRequest, stored: StoredPage, document: Document) -> Marks:
    """What the URL asks to be marked: the text it `pick`s, its `quote`, or else its `field`.

    That is a field of the product or article, or one of the wrapper's `field_keys`.
    """
    if ask.one("pick"):
        return Marks(document.texts[ask.number("pick", 1, len(document.texts)) - 1].parent)
    field = ask.one("correct") or ask.one("field")
    found = stored.evidence.get(field)
    if found and stored.offer and stored.offer.source == "platform":
        marks = mark_line(document, field, stored.value(field))
    elif found:
        marks = mark_value(document, field, stored.value(field), found)
    else:
        marks = Marks(_wrapped_element(ask.store, stored, document, field))
    return mark_quote(document, ask.one("quote"), marks.element) or marks


def _wrapped_element(
    store: Store, stored: StoredPage, document: Document, field: str
) -> Element | None:
    visit = stored.visit
    version = store.get(ModelVersion, record_id(visit.site, visit.model)) if visit else None
    if not field.startswith("$") or version is None:
        return None
    match = match_template(document, SiteModel.from_json(version.model).templates)
    fields = match.fields if match else []
    found_field = dict(zip(field_keys(f.id for f in fields), fields, strict=True)).get(field)
    return found_field.texts[0].parent if found_field and found_field.texts else None


def field_keys(ids: Iterable[str]) -> Iterator[str]:
    """The members of a list share an id, so the later ones are "$id:2", "$id:3" and so on."""
    seen: Counter[str] = Counter()
    for id in ids:
        seen[id] += 1
        yield f"${id}:{seen[id]}" if seen[id] > 1 else f"${id}"
