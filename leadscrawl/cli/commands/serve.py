"""`serve`: the dashboard."""

import os
from typing import Annotated

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.terminal import note

DEFAULT_PORT = 8750


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    store: StoreOption = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes a free one.")
    ] = DEFAULT_PORT,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any other needs a token in $LEADSCRAWL_TOKEN.")
    ] = "127.0.0.1",
) -> None:
    """Show prices, dissemination, reception and the sites' health in a browser."""
    from leadscrawl.web.access import TOKEN_VARIABLE
    from leadscrawl.web.server import listening

    token = os.environ.get(TOKEN_VARIABLE)
    with (
        opened(store) as (records, config),
        listening(records, config, host, port, token) as (server, address),
    ):
        note(f"The dashboard of {records.location} is at {address}  (Ctrl+C stops it)")
        server.run()
