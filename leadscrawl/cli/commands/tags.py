"""`tag`: users' own words for sites and URLs."""

from typing import Annotated

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.terminal import note, print_table
from leadscrawl.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(tag)


def tag(
    place: Annotated[
        str | None,
        typer.Argument(help="A site, or with a path, one URL of it.", show_default=False),
    ] = None,
    tags: Annotated[list[str] | None, typer.Argument(show_default=False)] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the tags off instead.")] = False,
    store: StoreOption = None,
) -> None:
    """Tag a site or a URL, for filtering with --tag. Without tags, list them."""
    from leadscrawl.decisions.tags import add_tags, list_tags, remove_tags

    if remove and not tags:
        raise InputError("Name the tags to take off: leadscrawl tag shop.example rival --remove")
    with opened(store, create=bool(tags) and not remove) as (open_store, _):
        if place and tags:
            (remove_tags if remove else add_tags)(open_store, place, tags)
        listed = list_tags(open_store, place)
    if listed:
        print_table(["site", "url", "tag"], [(each.site, each.url, each.tag) for each in listed])
    else:
        note(f"{place} has no tags." if place else "Nothing is tagged.")
