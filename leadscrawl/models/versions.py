"""A site's record, and its stored models."""

from dataclasses import replace
from typing import Any

from leadscrawl import clock
from leadscrawl.errors import InputError
from leadscrawl.extraction.model import SiteModel
from leadscrawl.models.rereading import Rereading
from leadscrawl.records.base import record_id
from leadscrawl.records.state import ModelVersion, Site
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is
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


def new_version(
    store: Store, model: SiteModel, reason: str, pages: int | None = None
) -> tuple[SiteModel, ModelVersion]:
    """The model under its site's next number, and its record as promoted. Nothing is written.

    `pages` is how many it was learned from; by default as many as the version before.
    """
    last = store.first(ModelVersion, [Is("site", model.site)], order=["-version"])
    model = model.model_copy(update={"version": last.version + 1 if last else 1})
    return model, ModelVersion(
        id=record_id(model.site, model.version),
        site=model.site,
        version=model.version,
        learned_at=clock.now(),
        status="promoted",
        reason=reason,
        pages=pages or (last.pages if last else 0),
        model=model.as_json(),
    )
