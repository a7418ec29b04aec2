"""The pure function from a snapshot to its records: no clock, no network, no store."""

import logging
from collections.abc import Sequence
from functools import lru_cache

from leadscrawl import __version__
from leadscrawl.errors import LeadscrawlError, LimitError
from leadscrawl.extraction.analysis import Analyser, Analysis
from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.pins import NO_PINS, Pins
from leadscrawl.extraction.reading import Reading, read_page
from leadscrawl.extraction.records import Derivation, bare_visit, derive
from leadscrawl.html.document import Document
from leadscrawl.kinds.deciding import page_kind
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Capture, Snapshot
from leadscrawl.records.readings import PageKind
from leadscrawl.shops.reading import read_product
from leadscrawl.wrappers.matching import match_template

logger = logging.getLogger(__name__)

_KIND_OF_STATUS: dict[int, PageKind] = {
    **dict.fromkeys((401, 403, 429, 451), "blocked"),
    **dict.fromkeys((404, 410), "gone"),
}


class Reader:
    """`models` are the site's, newest first: a page from before a redesign needs an older one."""

    def __init__(
        self, models: Sequence[SiteModel], analyser: Analyser, pins: Pins = NO_PINS
    ) -> None:
        self.models, self.analyser, self.pins = models, analyser, pins
        self.model = models[0] if models else None
        version = self.model and self.model.version
        self.stamp = record_id(__version__, version, analyser.stamp, pins.selectors)
        # A replay meets the same page day after day, in a row.
        self._examined = lru_cache(maxsize=1)(self.examine)

    def read(self, document: Document) -> Reading:
        reading = read_page(document, self.model, self.pins)
        if reading.match is None and reading.kind not in ("blocked", "gone"):
            for older in self.models[1:]:
                if match_template(document, older.templates):
                    return read_page(document, older, self.pins)
        return reading

    def examine(self, document: Document) -> tuple[Reading, Analysis]:
        reading = self.read(document)
        return reading, self.analyser.page(reading)

    def derive(
        self, snapshot: Snapshot, capture: Capture, document: Document | None = None
    ) -> Derivation:
        """A page that cannot be read gives a visit that names the problem, and nothing else."""
        visit = bare_visit(snapshot, self.stamp)
        if not has_page(capture):
            visit.kind = kind_of_status(capture.status)
            return Derivation(snapshot, visit)
        try:
            reading, analysis = self._examined(document or Document(capture))
            if not 200 <= capture.status < 300 and reading.kind not in ("blocked", "gone"):
                visit.kind = kind_of_status(capture.status)
                return Derivation(snapshot, visit)
            return derive(snapshot, reading, analysis, self.stamp)
        except Exception as error:
            visit.problem = describe_failure(capture.url, error)
            return Derivation(snapshot, visit)


class Surveyor(Reader):
    """Before a site has a model: reads only what steers the crawl, and leaves the stamp stale."""

    def __init__(self, analyser: Analyser) -> None:
        super().__init__((), analyser)
        self.stamp = ""

    def examine(self, document: Document) -> tuple[Reading, Analysis]:
        kind = page_kind(document)
        product = read_product(document) if kind == "product" else None
        return Reading(document, None, None, kind, product), Analysis()


def kind_of_status(status: int) -> PageKind | None:
    return _KIND_OF_STATUS.get(status)


def has_page(capture: Capture) -> bool:
    return bool(capture.body) and capture.is_html and not 300 <= capture.status < 400


def describe_failure(url: str, error: Exception) -> str:
    """Log why one page could not be read. An error of the user's set-up is raised instead."""
    if isinstance(error, LimitError):
        problem = f"not read: {error}"
    elif isinstance(error, LeadscrawlError):
        raise error
    else:
        problem = f"not read: {type(error).__name__}: {error}"
    logger.warning("%s was %s", url, problem, exc_info=logger.isEnabledFor(logging.DEBUG))
    return problem
