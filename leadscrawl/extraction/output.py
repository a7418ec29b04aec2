"""A reading as one line of `leadscrawl extract`."""

from typing import Any

from leadscrawl.extraction.corrections import CORRECTED_FIELDS
from leadscrawl.extraction.pins import ARTICLE_FIELDS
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


def expected_values(reading: Reading) -> dict[str, Any]:
    """What a test of the saved page is to expect, with what it needs to read the page again."""
    capture = reading.document.capture
    values = {
        name: {field: plain(getattr(found, field)) for field in fields}
        for name, found, fields in (
            ("product", reading.product, CORRECTED_FIELDS),
            ("article", reading.article, ARTICLE_FIELDS),
        )
        if found
    }
    return {
        "url": capture.url,
        "content_type": capture.headers.get("content-type", "text/html"),
        "fetched_at": plain(capture.fetched_at),
        "kind": reading.kind,
        **values,
    }
