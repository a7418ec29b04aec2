"""A user mends or hides one product's value, and may teach the whole site with it."""

from dataclasses import dataclass, replace

from leadscrawl import clock
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.extraction.corrections import CORRECTED_FIELDS, shows, value_of
from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.reader import Reader
from leadscrawl.ingest.settling import apply_reading
from leadscrawl.models.readers import SiteReaders
from leadscrawl.models.rereading import Rereading
from leadscrawl.models.teaching import with_lesson, with_lessons
from leadscrawl.models.training import stored_sample
from leadscrawl.models.versions import current_model, find_site, new_version, using_model
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.readings import Visit
from leadscrawl.records.state import Correction
from leadscrawl.reports.evidence import reread_snapshot
from leadscrawl.shops.pinning import apply_pins
from leadscrawl.shops.product import Product
from leadscrawl.store.interface import Key, Store
from leadscrawl.store.leases import SiteLease
from leadscrawl.store.query import Is
from leadscrawl.urls import url_key

MAX_VALUE_LENGTH = 1000
_EXAMPLES = {"availability": "InStock or OutOfStock", "currency": "a code such as EUR"}


@dataclass(frozen=True, slots=True)
class ValueChange:
    """How a lesson would change one other product."""

    url: str
    name: str | None
    old: str | None
    new: str | None


def correct(
    store: Store,
    config: Config,
    snapshot: Snapshot,
    field: str,
    text: str | None,
    *,
    replay: bool = True,
) -> Correction:
    """Store the right value of the snapshot's product, or with None hide it, and apply that.

    Without `replay`, its pages are only queued, and the site's next replay or crawl reads them.
    """
    reading = reread_snapshot(store, config, snapshot)
    value = text and understood(store, config, snapshot, field, text)
    if reading.product is None or field not in CORRECTED_FIELDS:
        raise _uncorrectable(snapshot, field, reading.kind)
    misread = reading.misread.get(field, value_of(reading.product, field))
    if value == misread:
        raise InputError(f"The {field} of {snapshot.url} is already read as {value or 'nothing'}.")
    correction = Correction(
        id=correction_id(snapshot.url, field),
        site=snapshot.site,
        url=snapshot.url,
        snapshot=snapshot.id,
        time=clock.now(),
        field=field,
        value=value or None,
        misread=misread,
        is_shown=bool(value and shows(reading.document, field, value)),
    )
    with SiteLease(store, snapshot.site):
        _apply(store, config, correction, [correction], [], replay)
    return correction


def undo_correction(store: Store, config: Config, id: str, *, replay: bool = True) -> None:
    """Take a correction back, with whatever it taught."""
    correction = store.get(Correction, id)
    if correction is None:
        raise InputError("There is no such correction. 'leadscrawl correct' lists them.")
    with SiteLease(store, correction.site):
        _apply(store, config, correction, [], [(Correction, id)], replay)


def teach(store: Store, config: Config, correction: Correction, *, replay: bool = True) -> None:
    """Read the field from where the corrected page shows it, on all pages of its template."""
    with SiteLease(store, correction.site):
        snapshot = store.get(Snapshot, correction.snapshot)
        if not (snapshot and _taught(store, config, snapshot, correction.field, correction.value)):
            raise InputError(
                f"No field of the page's template shows that {correction.field}, so it teaches "
                "nothing. The correction stands for this product."
            )
        _apply(store, config, correction, [replace(correction, teaches=True)], [], replay)


def preview_lesson(
    store: Store, config: Config, snapshot: Snapshot, field: str, text: str
) -> list[ValueChange]:
    """What `teach` would change on a sample of the site's other pages. Nothing is written."""
    value = understood(store, config, snapshot, field, text)
    if (model := _taught(store, config, snapshot, field, value)) is None:
        return []
    now = SiteReaders(store, config, snapshot.site).current
    then = Reader([model, *now.models[1:]], now.analyser, now.pins, now.facts)
    changes = []
    for page in stored_sample(store, snapshot.site, config.learning):
        old, new = now.read(page).product, then.read(page).product
        if (
            old
            and new
            and page.url != snapshot.url
            and value_of(old, field) != value_of(new, field)
        ):
            changes.append(
                ValueChange(page.url, old.name, value_of(old, field), value_of(new, field))
            )
    return sorted(changes, key=lambda change: change.url)


def understood(store: Store, config: Config, snapshot: Snapshot, field: str, text: str) -> str:
    """What a user typed, or the text of an element, as the field spells its values."""
    reading, product = reread_snapshot(store, config, snapshot), Product()
    if reading.product is None or field not in CORRECTED_FIELDS:
        raise _uncorrectable(snapshot, field, reading.kind)
    if len(text) <= MAX_VALUE_LENGTH and not text.lstrip().startswith("-"):
        apply_pins(product, reading.document, {field: text})
    if (value := value_of(product, field)) is None:
        example = _EXAMPLES.get(field, "it as the page shows it")
        raise InputError(f"'{text[:50]}' is no {field}. Give {example}.")
    return value


def list_corrections(store: Store) -> list[Correction]:
    """The newest first."""
    return list(store.scan(Correction, order=["-time"]))


def correction_id(url: str, field: str) -> str:
    """A page has one correction for each field."""
    return record_id(url_key(url), field)


def _taught(
    store: Store, config: Config, snapshot: Snapshot, field: str, value: str | None
) -> SiteModel | None:
    model = current_model(store, snapshot.site)
    page = reread_snapshot(store, config, snapshot).document
    return with_lesson(model, page, field, value) if model and value else None


def _apply(
    store: Store,
    config: Config,
    changed: Correction,
    put: list[Correction],
    deleted: list[Key],
    replay: bool,
) -> None:
    """The decision and the queueing of its page are one step, so a replay can finish the rest."""
    queued = [replace(v, stamp="corrected") for v in store.scan(Visit, [Is("url", changed.url)])]
    store.put([*put, *queued], deleting=deleted)
    current = current_model(store, changed.site)
    if current and (model := with_lessons(store, current)).taught != current.taught:
        templates = sorted(model.taught.keys() | current.taught.keys())
        site = find_site(store, changed.site)
        model, record = new_version(store, model, f"taught by the {changed.field} of {changed.url}")
        due = Rereading(templates=templates)
        store.put([record, using_model(site, model, due, held=site.held)])
    if replay:
        apply_reading(store, config, changed.site)


def _uncorrectable(snapshot: Snapshot, field: str, kind: str) -> InputError:
    if field not in CORRECTED_FIELDS:
        return InputError(
            f"'{field}' cannot be corrected. Choose one of: {', '.join(CORRECTED_FIELDS)}."
        )
    return InputError(
        f"{snapshot.url} is read as a page of the kind '{kind}'. Give a product's page."
    )
