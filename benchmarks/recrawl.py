"""Right prices for each request, when a replayed shop is crawled again with a small budget.

python benchmarks/recrawl.py EVALUATION [SHOP...]

EVALUATION is the folder with replay.py and sets/. The budget is a tenth of the shop's products, and
five more for the start page and the sample. Without lists, a request gives at most one price.
"""

import os
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

from first_crawl import place, right_values
from replaying import SHOPS, chosen_shops, crawl_command, replayed

from leadscrawl.clock import SHIFT_VARIABLE
from leadscrawl.records.facts import Run, Snapshot
from leadscrawl.records.readings import Offer
from leadscrawl.store import open_store
from leadscrawl.store.query import Is


def recrawl(evaluation, shop):
    truth = right_values(evaluation, shop)
    with replayed(evaluation, shop) as url, tempfile.TemporaryDirectory() as folder:
        command = [*crawl_command(url, path := Path(folder, "store.db")), "--render=never"]
        subprocess.run(command, check=True, capture_output=True)
        command.append(f"--max-pages={SHOPS[shop] // 10 + 5}")
        tomorrow = os.environ | {SHIFT_VARIABLE: "86400"}
        subprocess.run(command, check=True, capture_output=True, env=tomorrow)
        with open_store(path) as store:
            second = [Is("run", store.first(Run, order=["-started_at"]).id)]
            requests = store.count(Snapshot, second)
            offers = [o for o in store.scan(Offer, second) if o.main and o.price]
    judged = [(o, truth[place(o.url)]) for o in offers if "price" in truth.get(place(o.url), {})]
    right = sum(offer.price in map(Decimal, values["price"]) for offer, values in judged)
    figures = requests, right, len(judged) - right, len(offers) - len(judged)
    return f"| {shop} | {' | '.join(map(str, figures))} | {right / requests:.1f} |"


if __name__ == "__main__":
    print(
        "| Shop | Requests | Right | Wrong | Not labelled | Right a request |\n" + "|---" * 6 + "|"
    )
    for name in chosen_shops(sys.argv[2:]):
        print(recrawl(Path(sys.argv[1]), name), flush=True)
