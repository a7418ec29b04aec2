"""A site's stored models, and the reader that they make."""

from dataclasses import replace
from typing import Any

from leadscrawl.config.project import Config
from leadscrawl.decisions.keywords import watched
from leadscrawl.errors import InputError
from leadscrawl.extraction.analysis import Analyser
from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.pins import Pins
from leadscrawl.extraction.reader import Reader
from leadscrawl.records.base import record_id
from leadscrawl.records.state import ModelVersion, Site
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, Is
from leadscrawl.urls import site_name

MODELS_IN_USE = 6  # the current one, and older ones for pages from before a redesign


def find_site(store: Store, given: str) -> Site:
    """The site that a user gave as a host or a URL."""
    site = store.get(Site, given) or store.get(Site, site_name(given))
    if site is None:
        raise InputError(
            f"The store {store.location} has no site {site_name(given)}. "
            f"'leadscrawl sites' lists its sites, and 'leadscrawl crawl {given}' adds this one."
        )
    return site


def update_site(store: Store, name: str, **changes: Any) -> Site:
    """The caller holds the site's lease."""
    site = find_site(store, name)
    changed = replace(site, **changes)
    if changed != site:
        store.put([changed])
    return changed


def model_version(store: Store, site: str, version: int) -> ModelVersion:
    record = store.get(ModelVersion, record_id(site, version))
    if record is None:
        raise InputError(f"{site} has no model {version}. 'leadscrawl models {site}' lists them.")
    return record


def current_model(store: Store, site: str) -> SiteModel | None:
    record = store.get(Site, site)
    if record is None or record.model is None:
        return None
    return SiteModel.from_json(model_version(store, site, record.model).model)


def using_model(site: Site, model: SiteModel, *, held: bool = False) -> Site:
    metadata = model.metadata
    return replace(
        site,
        model=model.version,
        held=held,
        category=model.profile.category,
        country=metadata.country,
        markets=list(metadata.markets),
        language=metadata.language,
        topic=metadata.topic,
        extras=list(metadata.extras),
    )


def site_reader(store: Store, config: Config, name: str) -> Reader:
    site = find_site(store, name)
    models = []
    if site.model is not None:
        older = [Is("site", site.id), Is("status", "promoted"), Between("version", end=site.model)]
        records = [
            model_version(store, site.id, site.model),
            *store.scan(ModelVersion, older, order=["-version"], limit=MODELS_IN_USE - 1),
        ]
        models = [SiteModel.from_json(record.model) for record in records]
    pins = Pins((site.pins or {}) | config.pins(site.id))
    return Reader(models, Analyser(config, watched(store, config)), pins)
