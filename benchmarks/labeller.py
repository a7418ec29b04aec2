"""The Labeller with bounding boxes, against labelling from structure alone.

    python benchmarks/labeller.py TRUTH.json SITE=URL... [--screenshots FOLDER]

Each URL is a server that replays an archived shop with its style sheets. TRUTH.json lists, for
each SITE, some product pages, and for the first two each labelled value: its label, how its text
starts, and which of the visible texts that start so it is. Any other visible value has no label.
"covered" selects what lies behind other elements. Boxes are taken of three further pages.
The columns are those of the paper's figure 3, and count variants.
"""

import argparse
import json
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import urlopen

from leadscrawl.html.document import Document
from leadscrawl.records.facts import Capture
from leadscrawl.rendering.browser import MISSING_CHROMIUM, find_chromium
from leadscrawl.rendering.drawing import draw_labels, viewer
from leadscrawl.text import squash
from leadscrawl.wrappers.induction import learn_templates
from leadscrawl.wrappers.layout import read_layout
from leadscrawl.wrappers.matching import match_template

MEASURED = 3  # pages with boxes, as in a crawl
COLUMNS = ("ok", "error", "false positive", "false negative", "rightly none")


def fetcher(origin):
    @cache
    def fetch(url):
        """Only from the replaying server."""
        if not url.startswith(urljoin(origin, "/")):
            return None
        try:
            with urlopen(url) as response:
                return response.read()
        except HTTPError:
            return None

    return fetch


def verdict(given, wanted):
    if given is None:
        return "false negative" if wanted else "rightly none"
    if not wanted:
        return "false positive"
    return "ok" if squash(given) == squash(wanted) else "error"


def visible(document, layout, covered):
    """The indexes of its texts that a reader sees."""
    behind = [document.span(element) for element in document.root.cssselect(covered or "head")]
    return [i for i in sorted(layout.boxes) if not any(a <= i < b for a, b in behind)]


def judge(templates, judged):
    """Each variant by its first visible value. A labelled text that is no field is missed too."""
    verdicts = {}
    for document, shown, labels in judged:
        wanted = {
            [i for i in shown if document.texts[i].value.startswith(start)][number]: label
            for label, start, number in labels
        }
        missed = set(wanted.values())
        for field in match_template(document, templates).fields:
            if (index := field.texts[0].index) in shown:
                missed.discard(wanted.get(index))
                found = verdict(field.label, wanted.get(index))
                verdicts.setdefault(field.id, (found, field.label, field.value))
        verdicts |= {label: ("false negative", None, label) for label in sorted(missed)}
    return verdicts.values()


def run(site, origin, truth, chromium, options):
    fetch = fetcher(origin)
    urls = [urljoin(origin, path) for path in truth["pages"]]
    documents = [Document(Capture(url=url, body=fetch(url))) for url in urls]
    count = len(truth["labels"])
    with viewer(chromium, fetch) as view:
        layouts = [view.show(document) for document in documents[: count + MEASURED]]
    judged = [
        (document, visible(document, read_layout(document, layout), truth.get("covered")), labelled)
        for document, layout, labelled in zip(documents, layouts, truth["labels"], strict=False)
    ]
    boxed = list(documents)
    for place in range(count, count + MEASURED):
        boxed[place] = Document(replace(documents[place].capture, layout=layouts[place]))
    for method, pages in (("structure", documents), ("geometry", boxed)):
        templates = learn_templates(pages)
        verdicts = judge(templates, judged)
        yield method, Counter(found for found, _, _ in verdicts)
        for found, label, value in verdicts if options.errors else ():
            if found not in ("ok", "rightly none"):
                print(f"  {found}: {label!r} for {value[:50]!r}")
    for number, document in enumerate(documents[:count] if options.screenshots else ()):
        path = options.screenshots / f"{site}-{number + 1}.png"
        draw_labels(document, match_template(document, templates), path, chromium, fetch)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truth", type=Path)
    parser.add_argument("sites", nargs="+", metavar="SITE=URL")
    parser.add_argument("--screenshots", type=Path, help="a folder to draw the judged pages in")
    parser.add_argument("--errors", action="store_true", help="list each wrong label")
    options = parser.parse_args()
    if not (chromium := find_chromium()):
        parser.error(MISSING_CHROMIUM)
    truths = json.loads(options.truth.read_text(encoding="utf-8"))
    totals = {"structure": Counter(), "geometry": Counter()}
    print("site", "method", *COLUMNS, sep=" | ")
    for site, _, origin in (given.partition("=") for given in options.sites):
        for method, counts in run(site, origin, truths[site], chromium, options):
            totals[method] += counts
            print(site, method, *(counts[column] for column in COLUMNS), sep=" | ")
    for method, counts in totals.items():
        print("all", method, *(counts[column] for column in COLUMNS), sep=" | ")


if __name__ == "__main__":
    main()
