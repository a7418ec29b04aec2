"""The filters and output options that every report and export takes, and printing a result."""

import inspect
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.terminal import cell_text, note, print_table
from leadscrawl.errors import InputError

if TYPE_CHECKING:
    from leadscrawl.config.project import Config
    from leadscrawl.reports.filters import Filters
    from leadscrawl.reports.result import Result

TABLE_LIMIT = 200  # more is not read on a screen
_GAP = 3  # between a table's columns
# What a narrow screen does without, first to last, so that names and prices stay whole.
_DISPENSABLE = (
    "url", "sku", "gtin", "brand", "shop_currency", "shop_price", "last_week", "week_change",
    "country", "converted_to", "regular_price", "first_seen", "shops_in_stock", "gap",
    "below_since", "week_change_percent", "shops_listing", "price_seen_at", "shops_below", "key",
)  # fmt: skip
# A column that says only this in every row is left out of a table.
_USUAL = {"offers": 1, "variants": 0, "sellers": 0, "stale": False, "partial": False}
_SHARES = ("share", "over_lowest", "over_reference")

FormatOption = Annotated[
    Literal["table", "jsonl", "json", "csv", "xlsx", "parquet"] | None,
    typer.Option("--format", "-f", help="By default, what --output ends in."),
]
OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")
]


def _repeatable(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=f"{help} Repeatable.")


KeywordOption = Annotated[list[str] | None, _repeatable("K", "Words, or a watched keyword.")]
SiteOption = Annotated[list[str] | None, _repeatable("HOST", "Only this site.")]
CountryOption = Annotated[list[str] | None, _repeatable("CODE", "Only this market, as DE.")]
TagOption = Annotated[list[str] | None, _repeatable("WORD", "Only sites or URLs so tagged.")]
UntilOption = Annotated[
    str | None, typer.Option(metavar="WHEN", help="Through this day, or up to this moment.")
]
CatalogueOption = Annotated[
    str | None, typer.Option(metavar="FILE", help="Your products, in place of the stored ones.")
]
CurrencyOption = Annotated[str | None, typer.Option(metavar="CODE", help="Convert to it.")]
ReferenceOption = Annotated[
    Literal["rrp", "map", "price"] | None, typer.Option(help="Which of your prices to go by.")
]
VariantOption = Annotated[list[str] | None, _repeatable("NAME", "Only this size or colour.")]
SellerOption = Annotated[list[str] | None, _repeatable("NAME", "Only this marketplace seller.")]
MainOption = Annotated[
    bool, typer.Option("--main", help="Only the offer that each product's page shows first.")
]


@dataclass(frozen=True, kw_only=True)
class SharedOptions:
    """The shared options, as they were typed."""

    store: StoreOption = None
    keyword: KeywordOption = None
    site: SiteOption = None
    country: CountryOption = None
    language: Annotated[list[str] | None, _repeatable("CODE", "Only this language, as de.")] = None
    tag: TagOption = None
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="From this day or moment, or 7d ago.")
    ] = None
    until: UntilOption = None
    limit: Annotated[
        int | None,
        typer.Option(min=0, help=f"At most so many.  [default: all; table: {TABLE_LIMIT}]"),
    ] = None
    offset: Annotated[int, typer.Option(min=0, help="Skip so many first.")] = 0
    format: FormatOption = None
    output: OutputOption = None

    def filters(self, **own: Any) -> "Filters":
        """The shared filters, with the command's own."""
        from leadscrawl.reports.filters import Filters

        shared = ("keyword", "site", "country", "language", "tag", "since", "until")
        return Filters.parse(**{name: getattr(self, name) for name in shared}, **own)

    def settled(self, default_format: str) -> "SharedOptions":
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
    """Shows typer the fields of `SharedOptions` in place of the command's first parameter."""
    shared = inspect.signature(SharedOptions).parameters
    own = list(inspect.signature(command).parameters.values())[1:]
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]

    @wraps(command)
    def run(**given: Any) -> None:
        command(SharedOptions(**{name: given.pop(name) for name in shared}), **given)

    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def show_report(
    name: str,
    asked: SharedOptions,
    filters: "Filters | None" = None,
    rates: str | None = None,
    **options: Any,
) -> bool:
    """Run the report and print or save it. False if nothing matches.

    `rates` is a file of exchange rates to use in place of the project's.
    """
    from leadscrawl.reports.options import Options
    from leadscrawl.reports.registry import run_report

    asked, filters = asked.settled("table"), filters or asked.filters()
    chosen = Options(limit=asked.limit, offset=asked.offset, **options)
    with opened(asked.store) as (store, config):
        result = run_report(name, store, filters, chosen, comparing(config, chosen.currency, rates))
        show(result, asked)
    if asked.limit is not None and (result.total or 0) > (end := asked.offset + asked.limit):
        note(
            f"These are {asked.limit:,} of {result.total:,} {result.unit}. "
            f"For more, use --offset {end} or a higher --limit."
        )
    return bool(result.total)


def comparing(config: "Config", currency: str | None, rates: str | None = None) -> "Config":
    """With a command's --currency and --rates.

    A project's own currency stays what its rates and catalogue are written in.
    """
    given = {"rates_file": rates, "currency": config.compare.currency or currency}
    settings = config.compare.model_copy(update={k: v for k, v in given.items() if v})
    return config.model_copy(update={"compare": settings})


def show(result: "Result", asked: SharedOptions, *, verbatim: bool = False) -> None:
    """Print or save the result, as the settled options ask.

    With `verbatim`, a table keeps every column and digit.
    """
    from leadscrawl.reports.formats import save, write

    if asked.output:
        save(result, asked.output, asked.format)
    elif asked.format == "table":
        _print(result, verbatim)
    else:
        write(result, str(asked.format), sys.stdout.buffer)
        sys.stdout.buffer.flush()
    for remark in result.notes:
        note(remark)


def _print(result: "Result", verbatim: bool) -> None:
    rows = list(result)
    if not rows:
        note("Nothing matches.")
        return
    names = list(result.columns) if verbatim else _worth_showing(list(result.columns), rows)
    print_table(
        [name if verbatim else _heading(name) for name in names],
        ([_shown(row[name], name, verbatim) for name in names] for row in rows),
    )


def _heading(name: str) -> str:
    return name.replace("_percent", " %").replace("_", " ") + " %" * (name in _SHARES)


def _worth_showing(names: list[str], rows: list[dict[str, Any]]) -> list[str]:
    from leadscrawl.reports.result import IDS

    shown = [
        name
        for name in names
        if name not in IDS and any(row[name] not in (None, _USUAL.get(name)) for row in rows)
    ]
    if not (sys.stdout.isatty() and "name" in shown):
        return shown
    # A heading wraps, so its longest word counts.
    texts = {n: [*_heading(n).split(), *(cell_text(row[n]) for row in rows)] for n in shown}
    widths = {name: max(map(len, texts[name])) + _GAP for name in shown}
    room = shutil.get_terminal_size().columns
    own = [name for name in shown if not name.isidentifier() or not name.islower()]
    for name in (*_DISPENSABLE[:4], *own, *_DISPENSABLE[4:]):  # `own` are the catalogue's columns
        if sum(widths.values()) > room:
            widths.pop(name, None)
    if left_out := [name for name in shown if name not in widths and name != "url"]:
        note(f"The screen has no room for: {', '.join(left_out)}. --output or a pipe has them.")
    return list(widths)


def _shown(value: object, name: str, verbatim: bool) -> object:
    """A table rounds floats to two places, which would make most ranks look alike."""
    if isinstance(value, float) and (verbatim or name == "rank"):
        return Decimal(repr(value) if verbatim else f"{value:.6f}")
    return value
