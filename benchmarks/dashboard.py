"""CPU time of each view's page on the reports' made-up store, beside reading every offer once.

python benchmarks/dashboard.py FOLDER [OFFERS]
"""

import os
import sqlite3
import sys
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from reports import COUNT_TO, DAYS, TIME, TODAY, fill

from leadscrawl.clock import SHIFT_VARIABLE
from leadscrawl.config.project import Config
from leadscrawl.ingest.snapshots import keep
from leadscrawl.records.facts import Capture
from leadscrawl.records.offers import ListedProduct
from leadscrawl.records.readings import Offer
from leadscrawl.store import open_store
from leadscrawl.store.terms import terms
from leadscrawl.web.app import create_app

TRIES = 3  # the median counts

# Each product has three links, and each mention a page.
_MORE = f"""
    INSERT INTO sites (id, start_url, category, country, signals, markets, extras)
    SELECT site, 'https://' || site, iif(site LIKE 'shop%', 'shop', 'news'), 'DE', '[]', '[]', '[]'
    FROM (SELECT site FROM products UNION SELECT site FROM mentions);
    INSERT INTO pages (id, snapshot, site, url, fetched_at, kind, title, text)
    SELECT id, id, site, url, time, 'article', keyword || ' in the news', snippet FROM mentions;
    {COUNT_TO.format(3)}
    INSERT INTO links (id, site, url, target, leads_to, anchor, navigation, nofollow)
    SELECT id || i, printf('news%d.example', (_row * 3 + i) % 100),
        printf('https://news/%d', _row * 3 + i), url, substr(url, 9), name, 0, 0 FROM products, n;
    {COUNT_TO.format(2000)}
    INSERT INTO alerts (id, rule, time, title, message)
    SELECT i, 'cuts', {TIME.format(f"i % {DAYS}")}, 'A price was cut', '' FROM n;
    INSERT INTO keywords (id, definition)
    SELECT DISTINCT keyword, json_object('name', keyword) FROM mentions;
"""
VIEWS = [
    "/position",
    "/position/shops",
    "/position/coverage",
    "/review",
    "/overview",
    "/overview?days=30",
    "/prices",
    "/prices?keyword=Brand3&since=7d",
    "/prices/shops",
    "/prices/shops?keyword=Brand3",
    "/prices/compare",
    "/dissemination",
    "/dissemination?keyword=Brand3,Brand4&by=country",
    "/reception",
    "/reception?period=day",
    "/reception/words",
    "/reception/snippets",
    "/paths?target=Brand3",
    "/changes",
    "/alerts",
    "/sites",
    "/sites/shop3.example",
    "/products/{product}",
    "/evidence/{snapshot}",
    "/search?q=running+shoe",
    # The worst case: a keyword that every product has.
    *(
        f"/{view}?keyword=running"
        for view in ("overview", "prices", "prices/shops", "prices/compare")
    ),
    "/dissemination?keyword=running",
    "/paths?target=running",
]


def build(path: Path, offers: int) -> None:
    fill(path, offers)
    with closing(sqlite3.connect(path)) as database:
        database.create_function("terms", -1, terms)
        database.executescript(_MORE)


def main() -> None:
    offers = int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000
    path = Path(sys.argv[1]) / f"dashboard-{offers}.db"
    if not path.exists():
        build(path, offers)
    os.environ[SHIFT_VARIABLE] = str((TODAY - datetime.now(UTC)).total_seconds())
    with open_store(path) as store:
        product = store.first(ListedProduct, order=["name"])
        body = b"<html><body>" + b"<div><p>A line of a heavy page</p></div>" * 15_000
        page = Capture(url=product.url, body=body, fetched_at=TODAY)
        snapshot, _ = keep(store, page, product.site, "run")
        client = create_app(store, Config()).test_client()
        for view in VIEWS:
            spent = []
            for _ in range(TRIES):
                start = time.process_time()
                answer = client.get(view.format(product=product.id, snapshot=snapshot.id))
                spent.append(time.process_time() - start)
                assert answer.status_code == 200, view
            print(f"{sorted(spent)[TRIES // 2]:6.2f} s  {len(answer.data) // 1000:4} kB  {view}")
        start = time.process_time()
        read = sum(1 for _ in store.scan(Offer))
        print(f"{time.process_time() - start:6.2f} s  reading all {read:,} offers")


if __name__ == "__main__":
    main()
