"""`catalogue` and `rates`: the user's own products, and the exchange rates to compare them at."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leadscrawl.cli.options import JsonOption, StoreOption, opened
from leadscrawl.cli.terminal import note, print_json, print_table
from leadscrawl.errors import InputError

if TYPE_CHECKING:
    from leadscrawl.matching.catalogue_file import CatalogueReading

SHOWN = 20


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, help="Your own products and reference prices.")
    group.command("import")(import_file)
    group.command()(show)
    group.command()(remove)
    app.add_typer(group, name="catalogue")
    rates = typer.Typer(no_args_is_help=True, help="Exchange rates, each of its own day.")
    rates.command()(fetch)
    rates.command("import")(import_rates)
    app.add_typer(rates, name="rates")


def import_file(
    file: Annotated[Path, typer.Argument(help="CSV, XLSX, a shop's export or a product feed.")],
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="HEADING=ROLE",
            help="Say what a column is: name, brand, sku, gtin, mpn, variant, url, currency, "
            "country, keep, or rrp, map or price, these also as 'rrp EUR DE'. Repeatable.",
        ),
    ] = None,
    currency: Annotated[
        str | None, typer.Option(metavar="CODE", help="Of the prices that name none.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as windows-1250 or macintosh.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show how it is read, and store nothing.")
    ] = False,
    as_json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Replace the stored catalogue with a file, and match it with what is crawled."""
    from leadscrawl.config.project import load_config
    from leadscrawl.files import read_bytes
    from leadscrawl.matching.catalogue import import_catalogue, open_catalogue
    from leadscrawl.matching.catalogue_file import read_catalogue
    from leadscrawl.matching.cells import currency_of
    from leadscrawl.reports.position import store_positions

    named = [pair.rpartition("=") for pair in column or ()]
    if not all(heading for heading, _, _ in named):
        raise InputError("Give --column as HEADING=ROLE, such as --column 'Listino=rrp'.")
    settings = load_config(store=store).compare
    is_projects = settings.catalogue and Path(settings.catalogue).resolve() == file.resolve()
    chosen = {
        "columns": (settings.columns if is_projects else {}) | {h: role for h, _, role in named},
        "encoding": encoding or (settings.encoding if is_projects else None),
        "currency": currency_of(currency) if currency else settings.currency,
    }
    reading = read_catalogue(str(file), read_bytes(file), settings.model_copy(update=chosen))
    _print(reading, as_json)
    if dry_run:
        return
    with opened(store, create=True) as (records, config):
        import_catalogue(records, reading, config)
        store_positions(records, config)
        catalogue = open_catalogue(records, config)
    listings = catalogue.listings if catalogue else {}
    found = {match.row for matches in listings.values() for match in matches}
    note(f"Products imported: {len(reading.products):,}. Found in a shop: {len(found):,}.")
    if catalogue and catalogue.suggested:
        note("Some listings may be yours: 'leadscrawl matches list' shows them.")


def show(as_json: JsonOption = False, store: StoreOption = None) -> None:
    """Show the stored catalogue, and which column was taken for what."""
    from leadscrawl.matching.catalogue import open_catalogue

    with opened(store) as (records, config):
        if not (catalogue := open_catalogue(records, config)):
            raise InputError("There is no catalogue. Add one: leadscrawl catalogue import FILE")
    _print(catalogue.reading, as_json)


def remove(store: StoreOption = None) -> None:
    """Remove the stored catalogue. Your verdicts are kept."""
    from leadscrawl.matching.catalogue import remove_catalogue

    with opened(store) as (records, config):
        remove_catalogue(records)
    note("Removed.")
    if config.compare.catalogue:
        note("The project file names a catalogue, which will be imported again. Remove that too.")


def fetch(
    whole_history: Annotated[
        bool, typer.Option("--all", help="Every day since 1999, and not only the last 90.")
    ] = False,
    url: Annotated[str | None, typer.Option(help="Another address of such a file.")] = None,
    store: StoreOption = None,
) -> None:
    """Fetch the European Central Bank's reference rates."""
    from leadscrawl.matching.rate_files import ECB_ALL, ECB_RECENT, download

    address = url or (ECB_ALL if whole_history else ECB_RECENT)
    _store_rates(store, address, download(address))


def import_rates(
    file: Annotated[Path, typer.Argument(help="Your own table, or one of the ECB's files.")],
    store: StoreOption = None,
) -> None:
    """Add the rates in a file to the stored ones."""
    from leadscrawl.files import read_bytes

    _store_rates(store, str(file), read_bytes(file))


def _store_rates(store: str | None, name: str, data: bytes) -> None:
    from leadscrawl.matching import rate_files
    from leadscrawl.reports.position import store_positions

    with opened(store, create=True) as (records, config):
        days = rate_files.import_rates(records, name, data, config.compare)
        store_positions(records, config)
    note(f"Stored the rates of {days:,} day{'s' * (days != 1)}.")
    if config.compare.rates or config.compare.rates_file:
        note("The project file has rates too. For the currencies that it names, those go first.")


def _print(reading: "CatalogueReading", as_json: bool) -> None:
    from leadscrawl.matching.catalogue_file import columns_in_words

    names = ("key", "name", "variant", "brand", "sku", "gtin", "mpn", "urls", "references", "own")
    if as_json:
        for row in reading.products:
            print_json({name: getattr(row, name) for name in names})
    else:
        lines = [
            [getattr(row, name) for name in ("key", "name", "variant", "brand", "gtin")]
            + [", ".join(" ".join(filter(None, price.values())) for price in row.references)]
            for row in reading.products[:SHOWN]
        ]
        print_table(["key", "name", "variant", "brand", "gtin", "prices"], lines)
        if len(reading.products) > SHOWN:
            note(f"These are {SHOWN} of {len(reading.products):,} products. --json gives all.")
    for remark in (columns_in_words(reading.columns), *reading.remarks):
        note(remark)
