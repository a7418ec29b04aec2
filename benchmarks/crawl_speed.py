"""A whole first crawl, beside a spider that only follows links with the stock LinkExtractor.

python benchmarks/crawl_speed.py EVALUATION [SHOP...]

EVALUATION is the folder with replay.py and sets/. Times include starting the process; CPU time
includes the browser's.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from replaying import chosen_shops, crawl_command, replayed

BASELINE = """
import sys
from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor

class Follow(Spider):
    name = "follow"
    start_urls = [sys.argv[1]]
    allowed_domains = ["127.0.0.1"]
    extractor = LinkExtractor()

    def parse(self, response):
        if isinstance(response, HtmlResponse):
            yield from response.follow_all(self.extractor.extract_links(response))

process = AsyncCrawlerProcess(
    {"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
)
process.crawl(Follow)
process.start()
"""


def timed(command: list[str]) -> str:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    wall_before, cpu_before = time.perf_counter(), cpu()
    subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
    return f"{time.perf_counter() - wall_before:.1f} ({cpu() - cpu_before:.1f})"


def compare(evaluation: Path, shop: str) -> None:
    with replayed(evaluation, shop) as url, tempfile.TemporaryDirectory() as folder:
        times = [
            timed([sys.executable, "-c", BASELINE, url]),
            timed(crawl_command(url, Path(folder, "whole.db"))),
            timed([*crawl_command(url, Path(folder, "plain.db")), "--render", "never"]),
        ]
    print(f"| {shop} | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    print("| Seconds (CPU) | Links only | leadscrawl | leadscrawl --render never |")
    print("|---|---|---|---|", flush=True)
    for name in chosen_shops(sys.argv[2:]):
        compare(Path(sys.argv[1]), name)
