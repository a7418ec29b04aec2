"""`copy` and `prune`: looking after a store."""

from typing import Annotated

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.terminal import note


def register(app: typer.Typer) -> None:
    app.command()(copy)
    app.command()(prune)


def copy(
    source: Annotated[str, typer.Argument(help="The store to read.")],
    target: Annotated[str, typer.Argument(help="The store to write; made if it is new.")],
) -> None:
    """Copy a whole store, between SQLite and a search server either way."""
    from leadscrawl.store.copying import copy_store

    with opened(source) as (reading, _), opened(target, create=True) as (writing, _):
        for table, count in copy_store(reading, writing):
            note(f"{table}: {count:,}")


def prune(store: StoreOption = None) -> None:
    """Delete page bodies older than store.keep_bodies_days. The history stays."""
    from leadscrawl.store.pruning import prune as prune_bodies

    with opened(store) as (records, config):
        note(f"Deleted {prune_bodies(records, config.store):,} bodies.")
