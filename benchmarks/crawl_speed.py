"""A whole first crawl, beside a spider that only follows links with the stock LinkExtractor.

python benchmarks/crawl_speed.py EVALUATION [SHOP...]

EVALUATION is the folder with replay.py and sets/. Times include starting the process; CPU time
includes the browser's. Both sides run from cached bytecode, as installed programs do.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from replaying import chosen_shops, crawl_command, replayed

from leadscrawl.records.facts import Snapshot
from leadscrawl.store import open_store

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
crawler = process.create_crawler(Follow)
process.crawl(crawler)
process.start()
print(crawler.stats.get_value("downloader/request_count"))
"""


def timed(command: list[str]) -> tuple[str, str]:
    """The seconds, and what it printed."""

    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    wall_before, cpu_before = time.perf_counter(), cpu()
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()
    return f"{time.perf_counter() - wall_before:.1f} ({cpu() - cpu_before:.1f})", printed


def compare(evaluation: Path, shop: str) -> str:
    with replayed(evaluation, shop) as url, tempfile.TemporaryDirectory() as folder:
        baseline, requests = timed([sys.executable, "-c", BASELINE, url])
        plain, _ = timed([*crawl_command(url, Path(folder, "plain.db")), "--render", "never"])
        whole, _ = timed(crawl_command(url, Path(folder, "whole.db")))
        with open_store(Path(folder, "plain.db")) as store:
            pages = store.count(Snapshot)
    return f"| {shop} | {requests} | {baseline} | {pages} | {plain} | {whole} |"


if __name__ == "__main__":
    print("| Seconds (CPU) | Requests | Links only | Pages | --render never | With Chromium |")
    print("|---|---|---|---|---|---|", flush=True)
    evaluation, shops = Path(sys.argv[1]), chosen_shops(sys.argv[2:])
    with tempfile.TemporaryDirectory() as bytecode:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", bytecode)
        compare(evaluation, shops[0])  # fills the cache
        for name in shops:
            print(compare(evaluation, name), flush=True)
