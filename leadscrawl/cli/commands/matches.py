"""`matches`: a user's word on whether two shops' products are the same."""

from itertools import islice
from typing import Annotated

import typer

from leadscrawl.cli.options import JsonOption, StoreOption, opened
from leadscrawl.cli.terminal import note, print_json, print_table

One = Annotated[str, typer.Argument(help="A pair's id, or a product's URL or id.")]
Other = Annotated[str | None, typer.Argument(help="The other product's URL or id.")]


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, help="Review the same product across shops.")
    group.command("list")(list_suggestions)
    group.command()(confirm)
    group.command()(reject)
    app.add_typer(group, name="matches")


def list_suggestions(
    site: Annotated[
        str | None, typer.Option(help="Only pairs with a product of this shop.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most to show.")] = 50,
    as_json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Show the pairs that may be the same product, the likeliest first."""
    from leadscrawl.matching.update import suggestions
    from leadscrawl.urls import site_name

    with opened(store) as (records, _):
        found = suggestions(records, site and site_name(site))
        shown, more = list(islice(found, limit)), sum(1 for _ in found)
    if as_json:
        for pair, *two in shown:
            products = [{"product": p.id, "name": p.name, "url": p.url} for p in two]
            print_json(
                {"id": pair.id, "method": pair.method, "score": pair.score, "products": products}
            )
    elif shown:
        rows = [
            (pair.id, pair.method, pair.score, *(f"{p.name or ''}\n{p.url}" for p in two))
            for pair, *two in shown
        ]
        print_table(["pair", "by", "score", "product", "may be"], rows)
    if more or not shown:
        note(f"There are {more} more. --limit shows them." if more else "No pair is in doubt.")


def confirm(one: One, other: Other = None, store: StoreOption = None) -> None:
    """Say that two products are the same."""
    from leadscrawl.matching.update import decide

    with opened(store) as (records, _):
        if decide(records, one, other, same=True):
            note("Matched.")
        else:
            note("Noted, but they stay apart: you rejected a pair between their two groups.")


def reject(one: One, other: Other = None, store: StoreOption = None) -> None:
    """Say that two products differ. This also undoes an automatic match."""
    from leadscrawl.matching.update import decide

    with opened(store) as (records, _):
        decide(records, one, other, same=False)
    note("They will not be matched.")
