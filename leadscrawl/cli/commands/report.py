"""`report`: answers from the stored records."""

from typing import Annotated, Literal

import typer

from leadscrawl.cli.results import Asked, show_report, with_shared_options

Period = Annotated[
    Literal["hour", "day", "week", "month", "all"], typer.Option(help="The time that a row covers.")
]
Sort = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="Sort by it; -COLUMN for descending.")
]
BY = typer.Option(help="What a row stands for.")


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
    for command in (prices, changes):
        group.command()(with_shared_options(command))
    app.add_typer(group, name="report", help="Prices, assortment, changes, mentions and links.")


def prices(
    asked: Asked,
    by: Annotated[Literal["product", "site", "country", "keyword"], BY] = "product",
    period: Period = "day",
    sort: Sort = None,
) -> None:
    """The lowest and highest price over time."""
    show_report("prices", asked, by=by, period=period, sort=sort)


def changes(
    asked: Asked,
    change: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND",
            help="appeared, disappeared, reappeared, price_changed, sold_out or restocked.",
        ),
    ] = None,
    sort: Sort = None,
) -> None:
    """What appeared, disappeared, sold out or changed its price."""
    show_report("changes", asked, asked.filters(change=change), sort=sort)
