"""Time, memory and disk of a whole first crawl as a shop grows, and of its next day's crawl.

python benchmarks/scale.py FOLDER [PAGES...]

The shop is made up and served on loopback. Its pages are small, so that the cost of the frontier
and the store shows. Each answer has a new token, and its lists show no prices, so that every page
is fetched on both days. The smallest size is the baseline. The default is 10,000 and 100,000.
The server does the same work for each page at any size, so its CPU time shows how fast the machine
was during a crawl.
"""

import os
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path

from made_up_shop import PER_CATEGORY, MadeUpShop
from replaying import crawl_command

from leadscrawl.clock import SHIFT_VARIABLE
from leadscrawl.records.facts import Run
from leadscrawl.store import open_store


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
        products = records.first(Run, order=["-started_at"]).products
    assert (status, products) == (0, pages // 50 * PER_CATEGORY), (status, products)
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
        path = Path(sys.argv[1]) / f"scale-{size}.db"
        start = MadeUpShop(size // 50 * PER_CATEGORY).serve()
        path.unlink(missing_ok=True)
        for each_day in range(2):
            crawl(start, path, size, each_day)
