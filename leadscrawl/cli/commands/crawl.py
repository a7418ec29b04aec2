"""`crawl`: crawl sites and store what they show."""

from pathlib import Path
from typing import Annotated

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(crawl)


def crawl(
    sites: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SITE]...",
            help="Hosts or start URLs.  [default: the project file's]",
            show_default=False,
        ),
    ] = None,
    store: StoreOption = None,
    pages: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Fetch the addresses in this file, and nothing else."),
    ] = None,
    goal: Annotated[
        str | None,
        typer.Option(
            metavar="shop|products|pages",
            help="What to seek.  [default: products, with keywords or a catalogue]",
        ),
    ] = None,
    delay: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", help="Between requests; 0 also turns throttling off.  [default: 1]"
        ),
    ] = None,
    max_pages: Annotated[
        int | None, typer.Option(metavar="N", help="For each site.  [default: 2000]")
    ] = None,
    max_depth: Annotated[
        int | None, typer.Option(metavar="N", help="Links from the start page.  [default: 12]")
    ] = None,
    max_minutes: Annotated[
        float | None, typer.Option(metavar="M", help="For each site.  [default: 120]")
    ] = None,
    keyword: Annotated[
        list[str] | None, typer.Option(metavar="K", help="Watch it from now on. Repeatable.")
    ] = None,
    include: Annotated[
        list[str] | None,
        typer.Option(metavar="REGEX", help="Follow only URLs that match. Repeatable."),
    ] = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="REGEX", help="Follow no URL that matches. Repeatable."),
    ] = None,
    render: Annotated[
        str | None,
        typer.Option(metavar="auto|always|never", help="Use Chromium.  [default: auto]"),
    ] = None,
    contact: Annotated[
        str | None, typer.Option(metavar="URL", help="Or an e-mail address, for the user agent.")
    ] = None,
) -> None:
    """Crawl sites, learn them, and store their products, articles and mentions."""
    from leadscrawl.cli.crawl_summary import exit_code, print_summary
    from leadscrawl.crawling.arguments import read_pages
    from leadscrawl.decisions.paused import inactive_sites
    from leadscrawl.decisions.settings import settings_for
    from leadscrawl.scheduling.runner import crawl_sites

    overrides = {
        "goal": "pages" if pages else goal,
        "delay": delay,
        "max_pages": max_pages,
        "max_depth": max_depth,
        "max_minutes": max_minutes,
        "include": include or None,
        "exclude": exclude or None,
        "render": render,
        "contact": contact,
    }
    config = settings_for(store=store)
    if pages:
        sites = [page for own in read_pages(pages, sites or ()).values() for page in own]
    elif not sites and config.all_sites:
        with opened(store, create=True) as (records, _):
            inactive = inactive_sites(records, config)
        sites = [site.url for name, site in config.all_sites.items() if name not in inactive]
        if not sites:
            raise InputError("All sites are paused or removed. Use: leadscrawl resume SITE")
    if not sites:
        raise InputError(
            "Name a site (leadscrawl crawl shop.example), or list sites in leadscrawl.toml."
        )
    results = crawl_sites(sites, config, overrides, keywords=keyword or (), on_result=print_summary)
    raise typer.Exit(exit_code(results))
