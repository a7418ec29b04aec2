"""`extract` and `import`: pages from files."""

from pathlib import Path
from typing import Annotated

import typer

from leadscrawl.cli.terminal import print_json

Files = Annotated[
    list[Path], typer.Argument(help="WARC files (plain, gzip or xz) or saved HTML pages.")
]


def register(app: typer.Typer) -> None:
    app.command()(extract)


def extract(files: Files) -> None:
    """Print one JSON line for each page in the files. Stores nothing."""
    from leadscrawl.config.project import load_config
    from leadscrawl.jobs.extracting import extract_files

    for line in extract_files(files, load_config()):
        print_json(line)
