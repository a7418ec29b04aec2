"""Peak memory of a first crawl of 130 pages that each have a menu of 3,000 links. Linux only.

python benchmarks/large_menu.py [COMMAND]

COMMAND is another installation's `leadscrawl`, as a baseline. Memory is the sum of the resident
sizes of all of the crawl's processes, so what they share counts several times.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from made_up_shop import MadeUpShop


def resident_kilobytes(process):
    """With its descendants."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{process}/status").read_text().split("VmRSS:")[1].split()[0])
        lists = Path(f"/proc/{process}/task").glob("*/children")
        return own + sum(resident_kilobytes(c) for each in lists for c in each.read_text().split())
    return 0


def peak_megabytes(command, url):
    with tempfile.TemporaryDirectory() as folder:
        crawl = [*command, "crawl", url, "--delay=0", "--render=never"]
        process, peak = subprocess.Popen(crawl, cwd=folder), 0
        while process.poll() is None:
            peak = max(peak, resident_kilobytes(process.pid))
            time.sleep(0.05)
    assert process.returncode == 0
    return peak / 1024


if __name__ == "__main__":
    start = MadeUpShop(126, menu_links=3000).serve()
    print(f"{peak_megabytes([sys.executable, '-m', 'leadscrawl'], start):.0f} MB")
    for baseline in sys.argv[1:]:
        print(f"{baseline}: {peak_megabytes([baseline], start):.0f} MB")
