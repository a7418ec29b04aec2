"""`export`: stored records, for other programs."""

from typing import Annotated

import typer

from leadscrawl.cli.options import opened
from leadscrawl.cli.results import (
    MainOption,
    SellerOption,
    SharedOptions,
    VariantOption,
    show,
    with_shared_options,
)


def register(app: typer.Typer) -> None:
    app.command()(export)


@with_shared_options
def export(
    asked: SharedOptions,
    what: Annotated[
        str,
        typer.Argument(
            help="pages, offers, observations, current-offers, mentions, changes, links, products."
        ),
    ],
    variant: VariantOption = None,
    seller: SellerOption = None,
    main: MainOption = False,
) -> None:
    """Write stored records with all their fields, by default as JSON lines."""
    from leadscrawl.reports import exports
    from leadscrawl.reports.scope import Scope

    asked, filters = (
        asked.settled("jsonl"),
        asked.filters(variant=variant, seller=seller, main=main),
    )
    with opened(asked.store) as (store, config):
        show(exports.export(Scope(store, filters, config), what, asked.limit, asked.offset), asked)
