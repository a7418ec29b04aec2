"""`brief`: the week in one workbook and one page."""

from pathlib import Path
from typing import Annotated

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.results import (
    CatalogueOption,
    CountryOption,
    CurrencyOption,
    KeywordOption,
    ReferenceOption,
    SiteOption,
    TagOption,
    UntilOption,
    comparing,
)
from leadscrawl.cli.terminal import note, say


def register(app: typer.Typer) -> None:
    app.command()(brief)


def brief(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="PATH", help="A folder, or the files' name."),
    ] = Path(),
    to: Annotated[
        list[str] | None, typer.Option(metavar="RECEIVER", help="Also mail it. Repeatable.")
    ] = None,
    catalogue: CatalogueOption = None,
    reference: ReferenceOption = None,
    currency: CurrencyOption = None,
    keyword: KeywordOption = None,
    site: SiteOption = None,
    country: CountryOption = None,
    tag: TagOption = None,
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Events from then.  [default: brief.covers]")
    ] = None,
    until: UntilOption = None,
    store: StoreOption = None,
) -> None:
    """Write the position, undercuts, stock-outs, listings and mentions as a workbook and a page."""
    from leadscrawl.alerts.brief_mail import mail_brief
    from leadscrawl.reports.brief import compile_brief
    from leadscrawl.reports.brief_files import save_brief
    from leadscrawl.reports.filters import Filters
    from leadscrawl.reports.options import Options
    from leadscrawl.reports.scope import Scope

    filters = Filters.parse(
        keyword=keyword, site=site, country=country, tag=tag, since=since, until=until
    )
    options = Options(catalogue=catalogue, reference=reference, currency=currency)
    with opened(store) as (records, config):
        made = compile_brief(Scope(records, filters, comparing(config, options.currency)), options)
    files = save_brief(made, output, config, filter(None, [catalogue]))
    for path in files:
        say(str(path))
    for name in to or ():
        mail_brief(made, config, name, files)
        note(f"Mailed the brief to '{name}'.")
