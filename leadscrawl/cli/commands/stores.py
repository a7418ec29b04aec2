"""`copy` and `prune`: looking after a store."""

from typing import Annotated

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.terminal import note
from leadscrawl.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(copy)
    app.command()(prune)


def copy(
    source: Annotated[str, typer.Argument(help="The store to read.")],
    target: Annotated[str, typer.Argument(help="The store to write; made if it is new.")],
) -> None:
    """Copy a whole store, between SQLite and a search server either way."""
    from leadscrawl.config.project import load_config
    from leadscrawl.store import open_store
    from leadscrawl.store.copying import copy_store

    # The target takes its project from the source, and not from the working folder.
    with opened(source) as (reading, _), open_store(load_config(store=target).store) as writing:
        for table, count in copy_store(reading, writing):
            note(f"{table}: {count:,}")


def prune(
    days: Annotated[
        float | None,
        typer.Option(
            metavar="N", min=0, max=36_500, help="Keep so many.  [default: store.keep_bodies_days]"
        ),
    ] = None,
    store: StoreOption = None,
) -> None:
    """Delete page bodies older than store.keep_bodies_days. The history stays."""
    from leadscrawl.decisions.settings import has_project
    from leadscrawl.ingest.retention import prune_bodies

    with opened(store) as (records, config):
        if days is not None:
            keeping = config.store.model_copy(update={"keep_bodies_days": days})
            config = config.model_copy(update={"store": keeping})
        elif not (records.read_only or has_project(records)):
            raise InputError(
                f"The store {records.location} does not say how long its project keeps page "
                "bodies, so none was deleted. Run prune where a project file names this store, "
                "or give --days."
            )
        note(f"Deleted {prune_bodies(records, config):,} bodies.")
