"""How often a tile's price is the one on its product's page, on archived shops.

    python benchmarks/tiles.py FOLDER [--errors] [--only NAME ...]

FOLDER holds NAME.warc.xz with NAME.jsonl, which gives each page's kind and each product's values.
A model is learned from the readings of half of a shop's products, and judged on the other half.
"""

import argparse
import json
import lzma
import tempfile
import time
from collections import Counter
from decimal import Decimal
from pathlib import Path

from leadscrawl.html.document import Document
from leadscrawl.ingest.archives import read_captures
from leadscrawl.records.base import record_id
from leadscrawl.shops.lists.learning import learn_lists
from leadscrawl.shops.lists.tiles import read_tiles
from leadscrawl.shops.reading import read_product
from leadscrawl.text import squash
from leadscrawl.urls import url_key

TEACHING_PAGES = 30


def captures(path):
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder) / "pages.warc"
        plain.write_bytes(lzma.decompress(path.read_bytes()))
        return [c for c in read_captures(plain) if c.is_html and c.status == 200]


def judge(pages, model, truth, errors):
    counts = Counter(pages=len(pages))
    for page in pages:
        for entry in read_tiles(page, model):
            counts["priced"] += entry.product.price is not None
            if "price" not in (right := truth.get(url_key(entry.url or page.url), {})):
                continue
            price, accepted = entry.product.price, list(map(Decimal, right["price"]))
            is_named = squash(entry.product.name) in map(squash, right.get("name", []))
            counts.update(tiles=1, given=bool(price), right=int(price in accepted))
            counts.update(wanted=int(bool(accepted)), named=int(is_named))
            if not is_named or (price not in accepted and (price or accepted)):
                errors.append(f"{page.url}: {entry.product.name!r} {price} for {right}")
    return counts


def line(name, c):
    return (
        f"{name:34} {c['tiles']:5} tiles  precision {c['right'] / max(c['given'], 1):.3f}  "
        f"recall {c['right'] / max(c['wanted'], 1):.3f}  name {c['named'] / max(c['tiles'], 1):.3f}"
        f"  {c['priced'] / max(c['pages'], 1):.1f} prices a page"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--errors", action="store_true")
    parser.add_argument("--only", nargs="*", default=[""], help="starts of the shops' names")
    args = parser.parse_args()
    totals, seconds = {"alone": Counter(), "learned": Counter()}, 0.0
    for path in sorted(args.folder.glob("*.warc.xz")):
        name = path.name.removesuffix(".warc.xz")
        rows = list(map(json.loads, path.with_name(f"{name}.jsonl").read_text().splitlines()))
        kinds = {row["url"]: row.get("kind") for row in rows}
        if not name.startswith(tuple(args.only)) or "category" not in kinds.values():
            continue
        truth = {url_key(row["url"]): row["product"] for row in rows if "product" in row}
        pages = captures(path)
        lists = [Document(c) for c in pages if kinds.get(c.url) == "category"]
        goods = [c for c in pages if kinds.get(c.url) == "product"]
        goods.sort(key=lambda capture: record_id(capture.url))
        taught = goods[: min(len(goods) // 2, TEACHING_PAGES)]
        errors, started = [], time.process_time()
        alone = judge(lists, None, truth, errors)
        seconds += time.process_time() - started
        model = learn_lists(lists, {c.url: read_product(Document(c)) for c in taught})
        unseen = truth.keys() - {url_key(c.url) for c in taught}
        learned = judge(lists, model, {key: truth[key] for key in unseen}, [])
        for how, counts in (("alone", alone), ("learned", learned)):
            print(line(f"{name}, {how}", counts), flush=True)
            totals[how] += counts
        print("".join(f"  {error}\n" for error in errors * args.errors), end="")
    for how, counts in totals.items():
        print(line(f"all, {how}", counts))
    print(f"{1000 * seconds / totals['alone']['pages']:.0f} ms of CPU a parsed page")


if __name__ == "__main__":
    main()
