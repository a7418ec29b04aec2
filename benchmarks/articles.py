"""CPU time to learn a site's articles and to read them, beside trafilatura.

python benchmarks/articles.py FOLDER    # with a WARC file for each site
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import trafilatura

from leadscrawl.articles.learning import learn_articles
from leadscrawl.articles.reading import read_article
from leadscrawl.html.document import Document
from leadscrawl.html.language import language_of
from leadscrawl.ingest.archives import read_captures
from leadscrawl.kinds.deciding import page_kind
from leadscrawl.records.facts import Capture
from leadscrawl.wrappers.model import Sample


def parsed(captures: list[Capture]) -> list[Document]:
    """Anew for each run, since a document caches. Its language is found whatever its kind."""
    documents = [Document(capture) for capture in captures]
    for document in documents:
        language_of(document)
    return documents


def milliseconds(read: Callable[[Document], object], captures: list[Capture]) -> float:
    documents = parsed(captures)
    started = time.process_time()
    for document in documents:
        read(document)
    return 1000 * (time.process_time() - started) / len(documents)


def baseline(document: Document) -> object:
    return trafilatura.bare_extraction(document.source, with_metadata=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    print(f"{'site':32} articles  learn s  learned ms  no model ms  trafilatura ms")
    for path in sorted(parser.parse_args().folder.glob("*.warc*")):
        pages = (capture for capture in read_captures(path) if capture.is_html)
        captures = [c for c in pages if page_kind(Document(c), None, None) == "article"]
        if not captures:
            continue
        samples = [Sample(document, None) for document in parsed(captures)]
        started = time.process_time()
        model = learn_articles(samples, [])
        learning = time.process_time() - started
        readers = (partial(read_article, model=model), read_article, baseline)
        learned, alone, other = (milliseconds(read, captures) for read in readers)
        figures = f"{learning:8.2f} {learned:11.1f} {alone:12.1f} {other:15.1f}"
        print(f"{path.name:32} {len(captures):8} {figures}")


if __name__ == "__main__":
    main()
