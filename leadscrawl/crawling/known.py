"""What a crawl remembers of each address that an earlier one asked for."""

from datetime import datetime
from typing import NamedTuple, Self

from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.readings import PageKind


class Known(NamedTuple):
    """As little of a `KnownUrl` as steers a crawl, since a site's are all in memory."""

    kind: PageKind | None
    fetched_at: datetime
    etag: str | None  # these two only with a stored page for a 304 to confirm
    last_modified: str | None

    @classmethod
    def of(cls, known: KnownUrl) -> Self:
        validators = (known.etag, known.last_modified) if known.content else (None, None)
        return cls(known.kind, known.fetched_at, *validators)
