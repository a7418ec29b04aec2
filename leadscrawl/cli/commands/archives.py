"""`extract` and `import`: pages from files."""

from pathlib import Path
from typing import Annotated

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.terminal import print_json, print_table

Files = Annotated[
    list[Path], typer.Argument(help="WARC (plain, gzip or xz), WACZ or saved HTML files.")
]


def register(app: typer.Typer) -> None:
    app.command()(extract)
    app.command("import")(import_)


def extract(files: Files) -> None:
    """Print one JSON line for each page in the files. Stores nothing."""
    from leadscrawl.config.project import load_config
    from leadscrawl.ingest.extracting import extract_files

    for line in extract_files(files, load_config()):
        print_json(line)


def import_(files: Files, store: StoreOption = None) -> None:
    """Take the files' pages into the store, as if they had been crawled."""
    from leadscrawl.ingest.importing import import_files

    with opened(store, create=True) as (records, config):
        runs = import_files(records, config, files)
    print_table(
        ["site", "archived", "pages", "products", "articles", "errors"],
        [(r.site, r.started_at, r.pages, r.products, r.articles, r.errors) for r in runs],
    )
