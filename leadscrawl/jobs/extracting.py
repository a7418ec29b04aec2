"""Read the pages of files without a store, learning each site that has enough of them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from leadscrawl.config.project import Config
from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.output import reading_line, unread_line
from leadscrawl.extraction.pins import Pins
from leadscrawl.extraction.reader import describe_failure, has_page
from leadscrawl.extraction.reading import read_page
from leadscrawl.html.document import Document
from leadscrawl.jobs.archives import read_captures
from leadscrawl.learning.sampling import draw
from leadscrawl.learning.site import learn_site, parse_all
from leadscrawl.records.facts import Capture
from leadscrawl.urls import site_of


def extract_files(paths: Sequence[Path], config: Config) -> Iterator[dict[str, Any]]:
    """A line for each HTML page, site by site."""
    by_site: dict[str, list[Capture]] = defaultdict(list)
    for path in paths:
        for capture in filter(has_page, read_captures(path)):
            by_site[site_of(capture.url)].append(capture)
    for site, captures in by_site.items():
        model: SiteModel | None = None
        parsed: dict[int, Document] = {}
        if len(captures) > config.learning.n:
            documents = parse_all(draw(captures, config.learning.k, lambda c: c.url))
            parsed = {id(document.capture): document for document in documents}
            model = learn_site(site, documents, config.learning)
        pins = Pins(config.pins(site))
        for capture in captures:
            try:
                document = parsed.pop(id(capture), None) or Document(capture)
                yield reading_line(read_page(document, model, pins))
            except Exception as error:
                yield unread_line(capture, describe_failure(capture.url, error))
