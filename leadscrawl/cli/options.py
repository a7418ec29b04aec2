"""Options that many commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from leadscrawl.config.project import Config
    from leadscrawl.store.interface import Store

StoreOption = Annotated[
    str | None,
    typer.Option(
        "--store",
        metavar="S",
        help="A SQLite file, an Elasticsearch URL or opensearch+http(s)://...  "
        "[default: leadscrawl.db]",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON lines, not a table.")]
SiteArgument = Annotated[str, typer.Argument(help="A host or a URL.", show_default=False)]


@contextmanager
def opened(store: str | None, *, create: bool = False) -> Iterator[tuple["Store", "Config"]]:
    """The store and settings that a command works with."""
    from leadscrawl.config.project import load_config
    from leadscrawl.store import open_store

    config = load_config(store=store)
    with open_store(config.store, create=create) as open_one:
        yield open_one, config
