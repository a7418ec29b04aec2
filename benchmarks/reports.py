"""CPU time of each report's first page under each filter, beside reading one day's offers.

python benchmarks/reports.py FOLDER [OFFERS]

The made-up store is left in FOLDER for the next run. The default of 10 million offers takes 11 GB.
"""

import os
import sqlite3
import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from leadscrawl import api
from leadscrawl.clock import SHIFT_VARIABLE
from leadscrawl.config.comparing import CompareSettings
from leadscrawl.matching.catalogue import import_catalogue
from leadscrawl.matching.catalogue_file import read_catalogue
from leadscrawl.offers.price_ranges import price_ranges
from leadscrawl.records.facts import Run
from leadscrawl.records.readings import Offer
from leadscrawl.store import open_store
from leadscrawl.store.terms import terms

DAYS, SITES, BRANDS, MENTIONS = 30, 40, 50, 100_000
CHANGE_EVERY = 47  # offers
PAGE = 50
TODAY = datetime(2025, 3, 1, 12, tzinfo=UTC) + timedelta(days=DAYS - 1)

TIME = "strftime('%Y-%m-%dT%H:%M:%S.000Z', '2025-03-01', ({}) || ' days')"
COUNT_TO = "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {})"
OFFERS_A_PRODUCT, CATALOGUE = 3, 500  # two sizes, and another seller
# Each product is sold by four shops, and an offer carries evidence of the usual size.
_FILL = f"""
    {COUNT_TO.format("{products}")}
    INSERT INTO products (id, site, url, first_seen, last_seen, price_seen_at, country, language,
        name, price, currency, availability, gone, variants, sellers, "match")
    SELECT lower(hex(randomblob(10))), printf('shop%d.example', i % {SITES}),
        printf('https://shop%d.example/p/%d', i % {SITES}, i), {TIME.format(0)},
        {TIME.format(DAYS - 1)}, {TIME.format(DAYS - 1)},
        substr('DEFRITESNLAT', i % {SITES} % 6 * 2 + 1, 2),
        substr('defritesnlde', i % {SITES} % 6 * 2 + 1, 2),
        printf('Brand%d running shoe %d', i / 4 % {BRANDS}, i / 4),
        500000 + i % 977 * 100, 'EUR', 'InStock', 0, 2, 2, printf('%020d', i / 4) FROM n;
    {COUNT_TO.format(OFFERS_A_PRODUCT)}
    INSERT INTO current_offers (id, product, site, url, first_seen, last_seen, price_seen_at,
        variant, seller, main, country, language, name, price, currency, availability, gone)
    SELECT id || i, id, site, url, first_seen, last_seen, price_seen_at, iif(i = 1, 'L', 'M'),
        iif(i = 2, 'Kit Cellar', NULL), i = 0, country, language, name, price + i * 5000, currency,
        availability, 0
    FROM (SELECT * FROM products ORDER BY site) CROSS JOIN n;
    {COUNT_TO.format(DAYS)}
    INSERT INTO offers (id, snapshot, site, url, fetched_at, country, language, run, product, key,
        variant, seller, main, source, name, price, currency, availability, evidence)
    SELECT printf('%010d%010d', i, _row), printf('%010d%010d', i, _row), site, url,
        {TIME.format("i")}, country, language, site || i, product, id, variant, seller, main,
        'page', name, price + i * 100, currency, availability,
        json_object('price', json_object('method', 'wrapper', 'path', hex(zeroblob(220)),
            'confidence', 1))
    FROM n CROSS JOIN current_offers;
    INSERT INTO changes (id, change, time, site, url, product, key, variant, seller, main, offers,
        run, snapshot, country, language, name, old_price, price, currency, percent)
    SELECT id, iif(_row % 7, 'price_changed', 'disappeared'), fetched_at, site, url, product, key,
        variant, seller, main, 1, run, id, country, language, name, price - 100, price, currency,
        _row % 41 - 20
    FROM offers WHERE _row % {CHANGE_EVERY} = 0;
    INSERT INTO tags (id, tag, site) VALUES ('1', 'rival', 'shop1.example'),
        ('2', 'rival', 'shop2.example');
    INSERT INTO runs (id, site, started_at, finished_at, outcome, pages, products, articles,
        blocked, gone, errors, price_rate)
    SELECT run, site, min(fetched_at), max(fetched_at), 'finished', count(*), count(*),
        0, 0, 0, 0, 1
    FROM offers GROUP BY 1;
    {COUNT_TO.format(MENTIONS)}
    INSERT INTO mentions (id, site, url, keyword, time, sentiment, polarity, descriptors, snippet,
        part)
    SELECT printf('%020d', i), printf('news%d.example', i % 100), printf('https://news/%d', i),
        printf('Brand%d', i % 7), {TIME.format(f"i % {DAYS}")}, i % 9 / 10.0, 'positive',
        json_array('word' || (i % 300), 'light'), hex(zeroblob(100)), 'body' FROM n;
"""
FILTERS = {
    "keyword": {"keyword": "Brand3"},
    "site": {"site": "shop3.example"},
    "country": {"country": "FR"},
    "language": {"language": "fr"},
    "tag": {"tag": "rival"},
    "day": {"since": "2025-03-20", "until": "2025-03-20"},
    "week": {"since": "2025-03-24"},
    "all of them": {"keyword": "Brand3", "country": "FR", "tag": "rival", "since": "2025-03-24"},
    "none": {},
}
CASES = {
    "prices": {},
    "prices --by site": {"by": "site"},
    "assortment": {},
    "assortment --by product": {"by": "product"},
    "offers": {},
    "changes": {},
    "compare": {},
    "position": {},
    "position --by site": {"by": "site"},
    "mentions": {},
    "voice": {},
    "snippets": {},
    "search": {"target": "running shoe"},
}


def fill(path: Path, offers: int) -> None:
    open_store(path).close()
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.create_function("terms", -1, terms)
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -500000")
        # An index is made much faster at the end than row by row.
        of_offers = "SELECT name, sql FROM sqlite_master WHERE name LIKE 'offers_by_%'"
        indexes = dict(database.execute(of_offers))
        script = [
            *(f"DROP INDEX {name}" for name in indexes),
            _FILL.replace("{products}", str(offers // DAYS // OFFERS_A_PRODUCT)),
            *indexes.values(),
            "PRAGMA journal_mode = WAL",
        ]
        database.executescript(";".join(script))
    with open_store(path) as store:
        for run in list(store.scan(Run)):
            store.put(price_ranges(store, run))
        rows = (
            f"Brand{n % BRANDS} running shoe {n},Brand{n % BRANDS},55" for n in range(CATALOGUE)
        )
        text = "\n".join(["name,brand,RRP (EUR)", *rows]).encode()
        import_catalogue(store, read_catalogue("mine.csv", text, CompareSettings()))


def seconds(project: api.Project, case: str, filters: dict[str, str]) -> float:
    start = time.process_time()
    list(project.report(case.split()[0], limit=PAGE, **CASES[case], **filters))
    return time.process_time() - start


def main() -> None:
    offers = int(sys.argv[2]) if len(sys.argv) > 2 else 10_000_000
    path = Path(sys.argv[1]) / f"offers-{offers}.db"
    if not path.exists():
        fill(path, offers)
    os.environ[SHIFT_VARIABLE] = str((TODAY - datetime.now(UTC)).total_seconds())
    print(f"| CPU seconds | {' | '.join(FILTERS)} |\n{'|---' * (len(FILTERS) + 1)}|")
    with api.connect(path) as project:
        for case in CASES:
            figures = (f"{seconds(project, case, filters):.2f}" for filters in FILTERS.values())
            print(f"| `{case}` | {' | '.join(figures)} |", flush=True)
        start = time.process_time()
        read = sum(1 for _ in project.store.scan(Offer, limit=offers // DAYS))
        print(f"Reading one day's {read:,} offers: {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    main()
