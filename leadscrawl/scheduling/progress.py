"""Show on standard error how far each crawl is."""

import asyncio
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from scrapy.crawler import CrawlerRunnerBase

from leadscrawl.spiders.site import SiteSpider

BAR_SECONDS = 0.2
LINE_SECONDS = 60  # where standard error is a file or a pipe


@contextmanager
def show_progress(process: CrawlerRunnerBase) -> Iterator[None]:
    def spiders() -> list[SiteSpider]:
        return [c.spider for c in process.crawlers if isinstance(c.spider, SiteSpider)]

    with (_bars if sys.stderr.isatty() else _lines)(spiders):
        yield


@contextmanager
def _lines(spiders: Callable[[], list[SiteSpider]]) -> Iterator[None]:
    def show() -> None:
        for spider in spiders():
            done, total, doing = _state(spider)
            print(f"{spider.site}: {done} of {total} pages, {doing}", file=sys.stderr)

    with _every(LINE_SECONDS, show):
        yield


@contextmanager
def _bars(spiders: Callable[[], list[SiteSpider]]) -> Iterator[None]:
    from rich import progress
    from rich.console import Console

    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[doing]}"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    tasks: dict[SiteSpider, progress.TaskID] = {}

    def show() -> None:
        running = spiders()
        for spider in tasks.keys() - set(running):
            bars.remove_task(tasks.pop(spider))
        for spider in running:
            done, total, doing = _state(spider)
            if spider not in tasks:
                tasks[spider] = bars.add_task(spider.site, total=total, doing=doing)
            bars.update(
                tasks[spider], description=spider.site, completed=done, total=total, doing=doing
            )

    stderr = sys.stderr
    with bars, _every(BAR_SECONDS, show), _logging_to_current_stderr(stderr):
        yield


@contextmanager
def _logging_to_current_stderr(real: object) -> Iterator[None]:
    """While bars are shown, `sys.stderr` prints above them; log handlers hold the real one."""
    streams = [h for h in logging.root.handlers if isinstance(h, logging.StreamHandler)]
    handlers = [handler for handler in streams if handler.stream is real]
    for handler in handlers:
        handler.setStream(sys.stderr)
    try:
        yield
    finally:
        for handler in handlers:
            handler.setStream(real)


@contextmanager
def _every(seconds: float, show: Callable[[], None]) -> Iterator[None]:
    loop = asyncio.get_event_loop()
    timer: asyncio.TimerHandle

    def tick() -> None:
        nonlocal timer
        timer = loop.call_later(seconds, tick)
        show()

    timer = loop.call_later(seconds, tick)
    try:
        yield
    finally:
        timer.cancel()


def _state(spider: SiteSpider) -> tuple[int, int, str]:
    walk = spider.walk
    if walk is None:
        return 0, 1, "connecting"
    total = min(walk.asked + walk.frontier.waiting, walk.settings.max_pages)
    doing = "finishing" if spider.walked else f"{walk.finds} product and article pages"
    return walk.asked - walk.in_hand, total, doing
