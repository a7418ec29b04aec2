"""Teach a site's model where a field stands, from a value that a user has corrected."""

from leadscrawl.extraction.corrections import showing_field
from leadscrawl.extraction.model import SiteModel
from leadscrawl.html.document import Document
from leadscrawl.records.base import plain
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.readings import Observation
from leadscrawl.records.state import Correction
from leadscrawl.store.bodies import known_url, load_capture
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is
from leadscrawl.wrappers.matching import match_template


def with_lesson(model: SiteModel, page: Document, field: str, value: str) -> SiteModel | None:
    """The model reading that field from where the page shows the value. None if it shows none."""
    match = match_template(page, model.templates)
    shown = match and showing_field(page, match, field, value)
    if not (match and shown):
        return None
    template = match.template.id
    own = {**model.taught.get(template, {}), field: shown.id}
    return model.model_copy(update={"taught": {**model.taught, template: own}})


def with_lessons(store: Store, model: SiteModel) -> SiteModel:
    """The model with all that the site's corrections teach, and nothing that they no longer do."""
    model = model.model_copy(update={"taught": {}})
    teaching = [Is("site", model.site), Is("teaches", True)]
    for correction in store.scan(Correction, teaching, order=["time"]):
        known = known_url(store, correction.url)
        # The corrected snapshot may have been pruned, but an address keeps its newest.
        for id in filter(None, (correction.snapshot, known.content if known else None)):
            snapshot, read = store.get(Snapshot, id), store.get(Observation, id)
            capture = snapshot and load_capture(store, snapshot)
            now = read and id != correction.snapshot and plain(getattr(read, correction.field))
            value = now or correction.value or ""
            if capture and (new := with_lesson(model, Document(capture), correction.field, value)):
                model = new
                break
    return model
