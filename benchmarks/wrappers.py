"""The CPU time of learning templates and of matching pages, beside that of parsing them.

    python benchmarks/wrappers.py FOLDER

FOLDER has a WARC file for each site. Up to 120 pages of each are drawn, as for a crawl.
"""

import sys
import time
from pathlib import Path

from leadscrawl.config.learning import LearningSettings
from leadscrawl.extraction.reader import has_page
from leadscrawl.html.document import Document
from leadscrawl.ingest.archives import read_captures
from leadscrawl.models.sampling import draw
from leadscrawl.wrappers.induction import learn_templates
from leadscrawl.wrappers.matching import match_template


def timed(work, *arguments):
    started = time.process_time()
    return work(*arguments), time.process_time() - started


def match_all(documents, templates):
    return sum(match_template(document, templates) is not None for document in documents)


def main():
    print("site | pages | KB | templates | matched | learn, s | parse, ms | match, ms")
    for path in sorted(Path(sys.argv[1]).glob("*.warc*")):
        pages = [c for c in read_captures(path) if has_page(c) and c.status == 200]
        drawn = draw(pages, LearningSettings().k, lambda capture: capture.url)
        documents, parsing = timed(list, map(Document, drawn))
        templates, learning = timed(learn_templates, documents)
        matched, matching = timed(match_all, documents, templates)
        count = len(documents)
        size = sum(len(capture.body) for capture in drawn) // count // 1024
        times = (f"{t:.1f}" for t in (learning, parsing / count * 1e3, matching / count * 1e3))
        site = path.name.partition(".warc")[0]
        print(site, count, size, len(templates), matched, *times, sep=" | ")


if __name__ == "__main__":
    main()
