"""`kibana install` and `kibana export`: dashboards over a store in Elasticsearch."""

import sys
from typing import Annotated

import typer

from leadscrawl.cli.options import StoreOption
from leadscrawl.cli.terminal import note, say


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, help="Dashboards over a store in Elasticsearch.")
    group.command()(install)
    group.command()(export)
    app.add_typer(group, name="kibana")


def install(
    url: Annotated[str, typer.Argument(help="Kibana's, such as http://localhost:5601.")],
    store: StoreOption = None,
) -> None:
    """Import the data views and dashboards into Kibana, replacing earlier ones."""
    from leadscrawl.config.project import load_config
    from leadscrawl.kibana.installing import install as install_objects

    settings = load_config(store=store).store
    for title, link in install_objects(url, settings).items():
        say(f"{title}  {link}")
    if not settings.is_search_server:
        note(f"Kibana cannot read SQLite. Fill it with: leadscrawl copy {settings.url} SERVER_URL")


def export(store: StoreOption = None) -> None:
    """Write the data views and dashboards as NDJSON, for Kibana's own import."""
    from leadscrawl.config.project import load_config
    from leadscrawl.kibana.objects import ndjson
    from leadscrawl.store.search.address import index_prefix

    sys.stdout.write(ndjson(index_prefix(load_config(store=store).store)))
