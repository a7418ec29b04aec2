"""A snapshot with what was read from it, and the place on its page that gave a value."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from leadscrawl.extraction.model import SiteModel
from leadscrawl.html.document import Document, Element
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.readings import Offer, Page, Visit
from leadscrawl.records.state import ModelVersion
from leadscrawl.store.bodies import load_capture
from leadscrawl.store.interface import Store
from leadscrawl.web.marking import Marks, mark_quote, mark_value
from leadscrawl.web.view_request import NotFoundError, ViewRequest
from leadscrawl.wrappers.matching import match_template

_ATTRIBUTES = {"body": "text", "description": "text", "date": "published", "reviews": "comments"}


@dataclass(frozen=True)
class StoredPage:
    """A snapshot, and what was read from it."""

    snapshot: Snapshot
    visit: Visit | None
    page: Page | None
    offer: Offer | None

    @property
    def evidence(self) -> dict[str, dict[str, str]]:
        read = self.offer or self.page
        return (read and read.evidence) or {}

    def value(self, field: str) -> object:
        """What was read for a field that `evidence` names."""
        return read_value(field, self.offer, self.page)


def read_value(field: str, *records: Offer | Page | None) -> object:
    """The first value that one of the records has for a field, under any of its names."""
    names = (field, _ATTRIBUTES.get(field, field))
    values = (getattr(record, name, None) for record in records for name in names)
    return next((value for value in values if value is not None), None)


def find_stored(store: Store, id: str) -> StoredPage:
    """The snapshot with this id. Raises NotFoundError if there is none."""
    snapshot = store.get(Snapshot, id)
    if snapshot is None:
        raise NotFoundError("The store has no such version of a page. Search for the page instead.")
    visit, offer = store.get(Visit, id), store.get(Offer, id)
    page = store.get(Page, visit.page) if visit and visit.page else None
    if page and not offer:  # an article's evidence points into the first snapshot that showed it
        snapshot = store.get(Snapshot, page.snapshot) or snapshot
    return StoredPage(snapshot, visit, page, offer)


def load_document(store: Store, stored: StoredPage) -> Document | None:
    """The parsed page. None if the body was pruned, or is no page."""
    capture = load_capture(store, stored.snapshot)
    return Document(capture) if capture and capture.body and capture.is_html else None


def find_marks(ask: ViewRequest, stored: StoredPage, document: Document) -> Marks:
    """What the URL asks to be marked: its `quote`, or else its `field`.

    That is a field of the product or article, or one of the wrapper's `field_keys`.
    """
    field = ask.one("field")
    if found := stored.evidence.get(field):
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
