"""What the crawl benchmarks share: a replayed shop, and a first crawl of it."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# The distinct products that links reach in each archive.
SHOPS = {
    "argon40.com.br": 56,
    "smullinsupply.com": 127,
    "grandrivertea.ca": 89,
    "ceramikaac.com": 93,
    "kudasai-sushi": 55,
}


def chosen_shops(prefixes: list[str]) -> list[str]:
    return [shop for shop in SHOPS if shop.startswith(tuple(prefixes or [""]))]


@contextmanager
def replayed(evaluation: Path, shop: str) -> Iterator[str]:
    """The start URL of the shop, served on loopback."""
    archive = evaluation / "sets" / "shops" / f"{shop}.warc.xz"
    command = [sys.executable, evaluation / "replay.py", archive]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def crawl_command(url: str, store: Path) -> list[str]:
    return [sys.executable, "-m", "leadscrawl", "crawl", url, "--delay", "0", "--store", str(store)]
