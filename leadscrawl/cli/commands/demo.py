"""`demo`: crawl a small invented web over several days."""

from typing import Annotated

import typer

from leadscrawl.cli.terminal import note
from leadscrawl.demo.script import DAYS


def register(app: typer.Typer) -> None:
    app.command()(demo)


def demo(
    store: Annotated[
        str, typer.Option(metavar="S", help="An earlier demo in it is replaced.")
    ] = "demo.db",
    days: Annotated[int, typer.Option(min=1, max=DAYS, help="Stop after this many.")] = DAYS,
) -> None:
    """Crawl invented shops, news and blogs on loopback, over eight simulated days."""
    from leadscrawl.demo.history import clear, crawl_days, first_day
    from leadscrawl.demo.server import SITES, DemoWeb
    from leadscrawl.rendering.browser import find_chromium
    from leadscrawl.store import open_store

    sites = list(SITES)
    if find_chromium(None) is None:
        note("Chromium is not installed, so the JavaScript-only shop is left out.")
        sites.remove("pasfleuri")
    with open_store(store) as records, DemoWeb(first_day()) as web:
        clear(records)
        note(f"Crawling {len(sites)} invented sites, such as {web.url(sites[0])}")
        for day, runs in enumerate(crawl_days(web, records, store, sites, days), start=1):
            counts = [
                f"{sum(getattr(run, name) for run in runs)} {name}"
                for name in ("pages", "products", "articles", "blocked", "errors")
            ]
            note(f"Day {day} of {days}: {', '.join(counts)}")
