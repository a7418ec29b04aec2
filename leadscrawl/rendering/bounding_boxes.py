"""Bounding boxes for the Labeller, taken beside the crawl for a few pages of each template."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable

from leadscrawl.crawling.items import PageItem
from leadscrawl.crawling.recorder import Recorder
from leadscrawl.errors import LeadscrawlError
from leadscrawl.ingest.intake import Intake
from leadscrawl.records.facts import Capture, Snapshot
from leadscrawl.records.readings import Visit
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In, Is, Not

PAGES_PER_TEMPLATE = 3
MAX_TEMPLATES = 4  # in one crawl; the next one takes the rest
MAX_PLAIN_TEMPLATES = 1  # of those, with neither products nor articles
# Fewer like pages teach no template, so they are not worth starting a browser for.
MIN_PAGES = {"product": 5, "article": 5, "other": 10}
_RECENT_SNAPSHOTS = 500


Measure = Callable[[Capture], Awaitable[str | None]]


def measured_templates(store: Store, site: str) -> set[str]:
    """The site's templates that have boxes already."""
    boxed = [Is("site", site), Not(Is("layout", None))]
    recent = store.scan(Snapshot, boxed, order=["-fetched_at"], limit=_RECENT_SNAPSHOTS)
    return {_group(visit) for visit in store.scan(Visit, [In("id", [s.id for s in recent])])}


def _group(visit: Visit) -> str:
    """Until the site has a model that fits, a page's kind stands in for its template."""
    return visit.template or visit.kind or ""


class BoxTaker:
    """Picks pages from those that a crawl reads, and stores their boxes with their snapshots."""

    def __init__(
        self, recorder: Recorder, intake: Intake, measure: Measure, measured: set[str]
    ) -> None:
        self.recorder, self.intake, self.measure = recorder, intake, measure
        self._measured = measured
        self._seen: Counter[str] = Counter()
        self._samples: defaultdict[str, list[PageItem]] = defaultdict(list)
        self._kinds: list[str] = []
        self._tasks: list[asyncio.Task[None]] = []

    def consider(self, item: PageItem, pattern: str) -> None:
        assert item.derivation
        visit = item.derivation.visit
        kind = visit.kind or ""
        if kind not in MIN_PAGES or _group(visit) in self._measured or not self._has_room(kind):
            return
        group = pattern if _group(visit) == "other" else _group(visit)
        self._seen[group] += 1
        # The last pages before the threshold, so that few are ever held in memory.
        if self._seen[group] > MIN_PAGES[kind] - PAGES_PER_TEMPLATE:
            self._samples[group].append(item)
        if self._seen[group] == MIN_PAGES[kind]:
            self._measured.add(_group(visit))
            self._kinds.append(kind)
            self._tasks.append(asyncio.create_task(self._measure(self._samples.pop(group))))

    async def finish(self) -> None:
        await asyncio.gather(*self._tasks)

    def _has_room(self, kind: str) -> bool:
        if kind == "other" and self._kinds.count(kind) >= MAX_PLAIN_TEMPLATES:
            return False
        return len(self._kinds) < MAX_TEMPLATES

    async def _measure(self, items: list[PageItem]) -> None:
        for item in items:
            layout = item.layout or await self.measure(item.capture)
            if not (layout and item.snapshot):
                return  # the template is labelled from its structure, and tried again next crawl
            try:
                await self.recorder.call(self.intake.add_layout, item.snapshot, layout)
            except LeadscrawlError as error:
                self.recorder.fail(error)
                return
            self.recorder.crawler.stats.inc_value("rendering/measured")
