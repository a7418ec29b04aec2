"""`keywords`: list, add and remove the watched keywords."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.terminal import note, print_json, print_table
from leadscrawl.errors import InputError, LimitError

if TYPE_CHECKING:
    from leadscrawl.config.analysis import Keyword
    from leadscrawl.config.project import Config
    from leadscrawl.store.interface import Store

Names = Annotated[list[str], typer.Argument(metavar="KEYWORD...", show_default=False)]


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="List, add and remove the watched keywords.", no_args_is_help=True)
    group.command("list")(list_keywords)
    group.command()(add)
    group.command()(remove)
    app.add_typer(group, name="keywords")


def list_keywords(
    store: StoreOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line each.")] = False,
) -> None:
    """Show each watched keyword with its definition and its number of mentions."""
    from leadscrawl.decisions.keywords import watched

    with opened(store) as (open_store, config):
        counts = _mention_counts(open_store)
        rows = [
            keyword.model_dump() | {"mentions": counts.get(keyword.name, 0)}
            for keyword in watched(open_store, config)
        ]
    if as_json:
        for row in rows:
            print_json(row)
    elif rows:
        cells = [[_yes_or_no(value) for value in row.values()] for row in rows]
        print_table([name.replace("_", " ") for name in rows[0]], cells)
    else:
        note("No keyword is watched. Add one: leadscrawl keywords add adidas")


def add(
    names: Names,
    alias: Annotated[list[str] | None, typer.Option(help="Another spelling. Repeatable.")] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(help="A word that shows another meaning. Repeatable.")
    ] = None,
    require: Annotated[
        list[str] | None, typer.Option(help="The page must have one of these. Repeatable.")
    ] = None,
    case_sensitive: Annotated[
        bool, typer.Option("--case-sensitive", help="Match only in the given letter case.")
    ] = False,
    exact: Annotated[
        bool, typer.Option("--no-inflect", help="Leave out plurals and grammatical cases.")
    ] = False,
    store: StoreOption = None,
) -> None:
    """Watch keywords, and find their past mentions in the stored pages.

    With options, the keyword's earlier definition is replaced.
    """
    from leadscrawl.config.analysis import MAX_KEYWORDS
    from leadscrawl.decisions.keywords import watch, watched

    if alias and len(names) > 1:
        raise InputError("--alias belongs to one keyword. Add the keywords one at a time.")
    is_defined = bool(alias or exclude or require or case_sensitive or exact)
    options = {"aliases": alias or (), "exclude": exclude or (), "require": require or ()}
    flags = {"case_sensitive": case_sensitive, "inflect": not exact}
    keywords = [_keyword(name=name, **options, **flags) for name in names]
    with opened(store, create=True) as (open_store, config):
        added = [keyword.name for keyword in keywords]
        if is_defined:
            _refuse_project_keywords(added, config)
        if len({*added, *(k.name for k in watched(open_store, config))}) > MAX_KEYWORDS:
            raise LimitError(f"At most {MAX_KEYWORDS:,} keywords can be watched. Remove some.")
        watch(open_store, keywords if is_defined else added)
        _replay(open_store, config)
        counts = _mention_counts(open_store)
    print_table(["keyword", "mentions"], [(name, counts.get(name, 0)) for name in added])


def remove(names: Names, store: StoreOption = None) -> None:
    """Stop watching keywords and set their mentions aside. Adding one again brings them back."""
    from leadscrawl.decisions.keywords import unwatch, watched

    with opened(store) as (open_store, config):
        _refuse_project_keywords(names, config)
        known = {keyword.name for keyword in watched(open_store, config)}
        for name in names:
            if name not in known:
                raise InputError(f"'{name}' is not watched. See 'leadscrawl keywords list'.")
        for name in names:
            unwatch(open_store, name)
        aside = _replay(open_store, config)  # the others' relevance counted on these being near
    note(f"No longer watching {', '.join(names)}. Mentions set aside: {aside}.")


def _keyword(**definition: Any) -> "Keyword":
    from pydantic import ValidationError

    from leadscrawl.config.analysis import Keyword

    try:
        return Keyword(**definition)
    except ValidationError as error:
        reason = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise InputError(f"The keyword cannot be watched: {reason}.") from error


def _refuse_project_keywords(names: list[str], config: "Config") -> None:
    for keyword in config.keywords:
        if keyword.name in names:
            raise InputError(f"'{keyword.name}' is defined in the project file. Change it there.")


def _replay(store: "Store", config: "Config") -> int:
    """Returns how many mentions were set aside."""
    from leadscrawl.decisions.keywords import watched
    from leadscrawl.ingest.mention_decisions import follow_keywords
    from leadscrawl.ingest.replay import replay_all

    aside = follow_keywords(store, {keyword.name for keyword in watched(store, config)})
    if replayed := replay_all(store, config):
        note(f"Stored pages read again: {replayed}.")
    return aside


def _mention_counts(store: "Store") -> dict[str, int]:
    from leadscrawl.records.mentions import Mention
    from leadscrawl.store.query import Metric

    rows = store.aggregate(Mention, (), ["keyword"], {"count": Metric("count")})
    return {row["keyword"]: row["count"] for row in rows}


def _yes_or_no(value: object) -> object:
    return ("yes" if value else "no") if isinstance(value, bool) else value
