"""Replayed shops in SQLite and in a search server: are the answers the same, and at what cost?

python benchmarks/stores.py opensearch+http://127.0.0.1:9200 EVALUATION [SHOP...]

EVALUATION is the folder with replay.py and sets/. The server must need no credentials, and should
be idle. The indices that are made on it are deleted again.
"""

import resource
import subprocess
import sys
import tempfile
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import urllib3
from replaying import chosen_shops, replayed

from leadscrawl.records.facts import Body, Snapshot
from leadscrawl.store import open_store
from leadscrawl.store.query import Is, Metric
from tests.answers import answers
from tests.crawling.web import LEADSCRAWL, crawl_command
from tests.proxy import Proxy

# Words that most shops have, so that mentions are found and judged too.
KEYWORDS = ("shipping", "frete", "quality")
SHOWN_TABLES = 8


@contextmanager
def new_store(server: str) -> Iterator[str]:
    prefix = f"benchmark-{uuid.uuid4().hex[:8]}"
    try:
        open_store(f"{server}?prefix={prefix}").close()
        yield f"{server}?prefix={prefix}"
    finally:
        for index in ask(server, f"{prefix}-*/_alias"):
            ask(server, index, "DELETE")
        ask(server, f"_index_template/{prefix}-*", "DELETE")


def ask(server: str, path: str, method: str = "GET") -> dict:
    url = f"{server.removeprefix('opensearch+')}/{path}"
    return urllib3.request(method, url, timeout=600).json()


def cpu_seconds(server: str) -> tuple[float, float]:
    """Of this process's children, and of the server."""
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    nodes = ask(server, "_nodes/stats/process")["nodes"].values()
    milliseconds = sum(node["process"]["cpu"]["total_in_millis"] for node in nodes)
    return used.ru_utime + used.ru_stime, milliseconds / 1000


def fetched(url: str) -> int:
    """Without the 404s of links that lead out of the archive, whose cost the pages then bear."""
    with open_store(url) as store:
        return store.count(Snapshot, [Is("status", 200)])


def succeed(command: list, folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)


def crawl(name: str, sites: list[str], url: str, folder: Path, proxy: Proxy) -> None:
    server, pages = f"http://{proxy.behind.netloc}", -fetched(url)
    proxy.log.clear()
    before = cpu_seconds(server)
    succeed(crawl_command(sites, "--store", url), folder)
    own, served = (now - then for now, then in zip(cpu_seconds(server), before, strict=True))
    requests = Counter(request.endpoint for request in proxy.log)
    pages += fetched(url)
    print(f"{name}: {pages} pages, {1000 * own / pages:.0f} ms of CPU a page", flush=True)
    if requests:
        each = ", ".join(f"{n / pages:.2f} {endpoint}" for endpoint, n in requests.most_common())
        print(
            f"  server: {1000 * served / pages:.0f} ms and {requests.total() / pages:.1f} requests"
        )
        print(f"  {each}")


def compare(how: str, file: str, url: str, *, timeless: bool) -> bool:
    one, other = (answers(store, KEYWORDS[0], timeless=timeless) for store in (file, url))
    differing = [name for name in one if one[name] != other[name]]
    rows = sum(map(len, one.values()))
    print(f"{how}: {len(one)} exports and reports, {rows:,} rows; differing: {differing or 'none'}")
    for name in differing:
        pairs = zip(one[name], other[name], strict=False)
        print(f"  {name}: {dict(Counter(c for a, b in pairs for c in a if a[c] != b[c]))}")
    return not differing


def print_sizes(server: str, url: str) -> None:
    prefix, pages = url.partition("prefix=")[2], fetched(url)
    for step in ("_refresh", "_forcemerge?max_num_segments=1", "_refresh", "_flush"):
        ask(server, f"{prefix}-*/{step}", "POST")
    indices = ask(server, f"{prefix}-*/_stats/docs,store")["indices"]
    sizes = [
        (stats["primaries"]["store"]["size_in_bytes"], stats["primaries"]["docs"]["count"], name)
        for name, stats in indices.items()
    ]
    for size, count, name in sorted(sizes, reverse=True)[:SHOWN_TABLES]:
        table = name.removeprefix(f"{prefix}-")
        print(f"  {table}: {count / pages:.2f} a page, {size / count:,.0f} bytes each")
    with open_store(url) as store:
        (bodies,) = store.aggregate(Body, [], (), {"size": Metric("mean", "size")})
    print(f"  a body has {bodies['size']:,.0f} bytes before compression")
    print(f"  all: {sum(size for size, *_ in sizes) / pages:,.0f} bytes a page")


def crawled_alike(server: str, sites: list[str], folder: Path) -> bool:
    with new_store(server) as url, Proxy(url) as proxy:
        file = str(folder / "crawled.db")
        for turn in ("first crawl", "second crawl"):
            crawl(f"SQLite, {turn}", sites, file, folder, proxy)
            crawl(f"Search server, {turn}", sites, proxy.url, folder, proxy)
            if turn == "first crawl":
                print_sizes(server, url)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        print(f"The largest crawl took {peak / 1024:.0f} MB of memory")
        return compare("Crawled", file, url, timeless=True)


def imported_alike(server: str, archives: list[Path], folder: Path) -> bool:
    with new_store(server) as url:
        file = str(folder / "imported.db")
        for store in (file, url):
            succeed([*LEADSCRAWL, "import", *archives, "--store", store], folder)
        return compare("Imported", file, url, timeless=False)


def main(server: str, evaluation: Path, shops: list[str]) -> None:
    archives = [evaluation / "sets" / "shops" / f"{shop}.warc.xz" for shop in shops]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "leadscrawl.toml").write_text(f"keywords = {list(KEYWORDS)}")
        sites = [stack.enter_context(replayed(evaluation, shop)) for shop in shops]
        alike = [crawled_alike(server, sites, folder), imported_alike(server, archives, folder)]
    sys.exit(not all(alike))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]).absolute(), chosen_shops(sys.argv[3:]))
