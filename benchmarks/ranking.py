"""CPU time and memory of `leadscrawl rank` on a made-up web, beside networkx on the same links.

python benchmarks/ranking.py FOLDER [LINKS]

The store is made in FOLDER, where five million links take about 2 GB.
"""

import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from leadscrawl.store import open_store

LINKS_PER_PAGE = 25
SITES = 200
MOMENT = "2025-03-01T00:00:00.000Z"

# Cubing a scattered number sends most links to few pages, as on the web.
_FILL = f"""
    CREATE TEMP TABLE numbers AS WITH RECURSIVE n(i) AS (
        SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {{links}})
    SELECT i, i / {LINKS_PER_PAGE} AS source,
        (i * 48271 % 2147483647) * (i * 16807 % 2147483629) % 1000003 / 1000003.0 AS x FROM n;
    CREATE TEMP VIEW edges AS SELECT i, source, CAST({{pages}} * x * x * x AS INT) AS target
    FROM numbers;
    INSERT INTO links (id, site, url, leads_to, nofollow, fetched_at)
    SELECT printf('%020d', i), printf('site%d.example', source % {SITES}),
        printf('https://site%d.example/products/item-%d', source % {SITES}, source),
        printf('site%d.example/products/item-%d', target % {SITES}, target), 0, '{MOMENT}'
    FROM edges;
"""


def fill(path: Path, links: int) -> None:
    """Through SQL, with the indexes made afterwards: record by record it would take minutes."""
    open_store(path).close()
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode = OFF")
        indexes = database.execute(
            "SELECT name, sql FROM sqlite_master WHERE name LIKE 'links_by_%'"
        ).fetchall()
        for name, _ in indexes:
            database.execute(f"DROP INDEX {name}")
        database.executescript(_FILL.format(links=links, pages=links // LINKS_PER_PAGE))
        for _, statement in indexes:
            database.execute(statement)
        database.execute("PRAGMA journal_mode = WAL")


def with_leadscrawl(path: Path) -> None:
    from leadscrawl.graph.ranking import rank

    with open_store(path) as store:
        print(rank(store))


def with_networkx(path: Path) -> None:
    import networkx

    with closing(sqlite3.connect(path)) as database:
        links = database.execute("SELECT substr(url, 9), leads_to FROM links")
        graph = networkx.DiGraph()
        graph.add_edges_from((sys.intern(a), sys.intern(b)) for a, b in links if a != b)
        expected = networkx.pagerank(graph, tol=1e-10 / len(graph), max_iter=200)
        ranks = database.execute("SELECT substr(url, 9), rank FROM ranks WHERE url NOT NULL")
        print(f"largest difference {max(abs(expected[page] - r) for page, r in ranks):.1e}")


def main() -> None:
    runners = {"leadscrawl": with_leadscrawl, "networkx": with_networkx}
    if sys.argv[1] in runners:  # each in a process of its own, for its own peak of memory
        runners[sys.argv[1]](Path(sys.argv[2]))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{sys.argv[1]}: {time.process_time():.1f} s of CPU, {peak:.0f} MB")
        return
    links = int(sys.argv[2]) if len(sys.argv) > 2 else 5_000_000
    path = Path(sys.argv[1]) / f"links-{links}.db"
    if not path.exists():
        fill(path, links)
    for name in runners:
        subprocess.run([sys.executable, __file__, name, str(path)], check=True)


if __name__ == "__main__":
    main()
