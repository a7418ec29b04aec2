"""What earlier crawls left in the store, from which a crawl starts or resumes."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from leadscrawl.crawling.declared_links import head_leads
from leadscrawl.crawling.frontier import Frontier, Target
from leadscrawl.crawling.known import Known
from leadscrawl.crawling.patterns import url_pattern
from leadscrawl.crawling.walk import Walk
from leadscrawl.ingest.intake import Intake
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.facts import Run, Snapshot
from leadscrawl.records.readings import Alias, Link
from leadscrawl.store.bodies import load_capture
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, Is


@dataclass(frozen=True, slots=True)
class Memory:
    site: str
    known: dict[str, Known]  # by URL
    last_crawl: datetime | None


def recall(store: Store, site: str) -> Memory:
    here = [Is("site", site)]
    ended = store.first(Run, here, order=["-finished_at"])
    known = {known.url: Known.of(known) for known in store.scan(KnownUrl, here)}
    return Memory(site, known, ended.started_at if ended and ended.finished_at else None)


def seed_products(store: Store, site: str, frontier: Frontier) -> None:
    """One address of each known product comes first, the longest unseen before the others.

    So a budget that is too small for all of them still gets round to each.
    """
    products = {a.url: a.product for a in store.scan(Alias, [Is("site", site), Between("url")])}
    addresses = sorted(
        (known.kind != "product", len(known.url), known.url, known.fetched_at, known.depth)
        for known in store.scan(KnownUrl, [Is("site", site), Is("was_product", True)])
    )
    best: dict[str, tuple[datetime, str, int]] = {}
    for *_, url, fetched_at, depth in addresses:
        best.setdefault(products.get(url, url), (fetched_at, url, depth))
    for _, url, depth in sorted(best.values()):
        frontier.add(url, depth, "known")
    for *_, url, _, depth in addresses:
        frontier.add(url, depth)


def resume(intake: Intake, walk: Walk) -> None:
    """Put the walk back as the run left it."""
    walk.take_over(_done(intake))
    for known in _done(intake):
        _follow(intake, walk, known)


def _done(intake: Intake) -> Iterator[KnownUrl]:
    asked = [Is("site", intake.site), Is("run", intake.run.id)]
    in_order = intake.store.scan(KnownUrl, asked, order=["fetched_at", "url"])
    return (known for known in in_order if not _is_worth_retrying(known.status))


def _follow(intake: Intake, walk: Walk, known: KnownUrl) -> None:
    store, frontier = intake.store, walk.frontier
    page = Target(known.url, known.depth, url_pattern(known.url))
    frontier.add_links(store.scan(Link, [Is("url", known.url)]), page)
    # No record is made of a surveyed page's links, nor of the feeds and next pages in a head.
    has_leads = known.depth == 0 or known.kind in ("category", "listing", "other")
    snapshot = (
        known.content and (has_leads or not known.links) and store.get(Snapshot, known.content)
    )
    if snapshot and (capture := load_capture(store, snapshot)):
        draft = intake.draft(snapshot, capture, survey=True)
        frontier.add_links(draft.records().links, page)
        if draft.document:
            head_leads(draft.document, known.kind).hand_to(frontier, walk.sources, page)


def _is_worth_retrying(status: int) -> bool:
    return status in (0, 429) or status >= 500
