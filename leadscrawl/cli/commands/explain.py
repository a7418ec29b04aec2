"""`explain`: which element and method gave each value of a stored page."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.terminal import note, print_table, say
from leadscrawl.errors import InputError

if TYPE_CHECKING:
    from leadscrawl.extraction.reading import Reading

_SHOWN_LENGTH = 100


def register(app: typer.Typer) -> None:
    app.command()(explain)


def explain(
    url: Annotated[str, typer.Argument(help="A page that was crawled or imported.")],
    screenshot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Also draw the labels on a screenshot.")
    ] = None,
    store: StoreOption = None,
) -> None:
    """Show which element and method gave each value of a page, and what was passed over."""
    from leadscrawl.reports.evidence import newest_snapshot, reread_snapshot

    with opened(store) as (records, config):
        snapshot = newest_snapshot(records, url)
        reading = reread_snapshot(records, config, snapshot)
    model, match = reading.model, reading.match
    say(snapshot.url)
    fetched = f"fetched {snapshot.fetched_at:%Y-%m-%d %H:%M} UTC"
    say(f"{fetched}, status {snapshot.status}, snapshot {snapshot.id}")
    say(f"kind: {reading.kind}, language: {reading.language or 'unknown'}")
    fits = f"template {match.template.id} fits {match.fit:.0%}" if match else "no template fits"
    say(f"model {model.version}: {fits}" if model else "no model: read by page-level rules")
    for line in _values(reading):
        say(line)
    if labelled := [field for field in (match.fields if match else []) if field.label]:
        say()
        print_table(
            ["field", "label", "name", "value"],
            [(f.id, f.label, f.name, _short(f.value)) for f in labelled],
        )
    if screenshot:
        _draw(reading, screenshot, config.crawl.chromium)


def _draw(reading: "Reading", path: Path, setting: str | None) -> None:
    from leadscrawl.rendering.browser import MISSING_CHROMIUM, find_chromium
    from leadscrawl.rendering.drawing import draw_labels

    if reading.match is None:
        raise InputError("No template fits this page, so it has no labels. Crawl more of its site.")
    chromium = find_chromium(setting)
    if chromium is None:
        raise InputError(MISSING_CHROMIUM)
    draw_labels(reading.document, reading.match, path, chromium)
    note(f"Wrote {path}.")


def _values(reading: "Reading") -> Iterator[str]:
    found = reading.product or reading.article
    for name, evidence in found.evidence.items() if found else ():
        value = getattr(found, name, None)
        yield ""
        if isinstance(value, list):
            value = f"{len(value)} found"
        yield f"{name}: {'withheld' if value is None else _short(value)}"
        yield f"  by {evidence.method}, confidence {evidence.confidence:.2f}"
        if evidence.path:
            yield f"  at {evidence.path}"
        yield from (
            f"  passed over: {_short(other, 2 * _SHOWN_LENGTH)}" for other in evidence.passed_over
        )
    if product := reading.product:
        yield from (f"\n{role}: {amount}" for role, amount in product.other_prices.items())
        yield from (f"\nconflict: {conflict}" for conflict in product.conflicts)


def _short(value: object, length: int = _SHOWN_LENGTH) -> str:
    text = " ".join(str(value).split())
    return text if len(text) <= length else f"{text[: length - 1]}…"
