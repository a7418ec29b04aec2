"""Train the shipped ranker of product pages, and cross-validate it by site.

    python training/products/train.py FOLDER... [--aside FOLDER] [--write]

Each FOLDER holds pairs of NAME.warc (or .warc.gz, .warc.xz) and NAME.jsonl, whose lines have a
page's "url", "kind" and the accepted values of its "product". A file that is not named "mixed" is
one shop's. A price's features depend on the name that was chosen, so after a change to the name's
features, run it twice.
"""

import argparse
import json
import zlib
from collections import Counter, defaultdict
from pathlib import Path

from examples import (
    FIELDS,
    Example,
    LabelledPage,
    as_examples,
    examples_of,
    is_kept_aside,
    key_of,
    labelled_pages,
)
from fitting import fit, judge, least_confidence, with_site_votes
from written import ambiguous_page, written_page

from leadscrawl.html.document import Document
from leadscrawl.shops.ranker import MODEL_PATH, shipped
from leadscrawl.shops.reading import find_product

CREDIT = (
    "Fitted on Zyte's product extraction benchmark (MIT), WCXB (Murrough Foley, 2026, CC BY 4.0), "
    "pages from the tests of price trackers, and model-labelled and model-written pages."
)
FOLDS = 5
WRITTEN_PAGES, AMBIGUOUS_PAGES = 2500, 300


def written_examples() -> list[Example]:
    examples: list[Example] = []
    for form, write, count in (
        ("written", written_page, WRITTEN_PAGES),
        ("ambiguous", ambiguous_page, AMBIGUOUS_PAGES),
    ):
        for url, html, right in map(write, range(count)):
            examples += as_examples(
                "", form, find_product(Document.from_html(html, url), {}), right
            )
    return examples


def train(examples: list[Example]) -> dict[str, dict[str, float]]:
    """The weights of each field."""
    weights = {}
    for field in FIELDS:
        own = [e for e in examples if e.field == field and e.form != "ambiguous"]
        if field == "price":
            own += with_site_votes(own[::2] + [e for e in examples if e.form == "ambiguous"])
        weights[field] = fit(own)
    return weights


def fold_of(site: str) -> int:
    return zlib.crc32(site.encode()) % FOLDS


def install(weights: dict[str, dict[str, float]], least: float) -> None:
    """Let this process read pages with these weights. Only a price is withheld when in doubt."""
    for field, own in weights.items():
        shipped()[field] = {"least": least if field == "price" else 0, "weights": own}


def count(page: LabelledPage, counts: dict[str, Counter[str]]) -> None:
    product = find_product(Document(page.capture), {}).product
    for field in page.right.keys() & set(FIELDS):
        value = getattr(product, field) or page.assumed.get(field)
        accepted = [key_of(field, right) for right in page.right[field]]
        is_right = bool(value) and key_of(field, value) in accepted
        counts[field].update(right=int(is_right), given=bool(value), wanted=bool(accepted))
        if not is_right and (value or accepted):
            print(f"  {page.capture.url[:80]} {field}: {value} for {page.right[field]}")


def report(title: str, counts: dict[str, Counter[str]]) -> None:
    print(title)
    for field, c in sorted(counts.items()):
        precision, recall = c["right"] / max(c["given"], 1), c["right"] / max(c["wanted"], 1)
        f1 = 2 * c["right"] / max(c["given"] + c["wanted"], 1)
        print(
            f"  {field:14} F1 {f1:.3f}, precision {precision:.3f}, "
            f"recall {recall:.3f} of {c['wanted']}"
        )


def cross_validate(pages: list[LabelledPage], real: list[Example], written: list[Example]) -> float:
    """Reads each page with weights that never saw its site. Gives the price's least confidence."""
    folds = [train([e for e in real if fold_of(e.site) != n] + written) for n in range(FOLDS)]
    prices = [e for e in real if e.field == "price" and e.form in ("whole", "masked")]
    judged = [(e, *judge(folds[fold_of(e.site)]["price"], e)) for e in prices]
    least = least_confidence([(p, value in e.right) for e, value, p in judged if value])
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for page in pages:
        if page.right:
            install(folds[fold_of(page.site)], least)
            count(page, counts[page.source])
    for source, own in counts.items():
        report(f"{source}, cross-validated by site, with prices from a confidence of {least}", own)
    return least


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--aside", type=Path, help="leave a third of this folder's sites out")
    parser.add_argument("--write", action="store_true", help="replace the shipped model")
    arguments = parser.parse_args()
    pages = [page for folder in arguments.folders for page in labelled_pages(folder)]
    source = arguments.aside and arguments.aside.name
    aside = {page.site for page in pages if page.source == source and is_kept_aside(page.site)}
    pages = [page for page in pages if page.site not in aside]
    if len({fold_of(page.site) for page in pages}) < FOLDS:
        parser.error(f"the folders need labelled product pages of enough sites for {FOLDS} folds")
    print(f"{len(pages)} pages of {len({page.site for page in pages})} sites")
    real, written = [e for page in pages for e in examples_of(page)], written_examples()
    least = cross_validate(pages, real, written)
    if arguments.write:
        install(train(real + written), least)
        text = json.dumps({"credit": CREDIT, "fields": shipped()}, indent=1, sort_keys=True)
        MODEL_PATH.write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
