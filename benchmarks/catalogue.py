"""Time and memory of matching a catalogue against many listings, beside only reading those.

python benchmarks/catalogue.py PAIRS FOLDER [LISTINGS]

PAIRS holds the matching sets, whose names' words are dealt into new names. One listing in 20 is a
row of the catalogue with a word added. The store is left in FOLDER for the next run.
"""

import json
import lzma
import random
import resource
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

from leadscrawl.matching.catalogue_matches import find_matches
from leadscrawl.matching.model import shipped_model
from leadscrawl.records.catalogue import CatalogueProduct
from leadscrawl.records.offers import ListedProduct
from leadscrawl.store import open_store

ROWS, SHOPS, OWN_EVERY = 5000, 40, 20
SEEN = datetime(2025, 3, 1, tzinfo=UTC)


def listings(count, rows, words, chance):
    for number in range(count):
        site = f"shop{number * SHOPS // count}.example"
        row = rows[number // OWN_EVERY % ROWS] if number % OWN_EVERY == 0 else None
        name = f"{row.name} {chance.choice(words)}" if row else " ".join(chance.choices(words, k=7))
        yield ListedProduct(
            id=f"{number:08} {row.id if row else ''}",
            site=site,
            url=f"https://{site}/{number}",
            name=name,
            brand=row.brand if row else f"Maker{chance.randrange(500)}",
            first_seen=SEEN,
            last_seen=SEEN,
        )


def main(pairs, folder, count):
    lines = (
        line
        for path in sorted(pairs.glob("*.xz"))
        for line in lzma.decompress(path.read_bytes()).splitlines()
    )
    words = [word for line in lines for word in json.loads(line)["name"].split()]
    chance = random.Random(0)
    rows = [
        CatalogueProduct(id=f"row{n}", key=str(n), place=n, name=name, brand=f"Maker{n % 10}")
        for n, name in enumerate(" ".join(chance.choices(words, k=6)) for _ in range(ROWS))
    ]
    with open_store(folder / f"listings-{count}.db") as store:
        if not store.first(ListedProduct):
            store.put(listings(count, rows, words, chance))
        start = time.perf_counter()
        read = sum(1 for _ in store.scan(ListedProduct))
        print(f"Reading {read:,} listings: {time.perf_counter() - start:.0f} s", flush=True)
        start = time.perf_counter()
        found = find_matches(store, rows, [], shipped_model())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    right = sum(match.product.endswith(f" {match.row}") for match in found)
    print(f"Matching {ROWS:,} rows: {time.perf_counter() - start:.0f} s, {peak:.0f} MB")
    print(f"{right:,} of {count // OWN_EVERY:,} listings found, and {len(found) - right:,} others")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 1_000_000)
