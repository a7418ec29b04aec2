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
    """The store that a command works with, and the settings that govern it."""
    from leadscrawl.config.project import load_config
    from leadscrawl.decisions.settings import governing, remember
    from leadscrawl.store import open_store

    config = load_config(store=store)
    with open_store(config.store, create=create) as open_one:
        config = governing(open_one, config)
        if remember(open_one, config):
            _follow_keywords(open_one, config)
        yield open_one, config


def _follow_keywords(store: "Store", config: "Config") -> None:
    """A keyword that has left the project file leaves the reports at once."""
    from leadscrawl.decisions.keywords import watched
    from leadscrawl.ingest.mention_decisions import follow_keywords

    follow_keywords(store, {keyword.name for keyword in watched(store, config)})
