"""`status` and `release`: how the sites are doing, and the events that are held."""

from typing import TYPE_CHECKING, Annotated

import typer

from leadscrawl.cli.options import JsonOption, SiteArgument, StoreOption, opened
from leadscrawl.cli.terminal import note, print_json, print_table, say
from leadscrawl.errors import InputError

if TYPE_CHECKING:
    from leadscrawl.reports.health import Health

_HEADERS = ("site", "state", "last run", "products", "before", "articles", "blocked")
_FILLED = ("name", "price", "availability", "gtin")


def register(app: typer.Typer) -> None:
    app.command()(status)
    app.command()(release)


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

    with opened(store) as (records, _):
        found = site_health(records, [site_name(site) for site in sites or ()])
    if as_json:
        for health in found:
            print_json(plain(asdict(health)))
    elif found:
        print_table([*_HEADERS, *_FILLED, "model age"], map(_row, found))
        for health in found:
            for remark in (*health.problems, *health.warnings):
                say(f"{health.site}: {remark}")
    else:
        note("No site has been crawled yet. Run 'leadscrawl crawl SITE'.")
    if any(health.state == "collapsed" for health in found):
        raise typer.Exit(1)


def release(site: SiteArgument, store: StoreOption = None) -> None:
    """Believe a site's held events: add them to its changes, and show them to the rules."""
    from leadscrawl.alerts.evaluation import check_rules
    from leadscrawl.alerts.outbox import deliver
    from leadscrawl.matching.update import update_matches
    from leadscrawl.offers.update import open_holds, release_holds
    from leadscrawl.store.leases import SiteLease
    from leadscrawl.urls import site_name

    name = site_name(site)
    with opened(store) as (records, config), SiteLease(records, name):
        if not open_holds(records, name):
            raise InputError(f"No events of {name} are held. 'leadscrawl status' shows whose are.")
        note(f"Released {name}. New changes: {release_holds(records, name)}.")
        update_matches(records, name)
        check_rules(records, config)
        deliver(records, config)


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
