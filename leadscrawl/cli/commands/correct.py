"""`correct` and `save-test`: mend one product's value, and keep a page as a test case."""

from pathlib import Path
from typing import Annotated

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.terminal import note, print_table
from leadscrawl.errors import InputError

SHOWN_CHANGES = 30


def register(app: typer.Typer) -> None:
    app.command()(correct)
    app.command()(save_test)


def correct(
    url: Annotated[str | None, typer.Argument(help="A product's page.  [default: list]")] = None,
    field: Annotated[str | None, typer.Argument(help="Such as price, name or sku.")] = None,
    value: Annotated[str | None, typer.Argument(help="The right value.")] = None,
    hide: Annotated[bool, typer.Option("--hide", help="Leave the field empty.")] = False,
    teach: Annotated[bool, typer.Option("--teach", help="Read the whole site so.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take the correction back.")] = False,
    store: StoreOption = None,
) -> None:
    """Mend or hide one product's value, until its page changes."""
    from leadscrawl.ingest import correcting
    from leadscrawl.reports.evidence import newest_snapshot

    if url and (not field or (value is not None) + hide + remove != 1 or (teach and not value)):
        raise InputError("Give a URL and a field, and then a value, --hide or --remove.")
    with opened(store) as (records, config):
        if not (url and field):
            rows = [
                (c.time, c.url, c.field, c.misread, c.value, c.teaches or None)
                for c in correcting.list_corrections(records)
            ]
            print_table(["time", "url", "field", "read as", "corrected to", "teaches"], rows)
            return
        snapshot = newest_snapshot(records, url)
        if remove:
            correcting.undo_correction(
                records, config, correcting.correction_id(snapshot.url, field)
            )
            note(f"The {field} of {snapshot.url} is read from its page again.")
            return
        changes = (
            correcting.preview_lesson(records, config, snapshot, field, value) if value else []
        )
        correction = correcting.correct(records, config, snapshot, field, value)
        note(f"The {field} of {snapshot.url} is now {correction.value or 'empty'}.")
        if teach:
            correcting.teach(records, config, correction)
        if changes:
            shown = [(c.url, c.name, c.old, c.new) for c in changes[:SHOWN_CHANGES]]
            print_table(
                ["url", "name", "was" if teach else "is", "is" if teach else "would be"], shown
            )
            hint = "" if teach else " To apply that, run the command again with --teach."
            note(f"Read in the same place, {len(changes)} other sampled products change.{hint}")


def save_test(
    url: Annotated[str, typer.Argument(help="A stored page.")],
    name: Annotated[Path, typer.Argument(help="Writes NAME.html and NAME.json.")],
    store: StoreOption = None,
) -> None:
    """Save a stored page with its values, corrections included, as a test case."""
    import json

    from leadscrawl.extraction.output import expected_values
    from leadscrawl.reports.evidence import newest_snapshot, reread_snapshot

    with opened(store) as (records, config):
        reading = reread_snapshot(records, config, newest_snapshot(records, url))
    expected = json.dumps(expected_values(reading), indent=2, ensure_ascii=False) + "\n"
    files = {
        Path(f"{name}.html"): reading.document.capture.body,
        Path(f"{name}.json"): expected.encode(),
    }
    if taken := next((path for path in files if path.exists()), None):
        raise InputError(f"{taken} is there already. Give another name.")
    try:
        for path, content in files.items():
            path.write_bytes(content)
    except OSError as error:
        raise InputError(f"{error.filename} cannot be written: {error.strerror}.") from error
    note(f"Wrote {name}.html and {name}.json. Check the values in the second.")
