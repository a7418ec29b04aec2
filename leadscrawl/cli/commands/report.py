"""`report`: answers from the stored records."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Literal

import typer

from leadscrawl.cli.results import (
    CatalogueOption,
    CurrencyOption,
    MainOption,
    ReferenceOption,
    SellerOption,
    SharedOptions,
    VariantOption,
    show_report,
    with_shared_options,
)
from leadscrawl.cli.terminal import say

Period = Annotated[
    Literal["hour", "day", "week", "month", "all"], typer.Option(help="The time that a row covers.")
]
Sort = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="Sort by it; -COLUMN for descending.")
]
Parts = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="title, body, comment, product_name, description or review."),
]
Relevance = Annotated[float | None, typer.Option(min=0, help="Only mentions at least so relevant.")]
Rates = Annotated[str | None, typer.Option(metavar="FILE", help="Your exchange rates.")]
Only = Annotated[
    Literal["below", "missing", "listed", "in_stock", "sold_out", "stale", "unsure"] | None,
    typer.Option(help="Only what is below its reference price, not stocked, and so on."),
]
BY = typer.Option(help="What a row stands for.")
_OF_MENTIONS = {
    "voice": "Each keyword's share of all mentions.",
    "words": "The words that describe each keyword.",
    "snippets": "The text around each mention.",
    "sentences": "Every sentence that names a keyword, with its own verdict.",
    "versions": "Earlier wordings of mentions that changed or were withdrawn.",
    "stories": "Stories that name a keyword, with their syndicated copies.",
    "suggestions": "Further sites to watch, from the links of articles with a keyword.",
    "reception": "How each product of your catalogue is received.",
}


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
    about_products = (position, prices, offers, assortment, changes, compare)
    about_mentions = (_of_mentions(name, about) for name, about in _OF_MENTIONS.items())
    commands: list[Callable[..., None]] = [*about_products, mentions, *about_mentions, ranks, paths]
    for command in commands:
        group.command()(with_shared_options(command))
    app.add_typer(group, name="report", help="Prices, assortment, changes, mentions and links.")


def prices(
    asked: SharedOptions,
    by: Annotated[Literal["product", "offer", "site", "country", "keyword"], BY] = "product",
    period: Period = "day",
    variant: VariantOption = None,
    seller: SellerOption = None,
    main: MainOption = False,
    sort: Sort = None,
) -> None:
    """The lowest and highest price over time."""
    filters = asked.filters(variant=variant, seller=seller, main=main)
    show_report("prices", asked, filters, by=by, period=period, sort=sort)


def offers(
    asked: SharedOptions,
    by: Annotated[Literal["product", "offer"], BY] = "product",
    variant: VariantOption = None,
    seller: SellerOption = None,
    sort: Sort = None,
) -> None:
    """What each variant costs from each seller, and when that was seen."""
    show_report("offers", asked, asked.filters(variant=variant, seller=seller), by=by, sort=sort)


def assortment(
    asked: SharedOptions,
    by: Annotated[Literal["site", "country", "product"], BY] = "site",
    period: Period = "day",
    sort: Sort = None,
) -> None:
    """How many products each shop lists over time."""
    show_report("assortment", asked, by=by, period=period, sort=sort)


def changes(
    asked: SharedOptions,
    change: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND",
            help="appeared, disappeared, reappeared, price_changed, sold_out or restocked.",
        ),
    ] = None,
    direction: Annotated[
        Literal["cut", "rise"] | None, typer.Option(help="Only such changes of price.")
    ] = None,
    by: Annotated[Literal["product", "offer"], BY] = "product",
    variant: VariantOption = None,
    seller: SellerOption = None,
    main: MainOption = False,
    sort: Sort = None,
) -> None:
    """What appeared, disappeared, sold out or changed its price."""
    offers = {"variant": variant, "seller": seller, "main": main}
    filters = asked.filters(change=change, direction=direction, **offers)
    show_report("changes", asked, filters, by=by, sort=sort)


def compare(
    asked: SharedOptions,
    catalogue: CatalogueOption = None,
    reference: ReferenceOption = None,
    rates: Rates = None,
    currency: CurrencyOption = None,
    only: Only = None,
    by: Annotated[Literal["offer", "product"], BY] = "offer",
    variants: Annotated[
        bool, typer.Option("--variants", help="A row for each, even at one price.")
    ] = False,
    sort: Sort = None,
) -> None:
    """The same product in several shops, or your catalogue against the shops."""
    chosen = {"catalogue": catalogue, "reference": reference, "currency": currency, "only": only}
    show_report("compare", asked, None, rates, **chosen, by=by, variants=variants, sort=sort)


def position(
    asked: SharedOptions,
    catalogue: CatalogueOption = None,
    reference: ReferenceOption = None,
    rates: Rates = None,
    currency: CurrencyOption = None,
    only: Only = None,
    by: Annotated[Literal["product", "shop", "site"], BY] = "product",
    sort: Sort = None,
) -> None:
    """The cheapest offer of each of your products against its reference price."""
    chosen = {"catalogue": catalogue, "reference": reference, "currency": currency, "only": only}
    show_report("position", asked, None, rates, **chosen, by=by, sort=sort)


def mentions(
    asked: SharedOptions,
    by: Annotated[
        Literal["site", "keyword", "category", "language", "country", "topic", "part"], BY
    ] = "site",
    period: Period = "week",
    part: Parts = None,
    min_relevance: Relevance = None,
    sort: Sort = None,
) -> None:
    """Mentions of the watched keywords, with their sentiment and share of voice."""
    filters = asked.filters(part=part, min_relevance=min_relevance)
    shown = show_report("mentions", asked, filters, by=by, period=period, sort=sort)
    if shown and asked.settled("table").format == "table":
        say("\nShare of voice and describing words\n")
        show_report("voice", replace(asked, limit=None, offset=0), filters)


def _of_mentions(name: str, about: str) -> Callable[..., None]:
    def command(
        asked: SharedOptions,
        part: Parts = None,
        min_relevance: Relevance = None,
        polarity: Annotated[
            Literal["positive", "neutral", "negative"] | None, typer.Option(help="Only these.")
        ] = None,
        word: Annotated[
            list[str] | None, typer.Option(metavar="W", help="Only where it describes the keyword.")
        ] = None,
        sort: Sort = None,
    ) -> None:
        own = {"part": part, "min_relevance": min_relevance, "polarity": polarity, "word": word}
        show_report(name, asked, asked.filters(**own), sort=sort)

    command.__name__, command.__doc__ = name, about
    return command


def ranks(
    asked: SharedOptions,
    by: Annotated[Literal["site", "page"], BY] = "site",
    history: Annotated[
        bool, typer.Option("--history", help="Every ranking, and not only the newest.")
    ] = False,
    sort: Sort = None,
) -> None:
    """PageRank of sites or pages, and its change."""
    show_report("ranks", asked, by=by, history=history, sort=sort)


def paths(
    asked: SharedOptions,
    target: Annotated[
        str | None, typer.Argument(metavar="URL|KEYWORD", help="Where the paths lead.")
    ] = None,
    depth: Annotated[int, typer.Option(help="How many links to walk back.")] = 2,
    by: Annotated[
        Literal["site", "category", "language", "country", "sentiment", "page"], BY
    ] = "site",
    navigation: Annotated[
        bool, typer.Option("--navigation", help="Also follow a site's own menus and footers.")
    ] = False,
    sort: Sort = None,
) -> None:
    """From where a page, or the products of a keyword, can be reached."""
    show_report("paths", asked, target=target, depth=depth, by=by, navigation=navigation, sort=sort)
