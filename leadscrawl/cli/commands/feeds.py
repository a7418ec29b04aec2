"""`feeds`: read the new articles in sites' feeds."""

from typing import Annotated

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.terminal import note
from leadscrawl.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(feeds)


def feeds(
    sites: Annotated[
        list[str] | None, typer.Argument(help="Hosts or URLs.  [default: those with feed_every]")
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", help="Tell only of news and faults.")] = False,
    store: StoreOption = None,
) -> None:
    """Check each site's feed or news sitemap once, and read and alert on its new articles."""
    from leadscrawl.scheduling.feeds import check_feeds, watched_sites

    with opened(store, create=True) as (records, config):
        if not (sites := sites or list(watched_sites(records, config))):
            raise InputError('Name a site, or give one feed_every = "5m" in the project file.')
        results = check_feeds(records, config, sites)
    for result in results:
        if result.error:
            note(f"{result.site}: {result.error}")
        elif result.run:
            note(f"{result.site}: new pages read: {result.run.pages}")
        elif not quiet:
            note(f"{result.site}: nothing new")
    if len(results) < len(sites) and not quiet:
        note(f"Left out, since they are being crawled: {len(sites) - len(results)}")
    raise typer.Exit(any(result.error for result in results))
