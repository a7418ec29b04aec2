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
from datetime import UTC, datetime
from pathlib import Path

from rapidfuzz import fuzz, process, utils

from leadscrawl.matching.update import suggestions, update_matches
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


def deal(folder, rng):
    """For each of the two shops, a (brand, name) by the product's true number."""
    one, other = {}, {}
    products = [(brand, name) for brand, names in catalogues(folder) for name in names]
    for number, (brand, name) in enumerate(products):
        lot = rng.randrange(3)
        if lot != 0:
            one[number] = brand, name
        if lot != 1:
            other[number] = brand, restyled(name, rng)
    return one, other


def ours(one, other, branded):
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder, "store.db")) as store:
        for site, products in (("a", one), ("b", other)):
            store.put(
                ListedProduct(
                    id=f"{site}{number}",
                    site=site,
                    url=str(number),
                    first_seen=SEEN,
                    last_seen=SEEN,
                    name=name,
                    brand=brand if branded else None,
                )
                for number, (brand, name) in products.items()
            )
            update_matches(store, site)
        listed = list(store.scan(ListedProduct))
        first = {p.match: int(p.url) for p in listed if p.site == "a"}
        automatic = {
            (first[p.match], int(p.url)) for p in listed if p.site == "b" and p.match in first
        }
        return automatic, {(int(a.url), int(b.url)) for _, b, a in suggestions(store)}


def baseline(one, other):
    names = {number: utils.default_process(name) for number, (_, name) in one.items()}
    found = set()
    for number, (_, name) in other.items():
        wanted = utils.default_process(name)
        best = process.extractOne(
            wanted, names, scorer=fuzz.token_sort_ratio, score_cutoff=BASELINE_CUTOFF
        )
        found |= {(best[2], number)} if best else set()
    return found, set()


def main(folder):
    methods = {
        "with brands": lambda *shops: ours(*shops, True),
        "without brands": lambda *shops: ours(*shops, False),
        f"nearest name, token_sort_ratio >= {BASELINE_CUTOFF}": baseline,
    }
    print(sum(len(names) for _, names in catalogues(folder)), "products")
    for title, method in methods.items():
        tally, start = Counter(), time.process_time()
        for seed in SEEDS:
            one, other = deal(folder, random.Random(seed))
            truth = {(number, number) for number in one.keys() & other.keys()}
            automatic, suggested = method(one, other)
            tally.update(
                true=len(truth),
                made=len(automatic),
                right=len(automatic & truth),
                found=len((automatic | suggested) & truth),
                suggested=len(suggested),
            )
            for a, b in sorted(automatic - truth) if method is not baseline else ():
                print(f"  wrong: {one[a][1]!r} = {other[b][1]!r}", file=sys.stderr)
        print(
            f"{title}: precision {tally['right'] / max(tally['made'], 1):.3f} "
            f"({tally['right']} of {tally['made']}), recall {tally['right'] / tally['true']:.3f}, "
            f"with its {tally['suggested']} suggestions {tally['found'] / tally['true']:.3f}, "
            f"{time.process_time() - start:.1f} CPU s"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
