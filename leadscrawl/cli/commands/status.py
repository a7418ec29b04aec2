"""`status`, `release` and `dismiss`: how the sites are doing, and what their checks hold."""

from typing import TYPE_CHECKING, Annotated

import typer

from leadscrawl.cli.options import JsonOption, SiteArgument, StoreOption, opened
from leadscrawl.cli.terminal import note, print_json, print_table, say

if TYPE_CHECKING:
    from leadscrawl.reports.health import Health

_HEADERS = ("site", "state", "last run", "products", "before", "articles", "blocked")
_FILLED = ("name", "price", "availability", "gtin")

CheckOption = Annotated[str | None, typer.Option(help="Only what this check holds.")]


def register(app: typer.Typer) -> None:
    app.command()(status)
    app.command()(release)
    app.command()(dismiss)


def status(
    sites: Annotated[list[str] | None, typer.Argument(help="Only these sites.")] = None,
    as_json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Show each site's health. Exits with 1 if one has collapsed."""
    from dataclasses import asdict

    from leadscrawl.records.base import plain
    from leadscrawl.reports.health import site_health
    from leadscrawl.urls import site_name

    with opened(store) as (records, config):
        found = site_health(records, [site_name(site) for site in sites or ()], config)
    if as_json:
        for health in found:
            print_json(plain(asdict(health)))
    elif found:
        print_table([*_HEADERS, *_FILLED, "model age"], map(_row, found))
        for health in found:
            for remark in (*health.problems, *health.warnings):
                say(f"{health.site}: {remark}")
            if checks := [name for name, products in (health.held or {}).items() if products]:
                say(
                    f"{health.site}: held by {', '.join(checks)}, until a later crawl settles it "
                    f"or you run 'leadscrawl release|dismiss {health.site}'"
                )
    else:
        note("No site has been crawled yet. Run 'leadscrawl crawl SITE'.")
    if any(health.state == "collapsed" for health in found):
        raise typer.Exit(1)


def release(site: SiteArgument, check: CheckOption = None, store: StoreOption = None) -> None:
    """Believe what is held of a site: add it to its changes, and show those to the rules."""
    from leadscrawl.ingest.settling import decide_site
    from leadscrawl.urls import site_name

    name = site_name(site)
    with opened(store) as (records, config):
        changes = decide_site(records, config, name, "released", check)
    note(f"Released {name}. New changes: {changes}.")


def dismiss(site: SiteArgument, check: CheckOption = None, store: StoreOption = None) -> None:
    """Never believe what is held of a site, however long its pages go on showing it."""
    from leadscrawl.ingest.settling import decide_site
    from leadscrawl.urls import site_name

    name = site_name(site)
    with opened(store) as (records, config):
        decide_site(records, config, name, "dismissed", check)
    note(f"Dismissed what was held of {name}.")


def _row(health: "Health") -> list[object]:
    rates = [health.block_rate, *map((health.fill_rates or {}).get, _FILLED)]
    return [
        health.site,
        health.state,
        health.last_run,
        health.products,
        health.products_before,
        health.articles,
        *(None if rate is None else f"{rate:.0%}" for rate in rates),
        None if health.model_age_days is None else f"{health.model_age_days:.0f} d",
    ]
