"""How many requests it takes to find a brand in a large shop, and to refresh its prices.

python -m benchmarks.retailer [PRODUCTS]

The shop is made up, and shows 24 tiles a list. On the second day one in twenty of the brand's
prices has changed. The baseline is the same budget with the goal "shop".
"""

import sys
import tempfile
from pathlib import Path

from leadscrawl.clock import SHIFT_VARIABLE
from leadscrawl.records.offers import Change
from tests.crawling.retailer import MINE, WithBrandPages, WithSearch
from tests.crawling.web import Web, crawl

OWN, PER_PAGE, FIRST_BUDGET, SECOND_BUDGET = 300, 24, 500, 100
UNCOUNTED = 3  # robots.txt and sitemaps are requests too, but no part of --max-pages


def day(folder, site, shop, budget, *options, **variables):
    site.log.clear()
    crawled = crawl(folder, [site], "--max-pages", budget - UNCOUNTED, *options, **variables)
    found = crawled.prices(site)
    right = sum(found.get(name) == price for name, price in shop.prices(MINE).items())
    return crawled, f"{right} in {len(site.log)}"


def main(size):
    print(
        "| The shop has | Baseline | First day | Second day | Changes told |\n" + "|---" * 5 + "|"
    )
    for name, kind in {"brand pages": WithBrandPages, "a search form": WithSearch}.items():
        with Web() as web, tempfile.TemporaryDirectory() as folder:
            shop, folder = kind(size, OWN, PER_PAGE), Path(folder)
            site = web.site("retailer", {"*": shop})
            (folder / "baseline").mkdir()
            _, baseline = day(folder / "baseline", site, shop, FIRST_BUDGET, "--goal", "shop")
            _, first = day(folder, site, shop, FIRST_BUDGET, "--keyword", MINE)
            for item in (changed := shop.of(MINE)[::20]):
                item.price -= 5
            budget = SECOND_BUDGET + len(changed)
            crawled, second = day(folder, site, shop, budget, **{SHIFT_VARIABLE: "86400"})
            told = f"{len(crawled.records(Change, site))} of {len(changed)}"
            print(f"| {name} | {baseline} | {first} | {second} | {told} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
