"""The cost of a page as a project grows: a year of one shop, or many shops on two days.

python benchmarks/daily_runs.py year FOLDER [--days 365] [--products 150]
python benchmarks/daily_runs.py sites FOLDER [--sites 500] [--products 20]

Made-up pages go through all that a crawl does with them, without the network and in one process:
storing, reading, learning, history, matching and alerts. Every answer has a new token, one price
in 50 changes each day, and a keyword is watched. The first row is the others' baseline, and the
last column shows how fast the machine was: it is the time for making up a page.
"""

import argparse
import os
import resource
import time
from dataclasses import dataclass
from pathlib import Path

from made_up_shop import MadeUpShop

from leadscrawl.batches import batched
from leadscrawl.clock import SHIFT_VARIABLE
from leadscrawl.config.project import Config
from leadscrawl.decisions.keywords import watch
from leadscrawl.ingest.intake import Intake
from leadscrawl.ingest.replay import replay_all
from leadscrawl.ingest.retention import prune_bodies
from leadscrawl.records.offers import Change
from leadscrawl.store import open_store

CONFIG = Config()
MONTH = 31  # days, so that each has one relearning
SHOPS_A_PRODUCT = 5
COLUMNS = "CPU ms a page | Dearest run, s | Disk, KB a page | Peak memory, MB | The machine's, ms"


@dataclass
class Cost:
    pages: int
    seconds: float
    making: float
    disk: int


def crawl(path, shop, day):
    os.environ[SHIFT_VARIABLE], shop.day = str(day * 86400), day
    size, start = path.stat().st_size, time.process_time()
    pages, made = shop.captures(), time.process_time()
    with open_store(path) as store:
        intake = Intake(store, CONFIG, shop.origin)
        for page in pages:
            draft = intake.draft(*intake.keep(page), survey=intake.reader.model is None)
            intake.reuse(draft)
            intake.index(draft)
        run = intake.finish("finished")
    assert (run.products, run.price_rate) == (shop.products, 1), run
    return Cost(len(pages), time.process_time() - made, made - start, path.stat().st_size - size)


def print_row(name, costs):
    pages = sum(cost.pages for cost in costs)
    figures = (
        f"{1000 * sum(cost.seconds for cost in costs) / pages:.1f}",
        f"{max(cost.seconds for cost in costs):.2f}",
        f"{sum(cost.disk for cost in costs) / pages / 1000:.1f}",
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f}",
        f"{1000 * sum(cost.making for cost in costs) / pages:.2f}",
    )
    print(f"| {name} | {' | '.join(figures)} |", flush=True)


def year(path, days, products):
    shop = MadeUpShop(products)
    print_row("0", [crawl(path, shop, 0)])
    for month in batched(range(1, days + 1), MONTH):
        print_row(f"{month[0]} to {month[-1]}", [crawl(path, shop, day) for day in month])
    with open_store(path) as store:
        print(f"{store.count(Change):,} changes")
        start = time.process_time()
        watch(store, ["Oskarn"])
        searched = replay_all(store, CONFIG)
        print(f"A new keyword in {searched:,} snapshots: {time.process_time() - start:.1f} s")
        start, pruned = time.process_time(), prune_bodies(store, CONFIG)
        print(f"Pruning {pruned:,} bodies: {time.process_time() - start:.1f} s")


def sites(path, count, products):
    shops = [
        MadeUpShop(products, f"https://shop{n}.example", first=n // SHOPS_A_PRODUCT * products)
        for n in range(count)
    ]
    for day in (0, 1):
        for some in batched(range(count), max(count // 5, 1)):
            name = f"Day {day}, sites {some[0] + 1} to {some[-1] + 1}"
            print_row(name, [crawl(path, shops[n], day) for n in some])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["year", "sites"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--sites", type=int, default=500)
    parser.add_argument("--products", type=int)
    options = parser.parse_args()
    path = options.folder / f"daily-{options.what}.db"
    path.unlink(missing_ok=True)
    with open_store(path) as store:
        watch(store, ["Velmora"])
    print(f"| {'Days' if options.what == 'year' else 'Runs'} | {COLUMNS} |\n{'|---' * 6}|")
    if options.what == "year":
        year(path, options.days, options.products or 150)
    else:
        sites(path, options.sites, options.products or 20)


if __name__ == "__main__":
    main()
