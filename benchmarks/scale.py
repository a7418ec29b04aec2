"""Time, memory and disk of a whole first crawl as a shop grows, and of its next day's crawl.

python benchmarks/scale.py FOLDER [PAGES...]

The shop is made up and served on loopback. Its pages are small, so that the cost of the frontier
and the store shows. The smallest size is the baseline; the default sizes are 10,000 and 100,000.
The server does the same work for each page at any size, so its CPU time shows how fast the machine
was during a crawl.
"""

import os
import subprocess
import sys
import threading
import time
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from replaying import crawl_command

from leadscrawl.clock import SHIFT_VARIABLE
from leadscrawl.demo.pages import data, render
from leadscrawl.demo.shops import SHOPS
from leadscrawl.records.readings import Offer
from leadscrawl.store import open_store

PER_CATEGORY = 49  # with its own page, a category is 50 pages
ITEMS = SHOPS[0].items(0)


def item(number):
    like, amount = ITEMS[number % len(ITEMS)], Decimal(2000 + number % 9000) / 100
    return replace(
        like,
        path=f"/products/{number}",
        name=f"{like.name} {number}",
        sku=f"TA-{number}",
        amount=f"{amount:.2f}",
        price=f"£{amount:.2f}",
    )


def page(origin, path, categories):
    """Categories form a tree, ten to a branch, so that any size is within the depth budget."""
    section, _, number = path.strip("/").partition("/")
    if section not in ("", "c", "products"):
        return None
    number = int(number or 0)
    own = item(number) if section == "products" else None
    first = number - number % PER_CATEGORY if own else number * PER_CATEGORY
    below = [] if own else range(10 * number + 1, min(10 * number + 11, categories))
    return render(
        "tarnside.html",
        url=origin + path,
        heading=own.name if own else f"Range {number}",
        menu={f"/c/{n}": f"Range {n}" for n in below},
        item=own,
        items=[item(n) for n in range(first, first + (3 if own else PER_CATEGORY))],
        text=data("wording")["en"]["info_text"],
    ).body


def serve(categories):
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            body = (page(origin, self.path, categories) or "").encode()
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    origin = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return origin


def crawl(url, store, pages, day):
    budgets = [f"--max-pages={2 * pages}", "--max-minutes=1440"]
    command = [*crawl_command(url, store), "--render=never", *budgets]
    shift = {SHIFT_VARIABLE: str(timedelta(days=day).total_seconds())}
    before = store.stat().st_size if store.exists() else 0
    serving = time.process_time()
    process = subprocess.Popen(command, env=os.environ | shift)
    _, status, usage = os.wait4(process.pid, 0)
    serving = 1000 * (time.process_time() - serving) / pages
    with open_store(store) as records:
        offers = records.count(Offer)
    assert (status, offers) == (0, (day + 1) * pages // 50 * PER_CATEGORY), (status, offers)
    milliseconds = 1000 * (usage.ru_utime + usage.ru_stime) / pages
    disk = (store.stat().st_size - before) / pages / 1000
    memory = usage.ru_maxrss / 1024
    figures = f"{milliseconds:.1f} | {serving:.2f} | {memory:.0f} | {disk:.1f}"
    print(f"| {pages:,} | {day + 1} | {figures} |", flush=True)


if __name__ == "__main__":
    print("| Pages | Day | CPU ms a page | The server's | Peak memory, MB | Disk, KB a page |")
    print("|---|---|---|---|---|---|")
    sizes = sorted(map(int, sys.argv[2:])) or [10_000, 100_000]
    for size in sizes:
        path, start = Path(sys.argv[1]) / f"scale-{size}.db", serve(size // 50)
        path.unlink(missing_ok=True)
        for each_day in range(2):
            crawl(start, path, size, each_day)
