"""The settings that govern a store's data, wherever the command is run.

A store remembers its project file and what that said. A command that reaches the store from
another folder reads that file or, if it is out of reach, uses what was remembered.
"""

import json
import logging
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from leadscrawl import clock
from leadscrawl.config.portable import portable, restored
from leadscrawl.config.project import PROJECT_FILE, Config, Origin, load_config, read_project
from leadscrawl.config.storage import MAX_KEEP_DAYS
from leadscrawl.decisions.added import with_added
from leadscrawl.decisions.paused import note_unlisted
from leadscrawl.errors import StoreError
from leadscrawl.records.base import record_id
from leadscrawl.records.projects import RememberedProject
from leadscrawl.records.state import Site
from leadscrawl.store import open_store
from leadscrawl.store.interface import MissingStoreError, Store
from leadscrawl.store.query import In, Is
from leadscrawl.urls import site_name

logger = logging.getLogger(__name__)


def governing(store: Store, config: Config) -> Config:
    """The settings of the store's own project, given those that `load_config` found here.

    They include what was set up in the dashboard. How to reach the store stays as in `config`,
    and settings that were built in a program are taken as the store's own. Writes nothing.
    """
    return with_added(store, _own_settings(store, config))


def _own_settings(store: Store, config: Config) -> Config:
    origin, known = config.origin, _remembered(store)
    if origin is None or _belongs(store, config, origin, known):
        return config
    project = _project(config, known)
    days = project.store.keep_bodies_days if project else MAX_KEEP_DAYS
    if project is None or origin.asked_for:
        # These settings are all that there is, or what the user wants. They may not cost data.
        project, days = config, max(days, config.store.keep_bodies_days)
    elif origin.exists:
        _tell_of_other_project(store.location, origin.path)
    reached = config.store.model_copy(update={"keep_bodies_days": days})
    return project.model_copy(update={"store": reached})


def remember(store: Store, config: Config) -> bool:
    """Store the settings' project file, if it is the store's own. True if its keywords changed.

    A store that cannot be written is left as it is.
    """
    origin = config.origin
    if origin is None or store.read_only:
        return False
    known = _remembered(store)
    if not _belongs(store, config, origin, known):
        return False
    settings = portable(origin.settings)
    old = next((each for each in known if each.id == _id(origin)), None)
    new = RememberedProject(
        id=_id(origin),
        path=str(origin.path) if origin.exists else None,
        time=clock.now(),
        digest=_digest(origin, settings),
        settings=settings,
    )
    if old and (old.path, old.settings) == (new.path, new.settings):
        return False
    with suppress(StoreError):  # unlike `put`, these two leave nothing waiting in a spool
        written = store.swap(old, new) if old else store.create(new)
        if origin.exists:
            store.delete(RememberedProject, [Is("path", None)])
        before = (old or known[0]).settings if known else {}
        note_unlisted(store, _site_names(before) - _site_names(settings))
        return written and before.get("keywords") != settings.get("keywords")
    return False


def has_project(store: Store) -> bool:
    """False for a store of format 1, until a command has been run on it from its project."""
    return bool(_remembered(store))


def settings_for(path: Path | None = None, *, store: str | None = None) -> Config:
    """Like `load_config`, with the settings that govern the store, if that exists yet."""
    config = load_config(path, store=store)
    try:
        with open_store(config.store, create=False) as opened:
            return governing(opened, config)
    except MissingStoreError:
        return config


def _remembered(store: Store) -> list[RememberedProject]:
    """The newest first."""
    return list(store.scan(RememberedProject, order=["-time"]))


def _belongs(store: Store, config: Config, origin: Origin, known: list[RememberedProject]) -> bool:
    """Whether the settings come from the store's own project."""
    own, files = origin.settings, [each for each in known if each.path]
    if not origin.exists and (files or _beside(config)):
        return False
    if own.store.identity == config.store.identity or any(k.id == _id(origin) for k in known):
        return True
    if files:  # a copy of the project file on another machine, or a folder that was moved
        digest = _digest(origin, portable(own))
        return bool(own.sites or own.site_list or own.pages or own.keywords) and any(
            each.digest == digest for each in files
        )
    if _beside(config):
        return False
    if store.first(Site) is None:
        return origin.exists or not known
    # A store of format 1 has never been told, so the sites that it holds have to show it.
    return not known and store.first(Site, [In("id", list(own.all_sites))]) is not None


def _project(config: Config, known: list[RememberedProject]) -> Config | None:
    """The store's own settings, or None if nothing tells what they are."""
    if beside := _beside(config):
        return beside
    for each in known:
        if each.path and os.access(each.path, os.R_OK):
            live = read_project(Path(each.path))
            if live.origin and _id(live.origin) == each.id:  # it has not turned to another store
                return live
    return restored(known[0].settings) if known else None


def _beside(config: Config) -> Config | None:
    """The project in a SQLite store's folder, if it names that store."""
    if config.store.is_search_server:
        return None
    path = Path(config.store.identity).with_name(PROJECT_FILE)
    project = read_project(path) if os.access(path, os.R_OK) else None
    return project if project and project.store.identity == config.store.identity else None


def _site_names(settings: dict[str, Any]) -> set[str]:
    return {site_name(site["url"]) for site in settings.get("sites", [])}


def _id(origin: Origin) -> str:
    return record_id(origin.path, origin.settings.store.identity)


def _digest(origin: Origin, settings: dict[str, Any]) -> str:
    folder = json.dumps(str(origin.path.parent)).strip('"')
    return record_id(json.dumps(settings, sort_keys=True).replace(folder, ""))


@cache  # once is enough
def _tell_of_other_project(location: str, path: Path) -> None:
    logger.warning(
        "The store %s keeps to the settings of its own project, so %s is not used. "
        "To change that, name the store in that file's store.url.",
        location,
        path,
    )
