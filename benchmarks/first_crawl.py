"""Does a first crawl store each replayed shop's products with the right price?

python benchmarks/first_crawl.py EVALUATION [SHOP...]

EVALUATION is the folder with replay.py and sets/. Exits non-zero if a shop falls below 97%.
"""

import json
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path
from urllib.parse import unquote, urlsplit

from replaying import SHOPS, chosen_shops, crawl_command, replayed

from leadscrawl.records.readings import Offer
from leadscrawl.store import open_store
from leadscrawl.text import squash

WANTED = 0.97


def place(url: str) -> str:
    parts = urlsplit(url)
    return unquote(f"{parts.path.removesuffix('index.html')}?{parts.query}")


def right_values(evaluation: Path, shop: str) -> dict[str, dict[str, list[str]]]:
    text = (evaluation / "sets" / "shops" / f"{shop}.jsonl").read_text(encoding="utf-8")
    pages = map(json.loads, text.splitlines())
    return {place(page["url"]): page["product"] for page in pages if page.get("product")}


def first_crawl(evaluation: Path, shop: str) -> list[Offer]:
    with replayed(evaluation, shop) as url, tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "store.db"
        subprocess.run(crawl_command(url, path), check=True)
        with open_store(path) as store:
            return list(store.scan(Offer))


def check(evaluation: Path, shop: str) -> bool:
    """Products are told apart by their right name and price, so a double counts once."""
    truth, offers = right_values(evaluation, shop), first_crawl(evaluation, shop)
    right, wrong, unjudged = [], 0, 0
    for offer in offers:
        product = truth.get(place(offer.url), {})
        if "price" not in product:
            unjudged += 1
        elif offer.price in ([Decimal(price) for price in product["price"]] or [None]):
            right.append((squash(" ".join(product.get("name") or [offer.url])), offer.price))
        else:
            wrong += 1
    found = len(set(right))
    print(f"| {shop} | {SHOPS[shop]} | {found} | {wrong} | {len(right) - found} | {unjudged} |")
    return found >= WANTED * SHOPS[shop]


if __name__ == "__main__":
    print("| Shop | Reachable | Right price | Wrong price | Same name and price | Not labelled |")
    print("|---|---|---|---|---|---|", flush=True)
    passed = [check(Path(sys.argv[1]), shop) for shop in chosen_shops(sys.argv[2:])]
    sys.exit(not all(passed))
