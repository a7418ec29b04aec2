"""Whether any site collapses when one of its conventions is broken.

    python -m benchmarks.perturbation FOLDER... [--pages 40] [--bare] [--only NAME ...]

A folder holds NAME.warc.xz with its right values in NAME.jsonl: shops, blogs or other templated
sites. Each site is learned and read as it is, and again under each perturbation. The exit status
is 1 if a field of any site loses more than a fifth of its score.
"""

import argparse
import json
import re
import sys
from collections import Counter, defaultdict
from decimal import Decimal
from pathlib import Path
from statistics import fmean

from lxml import etree

from benchmarks.tiles import captures
from leadscrawl.config.learning import LearningSettings
from leadscrawl.extraction.reading import read_page
from leadscrawl.html.document import Document
from leadscrawl.models.learning import learn_site
from leadscrawl.models.sampling import draw
from leadscrawl.text import squash
from tests.perturbations import PERTURBATIONS, perturbed

KEPT_SHARE = 0.8
FIELDS = {"product": ("name", "price"), "article": ("title", "date", "author", "body")}
MARKUP = ("itemprop", "itemtype", "property", "typeof", "content")


def shingles(text):
    words = re.findall(r"\w+", text)
    return {tuple(words[n : n + 4]) for n in range(max(len(words) - 3, 1))}


def worth(field, value, accepted):
    if not value:
        return 0
    if field == "body":
        given, wanted = shingles(value), shingles(" ".join(accepted))
        return 2 * len(given & wanted) / (len(given) + len(wanted))
    if field == "price":
        return value in map(Decimal, accepted)
    if field == "date":
        return value[:10] in accepted
    return squash(value) in map(squash, accepted)


def scores(pages, truth):
    documents = [Document(page) for page in pages]
    model = learn_site(documents[0].site, documents, LearningSettings())
    found, held, wanted = defaultdict(list), defaultdict(Counter), Counter()
    for document in documents:
        reading, right = read_page(document, model), truth[document.url]
        for part, fields in FIELDS.items():
            for field in (f for f in fields if right.get(part, {}).get(f)):
                value = getattr(getattr(reading, part), field, None)
                found[field].append(worth(field, value, right[part][field]))
        for name, accepted in right.get("attributes", {}).items():
            wanted[name] += bool(accepted)
            held[name].update({f.id for f in fields_of(reading) if holds(f, accepted)})
    if shares := [max(held[n].values(), default=0) / count for n, count in wanted.items() if count]:
        return {"wrapper": fmean(shares)}
    return {field: fmean(values) for field, values in found.items()}


def fields_of(reading):
    return reading.match.fields if reading.match else []


def holds(field, accepted):
    spellings = {squash(field.value), squash(f"{field.label or ''}{field.value}")}
    return not spellings.isdisjoint(map(squash, accepted))


def without_markup(document):
    etree.strip_elements(document.root, "script", "meta", with_tail=False)
    etree.strip_attributes(document.root, *MARKUP)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--pages", type=int, default=40, help="of each site")
    parser.add_argument("--bare", action="store_true", help="strip the structured data first")
    parser.add_argument("--only", nargs="*", default=[""], help="starts of the sites' names")
    args = parser.parse_args()
    runs, collapses = 0, 0
    for path in (path for folder in args.folders for path in sorted(folder.glob("*.warc.xz"))):
        name = path.name.removesuffix(".warc.xz")
        if not name.startswith(tuple(args.only)):
            continue
        rows = map(json.loads, path.with_name(f"{name}.jsonl").read_bytes().splitlines())
        truth = {row["url"]: row for row in rows}
        pages = draw((c for c in captures(path) if c.url in truth), args.pages, lambda c: c.url)
        pages = [perturbed(page, without_markup) for page in pages] if args.bare else pages
        before = scores(pages, truth)
        print(name, *(f"{field} {score:.2f}" for field, score in before.items()), flush=True)
        for perturb in PERTURBATIONS:
            changed = [perturbed(page, perturb) for page in pages]
            if changed == [perturbed(page, lambda _: None) for page in pages]:
                continue
            after = scores(changed, truth)
            fell = [f"{f} {after[f]:.2f}" for f in before if after[f] < before[f] - 0.05]
            has_collapsed = any(after[f] < KEPT_SHARE * before[f] for f in before)
            runs, collapses = runs + 1, collapses + has_collapsed
            if fell:
                print(f"  {perturb.__name__}:", *fell, "COLLAPSED" * has_collapsed, flush=True)
    print(f"{collapses} of {runs} perturbed sites collapsed")
    sys.exit(collapses > 0)


if __name__ == "__main__":
    main()
