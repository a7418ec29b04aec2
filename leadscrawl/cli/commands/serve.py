"""`serve`: the dashboard."""

import os
import signal
from contextlib import closing, nullcontext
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
    changes: Annotated[
        bool | None,
        typer.Option(
            "--changes/--read-only",
            help="Let the browser set up, crawl and review.  [default: only on loopback, "
            "without a token]",
            show_default=False,
        ),
    ] = None,
    allow_private: Annotated[
        bool, typer.Option("--allow-private", help="Let it add sites at private addresses.")
    ] = False,
) -> None:
    """Set up, crawl, review and see the results in a browser."""
    from leadscrawl.config.project import load_config
    from leadscrawl.web import access
    from leadscrawl.web.server import listening
    from leadscrawl.web.views.crawling import resume_crawling
    from leadscrawl.web.workspace import Workspace

    token = os.environ.get(access.TOKEN_VARIABLE)
    access.check_exposure(host, token)
    changes = access.allows_changes(host, token, changes)
    project = load_config(store=store)
    workspace = Workspace(project.store.url, note, allow_private=allow_private) if changes else None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A store that is named and missing is more likely misspelt than new.
    with (
        opened(store, create=changes and store is None) as (records, _),
        listening(records, project, host, port, token, workspace) as (server, address),
        closing(workspace) if workspace else nullcontext(),
    ):
        note(f"The dashboard of {records.location} is at {address}  (Ctrl+C stops it)")
        if workspace:
            resume_crawling(records, workspace)
        server.run()
