"""Read the pages of files without a store, learning each site that has enough of them."""

import mmap
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import zstandard

from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.extraction.output import reading_line, unread_line
from leadscrawl.extraction.pins import Pins
from leadscrawl.extraction.reader import describe_failure, has_page, kind_of_status
from leadscrawl.extraction.reading import read_page
from leadscrawl.html.document import Document
from leadscrawl.ingest.archives import Archives
from leadscrawl.models.learning import learn_site, parse_sample
from leadscrawl.models.sampling import draw
from leadscrawl.parallel import on_all_cores, side_by_side
from leadscrawl.records.facts import Capture
from leadscrawl.urls import site_of

Line = dict[str, Any]

LARGE_SITE = 200  # pages; a smaller site is one worker's, learning and all


@dataclass(frozen=True, slots=True)
class _Shelved:
    """A page whose body waits in a temporary file, so that an archive may be larger than memory."""

    capture: Capture
    start: int
    end: int

    def load(self, shelf: mmap.mmap) -> Capture:
        return replace(self.capture, body=zstandard.decompress(shelf[self.start : self.end]))


def extract_files(paths: Sequence[Path], config: Config) -> Iterator[Line]:
    """A line for each HTML page and each refusal, site by site."""
    with tempfile.TemporaryFile() as file:
        by_site = _shelve(paths, file)
        if not by_site:
            raise InputError(
                f"No web page is in {', '.join(map(str, paths))}. Give a WARC of pages."
            )
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as shelf:

            def lines(site: str) -> Iterator[Line]:
                return _read_site(site, by_site[site], shelf, config)

            small = [site for site, pages in by_site.items() if len(pages) <= LARGE_SITE]
            for site_lines in on_all_cores(lambda site: list(lines(site)), small, chunk=1):
                yield from site_lines
            for site, pages in by_site.items():
                if len(pages) > LARGE_SITE:
                    yield from lines(site)


def _shelve(paths: Sequence[Path], file: IO[bytes]) -> dict[str, list[_Shelved]]:
    by_site: dict[str, list[_Shelved]] = defaultdict(list)
    packer = zstandard.ZstdCompressor(level=-3)  # the quick end
    archives = Archives(paths)
    for path in paths:
        for capture in archives.captures(path):
            is_refusal = kind_of_status(capture.status) and not capture.body
            if has_page(capture) or is_refusal or (capture.problem and capture.is_html):
                start = file.tell()
                file.write(packer.compress(capture.body))
                page = _Shelved(replace(capture, body=b""), start, file.tell())
                by_site[site_of(capture.url)].append(page)
    file.flush()
    return by_site


def _read_site(
    site: str, pages: list[_Shelved], shelf: mmap.mmap, config: Config
) -> Iterator[Line]:
    model, pins = None, Pins(config.pins(site))
    parsed: dict[int, Document] = {}
    if len(pages) > config.learning.n:
        whole = [page for page in pages if not page.capture.problem]
        drawn = draw(whole, config.learning.k, lambda page: page.capture.url)
        sample = parse_sample(drawn, lambda page: Document(page.load(shelf)))
        parsed = {page.start: document for page, document in sample}
        model = learn_site(site, list(parsed.values()), config.learning, both=side_by_side)

    def line(page: _Shelved) -> Line:
        if page.capture.problem:
            return unread_line(page.capture, page.capture.problem)
        try:
            document = parsed.get(page.start) or Document(page.load(shelf))
            return reading_line(read_page(document, model, pins))
        except Exception as error:
            return unread_line(page.capture, describe_failure(page.capture.url, error))

    return on_all_cores(line, pages)
