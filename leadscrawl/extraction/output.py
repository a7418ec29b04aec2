"""A reading as one line of `leadscrawl extract`."""

from typing import Any

from leadscrawl.extraction.reading import Reading
from leadscrawl.records.base import plain
from leadscrawl.records.facts import Capture
from leadscrawl.urls import site_of


def reading_line(reading: Reading) -> dict[str, Any]:
    return {
        "url": reading.document.url,
        "site": reading.document.site or None,
        "language": reading.language,
        "kind": reading.kind,
        "product": plain(reading.product),
        "article": plain(reading.article),
        "fields": field_rows(reading),
    }


def unread_line(capture: Capture, problem: str) -> dict[str, Any]:
    return {
        "url": capture.url,
        "site": site_of(capture.url) or None,
        "language": None,
        "kind": "other",
        "product": None,
        "article": None,
        "fields": [],
        "problem": problem,
    }


def field_rows(reading: Reading) -> list[dict[str, str | None]]:
    fields = reading.match.fields if reading.match else []
    return [{"id": f.id, "label": f.label, "name": f.name, "value": f.value} for f in fields]
