"""What the user has said of a site, besides pins and keywords."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from leadscrawl.records.state import Correction
from leadscrawl.shops.lists.entries import ListEntry


class SiteFacts(NamedTuple):
    """The country and the currency hold where a page names none."""

    country: str | None = None
    currency: str | None = None
    include: tuple[str, ...] = ()  # the crawl's patterns, which also hold for the products of lists
    exclude: tuple[str, ...] = ()
    corrections: Mapping[str, Sequence[Correction]] = {}  # by `url_key`; never changed

    def wanted(self, entries: list[ListEntry]) -> list[ListEntry]:
        """The entries whose pages a crawl may fetch."""
        return [
            entry
            for entry in entries
            if not entry.url
            or (
                _matches(self.include or ("",), entry.url) and not _matches(self.exclude, entry.url)
            )
        ]


NO_FACTS = SiteFacts()


def _matches(patterns: Sequence[str], url: str) -> bool:
    return any(re.search(p, url) or re.search(p, unquote(url)) for p in patterns)
