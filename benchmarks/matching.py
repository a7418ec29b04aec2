"""Precision and recall of matching, on real product names.

    python benchmarks/matching.py FOLDER

FOLDER has a .jsonl file for each shop, with lines like {"product": {"name": [], "price": []}}.
Each catalogue is dealt to two made-up shops: a third of the products to both, and a third to
each alone. So most products face near-identical siblings and no true partner. The second shop
writes the names in its own way. No identifiers are given, which leaves the hardest method.
"""

import json
import random
import re
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from rapidfuzz import fuzz, process, utils

from leadscrawl.matching.suggestions import suggested_pairs
from leadscrawl.matching.update import update_matches
from leadscrawl.records.offers import ListedProduct
from leadscrawl.store import open_store

SEEDS = range(3)
BASELINE_CUTOFF = 90
SEEN = datetime(2025, 1, 1, tzinfo=UTC)


def without_a_word(name, rng):
    words = name.split()
    if len(words) > 3:
        del words[rng.randrange(len(words))]
    return " ".join(words)


def with_a_slip(name, rng):
    place = rng.randrange(len(name))
    return name[:place] + name[place + 1 :] if name[place].isalpha() else name


# Each applies to a name with this chance. The last three lose or add information.
STYLES = [
    (0.3, lambda name, _: name.upper()),
    (0.4, lambda name, _: re.sub(r" - |, |[()]", " ", name)),
    (0.4, lambda name, _: re.sub(r"(?<=\w)-(?=\d)", "", name)),
    (0.4, lambda name, _: re.sub(r"(?<=\d)(?=(?i:ml|g|cm|mm|l)\b)", " ", name)),
    (0.2, lambda name, _: " | ".join(reversed(name.rsplit(", ", 1)))),
    (0.1, lambda name, rng: f"{name} {rng.choice(['NEW', 'Original', 'Bestseller'])}"),
    (0.1, without_a_word),
    (0.05, with_a_slip),
]


def restyled(name, rng):
    for chance, style in STYLES:
        name = style(name, rng) if rng.random() < chance else name
    return name


def catalogues(folder):
    for path in sorted(folder.glob("*.jsonl")):
        pages = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        products = (page["product"] for page in pages if page.get("product", {}).get("name"))
        # One name at two prices is two products, which the name alone cannot tell apart.
        distinct = {(product["name"][0], *product.get("price", [])[:1]) for product in products}
        yield path.stem, [name for name, *_ in sorted(distinct)]


def deal(shops, rng, branded):
    """Offers of two made-up shops, from the (brand, names) of real ones."""
    offers = []
    products = [(brand, name) for brand, names in shops for name in names]
    for number, (brand, name) in enumerate(products):
        offer = {"product": number, "brand": brand if branded else None}
        lot = rng.randrange(3)
        if lot != 0:
            offers.append(offer | {"shop": "a", "name": name})
        if lot != 1:
            offers.append(offer | {"shop": "b", "name": restyled(name, rng)})
    return offers


@contextmanager
def matched_store(offers, model=None):
    """A store in which both shops' offers were matched. A product's id is its place in `offers`."""
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder, "store.db")) as store:
        for site in "ab":
            store.put(
                ListedProduct(
                    id=str(place),
                    site=site,
                    url=str(place),
                    first_seen=SEEN,
                    last_seen=SEEN,
                    name=offer["name"],
                    brand=offer["brand"],
                    price=Decimal(offer["price"]) if offer.get("price") else None,
                    currency=offer.get("currency"),
                )
                for place, offer in enumerate(offers)
                if offer["shop"] == site
            )
            update_matches(store, site, model)
        yield store


def ours(offers, model=None):
    """The automatic pairs and the suggested ones, as sets of two places in `offers`."""
    with matched_store(offers, model) as store:
        listed = list(store.scan(ListedProduct))
        first = {p.match: int(p.id) for p in listed if p.site == "a"}
        second = (p for p in listed if p.site == "b" and p.match in first)
        automatic = {frozenset((first[p.match], int(p.id))) for p in second}
        waiting = (pair for pair, _, _ in suggested_pairs(store))
        return automatic, {frozenset((int(pair.one), int(pair.other))) for pair in waiting}


def baseline(offers):
    names = {
        site: {
            n: utils.default_process(o["name"]) for n, o in enumerate(offers) if o["shop"] == site
        }
        for site in "ab"
    }
    found = set()
    for place, name in names["b"].items():
        best = process.extractOne(
            name, names["a"], scorer=fuzz.token_sort_ratio, score_cutoff=BASELINE_CUTOFF
        )
        found |= {frozenset((best[2], place))} if best else set()
    return found, set()


def tally(offers, automatic, suggested):
    def right(pairs):
        return sum(len({offers[place]["product"] for place in pair}) == 1 for pair in pairs)

    return Counter(
        true=len(offers) - len({offer["product"] for offer in offers}),
        made=len(automatic),
        right=right(automatic),
        found=right(automatic | suggested),
        suggested=len(suggested),
    )


def in_words(counts):
    return (
        f"precision {counts['right'] / max(counts['made'], 1):.3f} "
        f"({counts['right']} of {counts['made']}), recall {counts['right'] / counts['true']:.3f}, "
        f"with its {counts['suggested']} suggestions {counts['found'] / counts['true']:.3f}"
    )


def main(folder):
    shops = list(catalogues(folder))
    methods = {
        "with brands": (ours, True),
        "without brands": (ours, False),
        f"nearest name, token_sort_ratio >= {BASELINE_CUTOFF}": (baseline, False),
    }
    print(sum(len(names) for _, names in shops), "products")
    for title, (method, branded) in methods.items():
        counts, start = Counter(), time.process_time()
        for seed in SEEDS:
            offers = deal(shops, random.Random(seed), branded)
            automatic, suggested = method(offers)
            counts += tally(offers, automatic, suggested)
            for a, b in ([offers[n] for n in pair] for pair in automatic if method is ours):
                if a["product"] != b["product"]:
                    print(f"  wrong: {a['name']!r} = {b['name']!r}", file=sys.stderr)
        print(f"{title}: {in_words(counts)}, {time.process_time() - start:.1f} CPU s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
