"""`pause`, `resume` and `remove`: no longer watching a site."""

from typing import TYPE_CHECKING, Annotated

import typer

from leadscrawl.cli.options import SiteArgument, StoreOption, opened
from leadscrawl.cli.terminal import note
from leadscrawl.errors import InputError

if TYPE_CHECKING:
    from leadscrawl.config.project import Config
    from leadscrawl.store.interface import Store


def register(app: typer.Typer) -> None:
    for command in (pause, resume, remove):
        app.command()(command)


def pause(site: SiteArgument, store: StoreOption = None) -> None:
    """Stop crawling a site for now, and leave its prices out of comparisons."""
    from leadscrawl.decisions import paused

    with opened(store) as (records, config):
        paused.pause(records, name := _known(records, config, site))
    note(f"{name} is paused. To go on: leadscrawl resume {name}")


def resume(site: SiteArgument, store: StoreOption = None) -> None:
    """Watch a paused or removed site again."""
    from leadscrawl.decisions import paused

    with opened(store) as (records, config):
        name = _known(records, config, site)
        if name in config.all_sites and config.all_sites[name].paused:
            raise InputError(f"The project's settings pause {name}. Take 'paused' out there.")
        was_inactive = name in paused.inactive_sites(records, config)
        paused.resume(records, name)
        if name in paused.inactive_sites(records, config):
            raise InputError(f"{name} is no longer among the project's sites. Add it there again.")
    note(f"{name} is watched again." if was_inactive else f"{name} was not paused.")


def remove(
    site: SiteArgument,
    with_data: Annotated[
        bool, typer.Option("--with-data", help="Also delete its pages and history, for good.")
    ] = False,
    store: StoreOption = None,
) -> None:
    """Stop watching a site. Its history stays, unless --with-data is given."""
    from leadscrawl.decisions import paused
    from leadscrawl.ingest.site_deletion import delete_site

    with opened(store) as (records, config):
        name = _known(records, config, site)
        if with_data:
            note(f"Deleted {name}, with {delete_site(records, name):,} snapshots.")
        else:
            paused.remove(records, name)
            note(f"Removed {name}; its history stays. To undo: leadscrawl resume {name}")
        if name in config.all_sites:
            note("It is still among the project's sites, and is passed over until it is resumed.")


def _known(store: "Store", config: "Config", given: str) -> str:
    from leadscrawl.models.versions import find_site
    from leadscrawl.records.projects import SitePause
    from leadscrawl.records.state import Attempt
    from leadscrawl.urls import site_name

    for name in (given, site_name(given)):
        if name in config.all_sites or store.get(SitePause, name) or store.get(Attempt, name):
            return name
    return find_site(store, given).id
