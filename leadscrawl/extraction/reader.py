"""The pure function from a snapshot to its records: no clock, no network, no store."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from leadscrawl import __version__
from leadscrawl.errors import LeadscrawlError, LimitError
from leadscrawl.extraction.analysis import Analyser, Analysis
from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.pins import NO_PINS, Pins
from leadscrawl.extraction.reading import Reading, classify_page, extract_values, list_model
from leadscrawl.extraction.records import Derivation, derive
from leadscrawl.extraction.results import PageResult, answer_result, page_result
from leadscrawl.extraction.site_facts import NO_FACTS, SiteFacts
from leadscrawl.html.document import Document
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Capture, Snapshot
from leadscrawl.records.readings import PageKind
from leadscrawl.shops.lists.platforms import Answer, read_answer
from leadscrawl.sites.markets import MarketPage, page_market
from leadscrawl.urls import url_key
from leadscrawl.wrappers.matching import match_template

logger = logging.getLogger(__name__)

_HALF_STAMP = 10  # characters
_KIND_OF_STATUS: dict[int, PageKind] = {
    **dict.fromkeys((401, 403, 429, 451), "blocked"),
    **dict.fromkeys((404, 410), "gone"),
}


class Reader:
    """Reads with the first of `models`, or with a later one if only that has a fitting template.

    `setup` changes whenever the same model could read other values from the same page, and
    `stamp` whenever it could give any other record. Stamps that differ only by the watched keywords
    begin alike.
    """

    def __init__(
        self,
        models: Sequence[SiteModel],
        analyser: Analyser,
        pins: Pins = NO_PINS,
        facts: SiteFacts = NO_FACTS,
    ) -> None:
        self.models, self.analyser, self.pins, self.facts = models, analyser, pins, facts
        self.model = models[0] if models else None
        self.setup = record_id(__version__, pins.selectors, facts.country, facts.currency)
        self._without_keywords = record_id(self.setup, analyser.plugins_stamp)[:_HALF_STAMP]
        self.stamp = self._without_keywords + analyser.stamp[:_HALF_STAMP]

    def lacks_only_keywords(self, stamp: str) -> bool:
        """Whether what was read under that stamp differs from our reading in its mentions alone."""
        return stamp != self.stamp and stamp.startswith(self._without_keywords)

    def stamp_for(self, url: str) -> str:
        """Changes whenever the page at this address could give any other result."""
        corrections = self.facts.corrections.get(url_key(url), ())
        versions = [model.version for model in self.models]
        return record_id(self.stamp, versions, self.facts.include, self.facts.exclude, corrections)

    def read(self, document: Document) -> Reading:
        """The page's kind and values."""
        return self.extract(self.classify(document))

    def classify(self, document: Document) -> Reading:
        """The page's kind, by the newest model that has a template for it."""
        reading = classify_page(document, self.model)
        if reading.match is None and reading.kind not in ("blocked", "gone"):
            for older in self.models[1:]:
                if match_template(document, older.templates):
                    return classify_page(document, older)
        return reading

    def extract(self, reading: Reading) -> Reading:
        corrections = self.facts.corrections.get(url_key(reading.document.url), ())
        extract_values(reading, self.pins, self.facts.currency, corrections)
        reading.entries = self.facts.wanted(reading.entries)
        return reading

    def analyse(self, reading: Reading) -> Analysis:
        analysis = self.analyser.page(reading)
        if self.facts.country and reading.kind not in ("blocked", "gone"):
            learned = reading.model.metadata.sections if reading.model else {}
            page = MarketPage(reading.document, analysis.language, None)
            analysis.country = page_market(page, {**learned, "/": self.facts.country})
        return analysis

    def derive(
        self, snapshot: Snapshot, capture: Capture, document: Document | None = None
    ) -> Derivation:
        """All of the snapshot's records, in one call."""
        return Draft(self, snapshot, capture, document).records()


class Surveyor(Reader):
    """Before a site has a model: reads only what steers the crawl, and leaves the stamp stale."""

    def __init__(self, analyser: Analyser, facts: SiteFacts = NO_FACTS) -> None:
        super().__init__((), analyser, facts=facts)
        self.stamp = ""

    def extract(self, reading: Reading) -> Reading:
        return reading if reading.kind == "article" else super().extract(reading)

    def analyse(self, reading: Reading) -> Analysis:
        return Analysis()


@dataclass(slots=True, repr=False)
class Draft:
    """A snapshot on its way to its records. Each step runs once, after those before it.

    A page that cannot be read has a `problem`, and gives a visit that names it and nothing else.
    A draft that is given a `result` takes no step, and so has no document and no reading.
    """

    reader: Reader
    snapshot: Snapshot
    capture: Capture
    document: Document | None = None
    reading: Reading | None = None  # None for an answer that is no page
    answer: Answer | None = None  # instead of a reading, for a platform's list of products
    analysis: Analysis | None = None
    problem: str | None = None
    result: PageResult | None = None
    is_precedent: bool = True  # False if the result is a reused one, or others may have changed it
    _extracted: bool = False

    @property
    def can_be_sent(self) -> bool:
        """Whether another process could read it to any gain: it is a page, and not yet parsed."""
        is_begun = self.document is not None or self.result is not None
        return not is_begun and has_page(self.capture) and self.reader.analyser.can_be_copied

    def classify(self) -> None:
        """Fill in `document`, and `reading` with its kind and template."""
        if not (self.reading or self.problem or self.result) and has_page(self.capture):
            with self._guarded():
                self.document = self.document or Document(self.capture)
                reading = self.reader.classify(self.document)
                if 200 <= self.capture.status < 300 or reading.kind in ("blocked", "gone"):
                    self.reading = reading

    def extract(self) -> None:
        """Fill in the reading's `product`, `article` or `entries`, or else `answer`."""
        self.classify()
        if not (self._extracted or self.result or self.problem or self.capture.problem):
            with self._guarded():
                self._extracted, reader = True, self.reader
                if self.reading:
                    self.reading = reader.extract(self.reading)
                else:
                    currency = list_model(reader.model, reader.facts.currency).currency
                    if answer := read_answer(self.capture, currency):
                        self.answer = replace(answer, entries=reader.facts.wanted(answer.entries))

    def analyse(self) -> None:
        """Fill in `analysis`: language, market, topic, sentiment and the keywords' mentions."""
        self.extract()
        if self.reading and self.analysis is None:
            with self._guarded():
                self.analysis = self.reader.analyse(self.reading)

    def read(self) -> PageResult:
        """Take the steps that remain, and fill in `result`."""
        if self.result is None:
            self.analyse()
            with self._guarded():
                if self.reading and self.analysis:
                    self.result = page_result(self.snapshot, self.reading, self.analysis)
                elif self.answer:
                    self.result = answer_result(self.answer, self.reader.model)
        if self.result is None:
            kind = None if self.problem else kind_of_status(self.capture.status)
            self.result = PageResult(kind=kind, problem=self.problem)
        return self.result

    def records(self) -> Derivation:
        """The records of its snapshot."""
        return derive(self.snapshot, self.read(), self.reader.stamp, self.reader.setup)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.reading, self.problem = None, describe_failure(self.capture.url, error)


def kind_of_status(status: int) -> PageKind | None:
    return _KIND_OF_STATUS.get(status)


def has_page(capture: Capture) -> bool:
    """Whether the answer is a whole HTML page, be it an error page."""
    is_whole = bool(capture.body) and not capture.problem
    return is_whole and capture.is_html and not 300 <= capture.status < 400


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
