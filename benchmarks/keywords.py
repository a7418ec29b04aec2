"""CPU time to analyse a page, by the number of keywords: python benchmarks/keywords.py FOLDER

The folder holds WARC files. The baseline only searches the same text, with a regular expression
for each keyword.
"""

import argparse
import random
import re
import string
import time
from itertools import islice
from pathlib import Path

from leadscrawl.config.analysis import Keyword
from leadscrawl.config.project import Config
from leadscrawl.extraction.analysis import Analyser
from leadscrawl.extraction.parts import parts_of
from leadscrawl.extraction.reading import read_page
from leadscrawl.html.document import Document
from leadscrawl.ingest.archives import read_captures

REAL = ["Google", "Apple", "Facebook", "Amazon", "government"]  # so that there are mentions
BASELINE_PAGES = 3  # it is too slow for all


def names(count):
    chance = random.Random(0)
    invented = ("".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(count))
    return [*REAL, *invented][:count]


def milliseconds(work, readings):
    work(readings[0])  # loads the models
    start = time.process_time()
    for reading in readings:
        work(reading)
    return 1000 * (time.process_time() - start) / len(readings)


def baseline(keywords):
    expressions = [re.compile(rf"\b{name}\b", re.IGNORECASE) for name in keywords]

    def search(reading):
        text = "\n".join(part.text for part in parts_of(reading))
        return [expression.findall(text) for expression in expressions]

    return search


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=40)
    arguments = parser.parse_args()
    captures = (c for path in sorted(arguments.folder.glob("*.warc*")) for c in read_captures(path))
    readings = [read_page(Document(capture)) for capture in islice(captures, arguments.pages)]
    milliseconds(Analyser(Config()).page, readings)  # a crawl finds languages and links anyway
    print("keywords  analysis ms/page  baseline ms/page")
    for count in (0, 10, 1000, 10_000):
        analyser = Analyser(Config(), [Keyword(name=name) for name in names(count)])
        ours = milliseconds(analyser.page, readings)
        theirs = milliseconds(baseline(names(count)), readings[:BASELINE_PAGES])
        print(f"{count:8}{ours:18.1f}{theirs:18.1f}")


if __name__ == "__main__":
    main()
