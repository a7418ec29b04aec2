"""How many events are true, and how many true changes are told, in shops that have odd days.

python -m benchmarks.history [--shops 20] [--days 90] [--seed 0] [--faults]
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from leadscrawl.store import open_store
from tests.offers.simulated_shop import SimulatedShop
from tests.offers.simulation import simulate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shops", type=int, default=20)
    parser.add_argument("--days", type=int, default=90)
    parser.add_argument("--seed", type=int, default=0, help="of the first shop")
    parser.add_argument("--odd-days", type=float, default=0.05, help="the chance that one begins")
    parser.add_argument("--faults", action="store_true", help="list false, late and untold ones")
    options = parser.parse_args()
    total = Counter()
    for seed in range(options.seed, options.seed + options.shops):
        with tempfile.TemporaryDirectory() as folder, open_store(Path(folder, "s.db")) as store:
            score = simulate(store, SimulatedShop(seed, odd_days=options.odd_days), options.days)
        total += score.counts
        for fault in score.faults if options.faults else ():
            print(seed, *fault, flush=True)
    for part, whole, words in (
        ("true", "events", "are true"),
        ("true", "changes", "are told"),
        ("same_day", "changes", "are told on the same day"),
        ("first_clear_day", "changes", "are told by the first day on which their page is usual"),
    ):
        print(f"{total[part]} of {total[whole]} {whole} {words}: {total[part] / total[whole]:.2%}")


if __name__ == "__main__":
    main()
