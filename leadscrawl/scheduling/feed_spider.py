"""The spiders that watch a site's feed: between its crawls, and during one."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import timedelta
from typing import Any

from leadscrawl.alerts.evaluation import check_new_mentions
from leadscrawl.alerts.outbox import deliver
from leadscrawl.crawling.feed_state import check_period, unanswered
from leadscrawl.crawling.recorder import recorder_of
from leadscrawl.crawling.walk import Walk
from leadscrawl.errors import LeadscrawlError
from leadscrawl.scheduling.feed_check import FeedCheck
from leadscrawl.spiders.site import SiteSpider

logger = logging.getLogger(__name__)

POLL_SECONDS = 1.0  # between two looks at whether the new articles have been read


class FeedSpider(SiteSpider):
    """Opens a run only if there is something new, and then fetches those articles alone."""

    name = "feed"

    async def start(self) -> AsyncIterator[Any]:
        try:
            self.pages = await FeedCheck(self).new_articles()
        except Exception as error:
            recorder_of(self.crawler).fail(error)
            self.pages = []
        if not self.pages:
            self.walked = True
            return
        async for request in super().start():
            yield request


class FeedWatchingSpider(SiteSpider):
    """A site's usual crawl, which may take hours. New articles go first and are alerted at once."""

    name = "site_and_feed"

    async def start(self) -> AsyncIterator[Any]:
        every = self.leadscrawl_config.timing(self.site).feed_every
        assert every
        watching = asyncio.create_task(self._watch(check_period(every)))
        try:
            async for request in super().start():
                yield request
        finally:
            watching.cancel()
            with suppress(asyncio.CancelledError):
                await watching

    async def _watch(self, period: timedelta) -> None:
        check, seconds = FeedCheck(self), period.total_seconds()
        while not self.walk:
            await asyncio.sleep(POLL_SECONDS)
        while not self.walk.cut_short:
            next_check = time.monotonic() + seconds
            try:
                if urls := await check.new_articles():
                    await self._read_and_alert(self.walk, urls, next_check)
            except LeadscrawlError as error:  # the crawl is of use without its feed
                logger.warning("%s", error)
            await asyncio.sleep(next_check - time.monotonic())

    async def _read_and_alert(self, walk: Walk, urls: list[str], deadline: float) -> None:
        recorder, config = recorder_of(self.crawler), self.leadscrawl_config
        intake = await recorder.intake(walk.frontier.scope.origin)
        for url in urls:
            walk.frontier.insist(url, 1, "given")
        while urls and time.monotonic() < deadline:
            await asyncio.sleep(POLL_SECONDS)
            urls = await recorder.call(unanswered, intake.store, urls)
        await recorder.call(check_new_mentions, intake.store, config, intake.run)
        await recorder.call(deliver, intake.store, config)
