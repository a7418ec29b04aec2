"""`init`: start a project."""

import json
from importlib.resources import files
from typing import Annotated

import typer

from leadscrawl.cli.terminal import note
from leadscrawl.errors import InputError


def init(
    sites: Annotated[list[str] | None, typer.Argument(help="Hosts or URLs to start with.")] = None,
) -> None:
    """Write a commented project file, leadscrawl.toml."""
    from leadscrawl.config.project import project_path
    from leadscrawl.urls import site_name

    text = files("leadscrawl.config").joinpath("starter.toml").read_text(encoding="utf-8")
    for site in {site_name(site): site for site in sites or []}.values():
        text += f"\n[[sites]]\nurl = {json.dumps(site, ensure_ascii=False)}\n"
    path = project_path()
    try:
        with path.open("x", encoding="utf-8") as project:
            project.write(text)
    except FileExistsError:
        raise InputError(f"{path} exists already. Edit it, or move it away first.") from None
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. Use another folder."
        ) from None
    note(f"Wrote {path}. Add your sites and keywords to it, then run: leadscrawl run")
