"""CPU time of each report's first page on a made-up store, beside reading every offer once.

python benchmarks/reports.py FOLDER [OFFERS]
"""

import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

from leadscrawl import api
from leadscrawl.records.readings import Offer
from leadscrawl.store import open_store
from leadscrawl.store.terms import terms

DAYS, SITES, BRANDS, MENTIONS = 30, 40, 50, 100_000
PAGE = 50

TIME = "strftime('%Y-%m-%dT%H:%M:%S.000Z', '2025-03-01', ({}) || ' days')"
COUNT_TO = "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {})"
# Each product is sold by four shops, and an offer carries evidence of the usual size.
_FILL = f"""
    {COUNT_TO.format("{products}")}
    INSERT INTO products (id, site, url, first_seen, last_seen, country, name, price, currency,
        gone, "match")
    SELECT lower(hex(randomblob(10))), printf('shop%d.example', i % {SITES}),
        printf('https://shop%d.example/p/%d', i % {SITES}, i), {TIME.format(0)},
        {TIME.format(DAYS - 1)}, 'DE', printf('Brand%d running shoe %d', i / 4 % {BRANDS}, i / 4),
        500000 + i % 977 * 100, 'EUR', 0, printf('%020d', i / 4) FROM n;
    {COUNT_TO.format(DAYS)}
    INSERT INTO offers (id, snapshot, site, url, fetched_at, country, run, product, name, price,
        currency, evidence)
    SELECT printf('%010d%010d', i, _row), printf('%010d%010d', i, _row), site, url,
        {TIME.format("i")}, country, site || i, id, name, price + i * 100, currency,
        json_object('price', json_object('method', 'wrapper', 'path', hex(zeroblob(220)),
            'confidence', 1))
    FROM n CROSS JOIN (SELECT * FROM products ORDER BY site);
    INSERT INTO runs (id, site, started_at, outcome, pages, products, articles, blocked, gone,
        errors, price_rate)
    SELECT run, site, min(fetched_at), 'finished', count(*), count(*), 0, 0, 0, 0, 1
    FROM offers GROUP BY 1;
    {COUNT_TO.format(MENTIONS)}
    INSERT INTO mentions (id, site, url, keyword, time, sentiment, polarity, descriptors, snippet,
        part)
    SELECT printf('%020d', i), printf('news%d.example', i % 100), printf('https://news/%d', i),
        printf('Brand%d', i % 7), {TIME.format(f"i % {DAYS}")}, i % 9 / 10.0, 'positive',
        json_array('word' || (i % 300), 'light'), hex(zeroblob(100)), 'body' FROM n;
"""
CASES = [
    ("prices", {}),
    ("prices", {"keyword": "Brand3"}),
    ("prices", {"keyword": "Brand3", "by": "site"}),
    ("prices", {"by": "site"}),
    ("assortment", {}),
    ("compare", {}),
    ("mentions", {}),
    ("voice", {}),
    ("snippets", {}),
    ("search", {"target": "running shoe"}),
]


def fill(path: Path, offers: int) -> None:
    open_store(path).close()
    with closing(sqlite3.connect(path)) as database:
        database.create_function("terms", -1, terms)
        database.execute("PRAGMA cache_size = -200000")
        database.executescript(_FILL.replace("{products}", str(offers // DAYS)))


def main() -> None:
    offers = int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000
    path = Path(sys.argv[1]) / f"offers-{offers}.db"
    if not path.exists():
        fill(path, offers)
    with api.connect(path) as project:
        for name, asked in CASES:
            start = time.process_time()
            result = project.report(name, limit=PAGE, **asked)
            spent = time.process_time() - start
            print(f"{spent:6.2f} s  {name} {asked or ''}: {result.total:,} {result.unit}")
        start = time.process_time()
        read = sum(1 for _ in project.store.scan(Offer))
        print(f"{time.process_time() - start:6.2f} s  reading all {read:,} offers")


if __name__ == "__main__":
    main()
