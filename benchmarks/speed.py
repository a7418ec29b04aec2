"""The cost of reading a learned site, beside generic extraction and a bare parse.

python benchmarks/speed.py FOLDER...

Each FOLDER holds one WARC file a site. The baseline is extruct (JSON-LD, microdata and OpenGraph
only, its quickest useful form), price-parser and trafilatura, on one core.
"""

import gc
import subprocess
import sys
import time
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

import extruct
import lxml.html
import trafilatura
from price_parser import Price

from leadscrawl.batches import batched
from leadscrawl.ingest.archives import read_captures
from leadscrawl.memo import Memo

PAGES_A_TURN = 10
WHOLE_COMMAND_PAGES = 400  # sites from this size also time `leadscrawl extract`


def pages_of(path):
    return [page for page in read_captures(path) if page.is_html and page.status == 200]


def baseline(page):
    tree = lxml.html.fromstring(page.body)
    syntaxes = ["json-ld", "microdata", "opengraph"]
    extruct.extract(tree, base_url=page.url, syntaxes=syntaxes, errors="ignore")
    for element in tree.xpath("(//h1/following::*[contains(@class, 'price')])[1]"):
        Price.fromstring(element.text_content())
    trafilatura.bare_extraction(tree, url=page.url, with_metadata=True)


def milliseconds_each(works, pages):
    """They take turns, so that a busy moment of the machine slows them all."""
    spent = [0.0] * len(works)
    for work in works:  # imports and compiled patterns are no cost of a page
        for page in pages[:3]:
            work(page)
    forget()
    for turn in batched(pages, PAGES_A_TURN):
        for place, work in enumerate(works):
            started = time.process_time()
            for page in turn:
                work(page)
            spent[place] += time.process_time() - started
    return [1000 * seconds / len(pages) for seconds in spent]


def forget():
    """Empty the bounded caches: the pages that were learned from must not come cheaper."""
    gc.collect()
    kind = type(lru_cache(len))
    for found in gc.get_objects():
        if type(found) is Memo:
            found.clear()
        elif type(found) is kind and found.cache_info().maxsize:
            found.cache_clear()


def learned_reader(pages):
    """What makes a page's records, what makes its line of `extract`, and learning's seconds."""
    from leadscrawl.config.project import Config
    from leadscrawl.extraction.analysis import Analyser
    from leadscrawl.extraction.output import reading_line
    from leadscrawl.extraction.reader import Reader
    from leadscrawl.html.document import Document
    from leadscrawl.models.learning import learn_site, parse_sample, with_metadata
    from leadscrawl.models.sampling import draw
    from leadscrawl.records.facts import Snapshot
    from leadscrawl.urls import site_of

    config, site, now = Config(), site_of(pages[0].url), datetime.now(UTC)
    started = time.process_time()
    drawn = draw(pages, config.learning.k, lambda page: page.url)
    documents = [document for _, document in parse_sample(drawn, Document)]
    model = with_metadata(learn_site(site, documents, config.learning), documents, Analyser(config))
    seconds = time.process_time() - started
    reader = Reader([model], Analyser(config))

    def read(page):
        snapshot = Snapshot(id="", site=site, url=page.url, run="", fetched_at=now, status=200)
        assert reader.derive(snapshot, page).visit.problem is None

    return read, lambda page: reading_line(reader.read(Document(page))), seconds


def wall_seconds(*command):
    times = []
    for _ in range(3):
        started = time.perf_counter()
        subprocess.run([sys.executable, *command], check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - started)
    return min(times)


def main(folders):
    print(
        "| Site | Pages | Learning, s | ms a page | Baseline, ms | Share | Times a parse | A line |"
    )
    print("|---|---|---|---|---|---|---|---|")
    large = []
    for path in (path for folder in folders for path in sorted(Path(folder).glob("*.warc*"))):
        pages = pages_of(path)
        read, line, learning = learned_reader(pages)
        works = [read, baseline, lambda page: lxml.html.fromstring(page.body)]
        ours, theirs, parse = milliseconds_each(works, pages)
        (lined,) = milliseconds_each([line], pages)
        print(
            f"| {path.name.partition('.warc')[0]} | {len(pages)} | {learning:.1f} | {ours:.1f} "
            f"| {theirs:.0f} | {ours / theirs:.2f} | {ours / parse:.1f} | {lined / theirs:.2f} |",
            flush=True,
        )
        large += [path] * (len(pages) >= WHOLE_COMMAND_PAGES)
    for path in large:
        ours = wall_seconds("-m", "leadscrawl", "extract", path)
        theirs = wall_seconds(__file__, "--baseline", path)
        print(
            f"extract {path.name}: {ours:.1f} s, baseline {theirs:.1f} s, {theirs / ours:.1f} times"
        )
    print(f"--help: {wall_seconds('-m', 'leadscrawl', '--help'):.2f} s")


if __name__ == "__main__":
    if sys.argv[1] == "--baseline":
        for each in pages_of(Path(sys.argv[2])):
            baseline(each)
    else:
        main(sys.argv[1:])
