"""A site's record, and its stored models."""

from dataclasses import replace
from typing import Any

from leadscrawl.errors import InputError
from leadscrawl.extraction.model import SiteModel
from leadscrawl.models.rereading import Rereading
from leadscrawl.records.base import record_id
from leadscrawl.records.state import ModelVersion, Site
from leadscrawl.store.interface import Store
from leadscrawl.urls import site_name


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
    """Store these changes of the site, and return it. The caller holds its lease."""
    site = find_site(store, name)
    changed = replace(site, **changes)
    if changed != site:
        store.put([changed])
    return changed


def model_version(store: Store, site: str, version: int) -> ModelVersion:
    """The stored version, promoted or not. Raises `InputError` if there is none."""
    record = store.get(ModelVersion, record_id(site, version))
    if record is None:
        raise InputError(f"{site} has no model {version}. 'leadscrawl models {site}' lists them.")
    return record


def current_model(store: Store, site: str) -> SiteModel | None:
    """The model that reads the site's new pages. None until one was learned."""
    record = store.get(Site, site)
    if record is None or record.model is None:
        return None
    return SiteModel.from_json(model_version(store, site, record.model).model)


def using_model(site: Site, model: SiteModel, due: Rereading, *, held: bool = False) -> Site:
    """The site with the model in use, and with the pages that it is to read again."""
    metadata = model.metadata
    return replace(
        site,
        model=model.version,
        held=held,
        to_reread=Rereading.of(site).joined(due).model_dump(exclude_defaults=True) or None,
        category=model.profile.category,
        country=metadata.country,
        markets=list(metadata.markets),
        language=metadata.language,
        topic=metadata.topic,
        extras=list(metadata.extras),
    )
