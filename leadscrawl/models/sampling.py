"""Draw the pages to learn from: reproducibly, and from every kind of URL."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import urlsplit

from leadscrawl.records.base import record_id

T = TypeVar("T")

# A parsed page takes about three times its bytes, and 600 bytes more for each tag.
SAMPLE_BYTES = 24 * 2**20
SAMPLE_TAGS = 160_000  # opening and closing; 120 ordinary shop pages have some 125,000
MIN_LONG_PAGES = 30  # however many bytes they have
MIN_CROWDED_PAGES = 10  # however many tags


@dataclass(slots=True)
class SampleSize:
    """How much memory some parsed pages take."""

    pages: int = 0
    size: int = 0
    tags: int = 0

    def add(self, body: bytes, times: int = 1) -> None:
        """Count the page, or with -1 take it away."""
        self.pages += times
        self.size += times * len(body)
        self.tags += times * body.count(b"<")

    @property
    def is_full(self) -> bool:
        is_long = self.size > SAMPLE_BYTES and self.pages >= MIN_LONG_PAGES
        return is_long or (self.tags > SAMPLE_TAGS and self.pages >= MIN_CROWDED_PAGES)


def url_shape(url: str) -> tuple[object, ...]:
    parts = urlsplit(url)
    segments = [segment for segment in parts.path.split("/") if segment]
    section = re.sub(r"\d+", "0", segments[0]) if len(segments) > 1 else ""
    parameters = sorted({pair.partition("=")[0] for pair in parts.query.split("&")})
    return section, len(segments), *parameters


def draw(pages: Iterable[T], size: int, url_of: Callable[[T], str]) -> list[T]:
    """Up to `size` pages in a fixed pseudo-random order, whatever order they came in.

    A URL shape's share grows with the square root of its size, so that thousands of facet pages
    leave room for the products, and a rare template still gets a few.
    """
    by_shape: dict[tuple[object, ...], list[tuple[str, T]]] = defaultdict(list)
    for page in pages:
        url = url_of(page)
        parts = urlsplit(url)
        by_shape[url_shape(url)].append((record_id(parts.path, parts.query), page))
    ranked = [
        ((place + 1) / len(members) ** 0.5, lot, page)
        for members in by_shape.values()
        for place, (lot, page) in enumerate(sorted(members, key=lambda member: member[0]))
    ]
    drawn = sorted(ranked, key=lambda entry: entry[:2])[:size]
    return [page for _, _, page in sorted(drawn, key=lambda entry: entry[1])]
