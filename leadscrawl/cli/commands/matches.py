"""`matches`: the user's word on whether two products are the same."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leadscrawl.cli.options import JsonOption, StoreOption, opened
from leadscrawl.cli.terminal import note, print_json, print_table

if TYPE_CHECKING:
    from leadscrawl.matching.suggestions import Side, Suggestion

SHOWN = 50

One = Annotated[str, typer.Argument(help="A pair's id, your SKU, or a listing's URL or id.")]
Other = Annotated[str | None, typer.Argument(help="The other product's URL or id.")]


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, help="Review which products are the same.")
    group.command("list")(list_suggestions)
    group.command()(confirm)
    group.command()(reject)
    group.command("import")(import_verdicts)
    group.command("verdicts")(list_verdicts)
    group.command()(undo)
    app.add_typer(group, name="matches")


def list_suggestions(
    site: Annotated[
        str | None, typer.Option(help="Only pairs with a product of this shop.")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=1, help=f"The most to show.  [default: {SHOWN}; in a file, all]"),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="An XLSX or CSV file to fill in."),
    ] = None,
    as_json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Show the pairs that may be the same product, possible undercuts first."""
    from leadscrawl.matching.suggestions import suggestions
    from leadscrawl.matching.verdict_sheets import COLUMNS, HEADINGS, sheet_row
    from leadscrawl.reports.formats import save
    from leadscrawl.reports.result import Result
    from leadscrawl.urls import site_name

    with opened(store) as (records, config):
        found = suggestions(records, config, site and site_name(site))
    shown = found[: limit or (None if output else SHOWN)]
    if output:
        rows = list(map(sheet_row, shown))
        save(Result(COLUMNS, rows, title="Suggestions", headings=HEADINGS, config=config), output)
        note(f"Write yes or no in its first column, then run: leadscrawl matches import {output}")
    elif as_json:
        for one in shown:
            print_json(_as_json(one))
    elif shown:
        lines = [(s.id, s.score, _in_words(s.one), _in_words(s.other), s.reason) for s in shown]
        print_table(["pair", "chance", "product", "may be", "why"], lines)
    if (more := len(found) - len(shown)) or not shown:
        note(f"There are {more} more. --limit shows them." if more else "No pair is in doubt.")


def confirm(
    one: One,
    other: Other = None,
    variant: Annotated[
        str | None, typer.Option(help="Which of the listing's variants your product is.")
    ] = None,
    store: StoreOption = None,
) -> None:
    """Say that two products are the same."""
    if _decide(store, one, other, same=True, variant=variant):
        note("Matched.")
    else:
        note("Noted, but they stay apart: you rejected a pair between their two groups.")


def reject(one: One, other: Other = None, store: StoreOption = None) -> None:
    """Say that two products differ. This also undoes an automatic match."""
    _decide(store, one, other, same=False)
    note("They will not be matched.")


def import_verdicts(
    file: Annotated[Path, typer.Argument(help="As 'matches list -o' wrote it, filled in.")],
    store: StoreOption = None,
) -> None:
    """Take the verdicts in a spreadsheet: all of them or, if a row is unclear, none."""
    from leadscrawl.files import read_bytes
    from leadscrawl.matching.catalogue import refresh_catalogue
    from leadscrawl.matching.verdict_sheets import read_verdicts
    from leadscrawl.matching.verdicts import record_verdicts
    from leadscrawl.reports.position import store_positions

    with opened(store) as (records, config):
        refresh_catalogue(records, config)
        given = read_verdicts(records, str(file), read_bytes(file))
        record_verdicts(records, given)
        store_positions(records, config)
    same = sum(verdict.same for verdict in given)
    note(f"Confirmed: {same:,}. Rejected: {len(given) - same:,}.")


def list_verdicts(as_json: JsonOption = False, store: StoreOption = None) -> None:
    """Show what you have confirmed and rejected, newest first."""
    from leadscrawl.matching.verdicts import verdicts

    with opened(store) as (records, _):
        given = verdicts(records)
    if as_json:
        for v, *two in given:
            print_json({"id": v.id, "same": v.same, "time": v.time, "products": [*map(_side, two)]})
    elif given:
        rows = [
            (v.id, v.time, "yes" if v.same else "no", *map(_in_words, two)) for v, *two in given
        ]
        print_table(["verdict", "time", "same", "product", "other"], rows)
    else:
        note("You have given no verdict.")


def undo(
    verdict: Annotated[str, typer.Argument(help="An id from 'matches verdicts'.")],
    store: StoreOption = None,
) -> None:
    """Take a verdict back, so that the matcher decides that pair again."""
    from leadscrawl.matching import verdicts
    from leadscrawl.reports.position import store_positions

    with opened(store) as (records, config):
        verdicts.undo(records, verdict)
        store_positions(records, config)
    note("Taken back.")


def _decide(
    store: str | None, one: str, other: str | None, *, same: bool, variant: str | None = None
) -> bool:
    from leadscrawl.matching.catalogue import refresh_catalogue
    from leadscrawl.matching.verdicts import decide
    from leadscrawl.reports.position import store_positions

    with opened(store) as (records, config):
        refresh_catalogue(records, config)
        matched = decide(records, one, other, same=same, variant=variant)
        store_positions(records, config)
    return matched


def _as_json(one: "Suggestion") -> dict[str, object]:
    shown = {name: getattr(one, name) for name in ("id", "method", "score", "reason", "undercuts")}
    return shown | {"products": [_side(one.one), _side(one.other)]}


def _side(side: "Side") -> dict[str, object]:
    return {"product": side.id, "name": side.name, "url": side.url, "key": side.key}


def _in_words(side: "Side") -> str:
    name = " ".join(filter(None, (side.name, side.variant)))
    price = f", {side.price} {side.currency or ''}" if side.price else ""
    return f"{name}{price}\n{side.url or f'yours: {side.key or side.id}'}"
