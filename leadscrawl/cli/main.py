"""The `leadscrawl` command."""

import atexit
import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from leadscrawl import __version__
from leadscrawl.cli.terminal import guarded_output, start_logging
from leadscrawl.errors import LeadscrawlError
from leadscrawl.text import printable

# Plain help, because drawing it with rich would double the time to show it.
app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"leadscrawl {__version__}")
        raise typer.Exit


@app.callback()
def _start(
    project: Annotated[
        Path | None, typer.Option(help="The project file.  [default: ./leadscrawl.toml]")
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Log each step.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show it.")
    ] = False,
) -> None:
    """Watch a brand and its prices on the web, with no selector written."""
    start_logging(verbose)
    if project:
        os.environ["LEADSCRAWL_PROJECT"] = str(project.absolute())  # child processes need it too


# In the order of `--help`.
_COMMAND_MODULES = """
    demo crawl archives serve report brief export querying models explain correct wrapper
    keywords mentions sentiment tags matches catalogue alerts schedule feeds pausing status stores
    kibana
"""
for _module in _COMMAND_MODULES.split():
    import_module(f"leadscrawl.cli.commands.{_module}").register(app)


def main() -> None:
    """Run the command. An error that the user can mend is one line, and exit code 1."""
    # The arrays here are tiny: more threads would only spin, and would make forking unsafe.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A page is thousands of objects: at the default of 700, each would be searched many times.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # or all that was loaded would be searched once more, only to exit
    try:
        with guarded_output():
            app(prog_name="leadscrawl")
    except LeadscrawlError as error:
        sys.exit(f"leadscrawl: {printable(str(error))}")
