"""`init`: start a project."""

import json
import os
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from leadscrawl.cli.terminal import note
from leadscrawl.errors import InputError

_BLANK_CATALOGUE = "catalogue.csv"
_HEADINGS = "SKU,Name,Brand,GTIN,RRP,Currency\n"


def init(
    sites: Annotated[list[str] | None, typer.Argument(help="Hosts or URLs to start with.")] = None,
    catalogue: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your products.  [default: an empty one to fill in]"),
    ] = None,
) -> None:
    """Write a commented project file, leadscrawl.toml, that starts from your catalogue."""
    from leadscrawl.config.project import project_path
    from leadscrawl.urls import site_name

    path = project_path()
    if path.exists():
        raise InputError(f"{path} exists already. Edit it, or move it away first.")
    text = files("leadscrawl.config").joinpath("starter.toml").read_text(encoding="utf-8")
    for site in {site_name(site): site for site in sites or []}.values():
        text += f"\n[[sites]]\nurl = {_quoted(site)}\n"
    todo = [] if sites else [f"add your sites to {path}"]
    if catalogue:
        _check(catalogue)
        named = catalogue if catalogue.is_absolute() else os.path.relpath(catalogue, path.parent)
        text = text.replace(f'#catalogue = "{_BLANK_CATALOGUE}"', f"catalogue = {_quoted(named)}")
    _create(path, text)
    if not catalogue:
        blank = path.with_name(_BLANK_CATALOGUE)
        if not blank.exists():
            _create(blank, _HEADINGS)
        todo.append(f"put your products in {blank}, and remove the # before 'catalogue' in {path}")
    steps = [*todo, "run: leadscrawl run", "run: leadscrawl report position"]
    note(f"Wrote {path}. Next,")
    for number, step in enumerate(steps, start=1):
        note(f"  {number}. {step}")


def _check(catalogue: Path) -> None:
    if not catalogue.is_file():
        raise InputError(f"There is no file {catalogue}. Check the path.")


def _quoted(value: object) -> str:
    return json.dumps(str(value), ensure_ascii=False)


def _create(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. Use another folder."
        ) from None
