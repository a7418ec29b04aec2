"""The filters and output options that every report and export takes, and printing a result."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.terminal import note, print_table
from leadscrawl.errors import InputError

if TYPE_CHECKING:
    from leadscrawl.reports.filters import Filters
    from leadscrawl.reports.result import Result

TABLE_LIMIT = 200  # more is not read on a screen
_IDS = ("product", "snapshot")  # for programs: left out of a table

FormatOption = Annotated[
    Literal["table", "jsonl", "json", "csv", "xlsx", "parquet"] | None,
    typer.Option("--format", "-f", help="By default, what --output ends in."),
]
OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")
]


def _repeatable(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=f"{help} Repeatable.")


@dataclass(frozen=True, kw_only=True)
class Asked:
    """The shared options, as they were typed."""

    store: StoreOption = None
    keyword: Annotated[list[str] | None, _repeatable("K", "Words, or a watched keyword.")] = None
    site: Annotated[list[str] | None, _repeatable("HOST", "Only this site.")] = None
    country: Annotated[list[str] | None, _repeatable("CODE", "Only this market, as DE.")] = None
    language: Annotated[list[str] | None, _repeatable("CODE", "Only this language, as de.")] = None
    tag: Annotated[list[str] | None, _repeatable("WORD", "Only sites or URLs so tagged.")] = None
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="From this day or moment, or 7d ago.")
    ] = None
    until: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Through this day, or up to this moment.")
    ] = None
    limit: Annotated[
        int | None,
        typer.Option(min=0, help=f"At most so many.  [default: all; table: {TABLE_LIMIT}]"),
    ] = None
    offset: Annotated[int, typer.Option(min=0, help="Skip so many first.")] = 0
    format: FormatOption = None
    output: OutputOption = None

    def filters(self, **own: Any) -> "Filters":
        from leadscrawl.reports.filters import Filters

        shared = ("keyword", "site", "country", "language", "tag", "since", "until")
        return Filters.parse(**{name: getattr(self, name) for name in shared}, **own)

    def settled(self, default_format: str) -> "Asked":
        """With the format and the limit that follow from what was typed."""
        from leadscrawl.reports.formats import format_of

        format: Any = self.format or (format_of(self.output) if self.output else default_format)
        if format == "table" and self.output:
            raise InputError("A table is for the screen. Choose another --format for --output.")
        if format in ("xlsx", "parquet") and not self.output and sys.stdout.isatty():
            raise InputError(f"A terminal cannot show {format}. Name a file with --output.")
        limit = TABLE_LIMIT if format == "table" and self.limit is None else self.limit
        return replace(self, format=format, limit=limit)


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer the fields of `Asked` in place of the command's first parameter."""
    shared = inspect.signature(Asked).parameters
    own = list(inspect.signature(command).parameters.values())[1:]
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]

    @wraps(command)
    def run(**given: Any) -> None:
        command(Asked(**{name: given.pop(name) for name in shared}), **given)

    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def show_report(name: str, asked: Asked, filters: "Filters | None" = None, **options: Any) -> None:
    from leadscrawl.reports.options import Options
    from leadscrawl.reports.registry import run_report

    asked, filters = asked.settled("table"), filters or asked.filters()
    chosen = Options(limit=asked.limit, offset=asked.offset, **options)
    with opened(asked.store) as (store, config):
        show(run_report(name, store, filters, chosen, config), asked)


def show(result: "Result", asked: Asked) -> None:
    """`asked` must be settled."""
    from leadscrawl.reports.formats import save, write

    if asked.output:
        _refuse_database(asked.output)
        save(result, asked.output, asked.format)
    elif asked.format == "table":
        _print(result)
    else:
        write(result, str(asked.format), sys.stdout.buffer)
        sys.stdout.buffer.flush()
    for remark in result.notes:
        note(remark)
    if asked.limit is not None and (result.total or 0) > (end := asked.offset + asked.limit):
        note(
            f"These are {asked.limit:,} of {result.total:,} {result.unit}. "
            f"For more, use --offset {end} or a higher --limit."
        )


def _refuse_database(path: Path) -> None:
    if path.is_file():
        with path.open("rb") as file:
            if file.read(15) == b"SQLite format 3":
                raise InputError(f"{path} is a database, and would be lost. Name another --output.")


def _print(result: "Result") -> None:
    rows = list(result)
    if not rows:
        note("Nothing matches.")
        return
    filled = [name for name in result.columns if any(row[name] is not None for row in rows)]
    names = [name for name in filled if not (name in _IDS and result.sortable)] or [*result.columns]
    print_table(
        [name.replace("_", " ") for name in names], ([row[name] for name in names] for row in rows)
    )
