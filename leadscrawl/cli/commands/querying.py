"""`search`, `sql` and `rank`: looking into the store."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.results import (
    FormatOption,
    OutputOption,
    SharedOptions,
    show,
    show_report,
    with_shared_options,
)
from leadscrawl.cli.terminal import note


def register(app: typer.Typer) -> None:
    for command in (search, sql, rank):
        app.command()(command)


@with_shared_options
def search(
    asked: SharedOptions,
    words: Annotated[list[str], typer.Argument(help="All must occur, in any case.")],
    by: Annotated[Literal["all", "product", "page"], typer.Option(help="What to find.")] = "all",
) -> None:
    """Find stored products and pages by their words."""
    show_report("search", asked, target=" ".join(words), by=by)


def sql(
    query: Annotated[str, typer.Argument(help="One SELECT, or - to read it from standard input.")],
    store: StoreOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Query a SQLite store. It cannot be changed this way."""
    from leadscrawl.files import read_text
    from leadscrawl.reports.sql import select

    asked = SharedOptions(format=format, output=output).settled("table")
    with opened(store) as (open_one, config):
        result = select(open_one, read_text(Path("-")) if query == "-" else query)
    show(replace(result, config=config), asked, verbatim=True)


def rank(store: StoreOption = None) -> None:
    """Compute today's PageRank of pages and sites, for 'report ranks'."""
    from leadscrawl.graph import ranking

    with opened(store) as (open_one, _):
        ranked = ranking.rank(open_one)
    note(f"Ranked {ranked.pages:,} pages of {ranked.sites:,} sites by {ranked.links:,} links.")
