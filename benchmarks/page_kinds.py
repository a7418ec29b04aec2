"""CPU time for a page's kind and language, beside the plain way to each.

    python benchmarks/page_kinds.py FOLDER

FOLDER has a WARC file for each site.
"""

import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median

import langdetect

from leadscrawl.config.learning import LearningSettings
from leadscrawl.html.document import Document, join
from leadscrawl.html.language import language_of
from leadscrawl.ingest.archives import read_captures
from leadscrawl.kinds.deciding import page_kind
from leadscrawl.models.learning import learn_site
from leadscrawl.models.sampling import draw
from leadscrawl.wrappers.matching import match_template

PAGES = 60  # of each site: half to learn from, half to time


def main(folder: Path) -> None:
    times = defaultdict(list)

    def timed(name, work, *arguments):
        start = time.process_time()
        work(*arguments)
        times[name].append(1000 * (time.process_time() - start))

    for archive in sorted(folder.glob("*.warc*")):
        captures = draw(read_captures(archive), PAGES, lambda capture: capture.url)
        model = learn_site(archive.name, [Document(c) for c in captures[::2]], LearningSettings())
        for capture in captures[1::2] if model else ():
            page = Document(capture)
            match = match_template(page, model.templates)
            timed("kind, with the site's profile", page_kind, page, model.profile, match)
            timed("kind, from the page alone", page_kind, Document(capture))
            text = join(page.texts) + " end"  # langdetect raises on a text without words
            timed("language", language_of, page)
            timed("language, langdetect on the whole text", langdetect.detect, text)
    print(f"{'ms a page':40} {'median':>7} {'mean':>7}")
    for name, (_, *warm) in times.items():  # the first call loads tables
        print(f"{name:40} {median(warm):7.1f} {fmean(warm):7.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
