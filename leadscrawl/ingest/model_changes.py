"""What users do to a site's model: compare versions, roll back, and pin a field."""

from collections.abc import Iterator
from difflib import ndiff

from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.pins import ARTICLE_FIELDS, PRODUCT_FIELDS, Pins
from leadscrawl.extraction.reading import Reading, read_page
from leadscrawl.ingest.settling import apply_reading
from leadscrawl.models.describing import describe
from leadscrawl.models.expectations import expectations
from leadscrawl.models.rereading import Rereading
from leadscrawl.models.training import stored_sample
from leadscrawl.models.validation import score
from leadscrawl.models.versions import find_site, model_version, update_site, using_model
from leadscrawl.offers.sightings import address
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import SiteLease
from leadscrawl.urls import start_url

SHOWN_DIFFERENCES = 30
_SHOWN_LENGTH = 60


def roll_back(store: Store, config: Config, site: str, version: int) -> int:
    """Read all of the site's history with this model. Returns how many snapshots that was."""
    model = SiteModel.from_json(model_version(store, site, version).model)
    everything = Rereading(everything=True)
    with SiteLease(store, site):
        store.put([using_model(find_site(store, site), model, everything, held=True)])
        return apply_reading(store, config, site)


def set_pin(store: Store, config: Config, given: str, field: str, selector: str | None) -> int:
    """Without a selector, the pin is removed. Returns how many snapshots were read again."""
    site = find_site(store, given)
    if given != site.id and address(start_url(given)) not in ("", address(site.start_url)):
        raise InputError(
            f"A pin applies to every page of {site.id}, but {given} is one page. To pin the field "
            f"for the whole site, run 'leadscrawl pin {site.id} {field} …'."
        )
    pins = dict(site.pins or {})
    if field in config.pins(site.id):
        raise InputError(f"The project file pins {field} for {site.id}. Change it there.")
    if selector is not None:
        new = Pins({field: selector})
        pages = stored_sample(store, site.id, config.learning)
        if pages and not any(new.read(page, (field,)) for page in pages):
            raise InputError(
                f"'{selector}' finds no text on any of {len(pages)} stored pages of {site.id}, "
                "so nothing was pinned. 'leadscrawl explain URL' shows the paths in use."
            )
        pins[field] = selector
    elif pins.pop(field, None) is None:
        raise InputError(
            f"{site.id} has no pin for {field}. 'leadscrawl sites {given}' lists them."
        )
    with SiteLease(store, site.id):
        update_site(store, site.id, pins=pins)
        return apply_reading(store, config, site.id)


def compare_models(store: Store, config: Config, site: str, old: int, new: int) -> Iterator[str]:
    """In lines: how the two models differ, then where they read the newest pages differently."""
    before, after = (SiteModel.from_json(model_version(store, site, v).model) for v in (old, new))
    yield from (line for line in ndiff(describe(before), describe(after)) if line[0] in "+-")
    pages = stored_sample(store, site, config.learning)
    yield ""
    known = expectations(store, pages)
    if (scores := (score(before, known), score(after, known)))[0] is not None:
        yield (
            f"On {len(pages)} stored pages, model {old} scores {scores[0]:.2f} "
            f"and model {new} scores {scores[1]:.2f}."
        )
    differences = [
        f"{page.url} {field}: {_short(was.get(field))} -> {_short(now.get(field))}"
        for page in pages
        for was, now in [(_values(read_page(page, before)), _values(read_page(page, after)))]
        for field in was | now
        if was.get(field) != now.get(field)
    ]
    yield f"{len(differences)} values differ."
    yield from differences[:SHOWN_DIFFERENCES]


def _values(reading: Reading) -> dict[str, object]:
    found = reading.product or reading.article
    names = PRODUCT_FIELDS if reading.product else ARTICLE_FIELDS if found else ()
    return {"kind": reading.kind} | {name: getattr(found, name) for name in names}


def _short(value: object) -> str:
    return "nothing" if value is None else " ".join(str(value).split())[:_SHOWN_LENGTH]
