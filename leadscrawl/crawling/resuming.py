"""Put a walk back as an interrupted run left it."""

from collections.abc import Iterator

from leadscrawl.crawling.frontier import Target
from leadscrawl.crawling.patterns import url_pattern
from leadscrawl.crawling.walk import Walk
from leadscrawl.ingest.intake import Intake
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.readings import Link
from leadscrawl.store.bodies import load_capture
from leadscrawl.store.query import Is


def resume(intake: Intake, walk: Walk) -> None:
    """The run's pages count as asked for, and their links are followed. Blocks."""
    walk.take_over(_done(intake))
    for known in _done(intake):
        _follow(intake, walk, known)


def _done(intake: Intake) -> Iterator[KnownUrl]:
    """Lists with prices are asked for again, since they say which product pages are needed."""
    asked = [Is("site", intake.site), Is("run", intake.run.id)]
    in_order = intake.store.scan(KnownUrl, asked, order=["fetched_at", "url"])
    return (known for known in in_order if not (known.tiles or _is_worth_retrying(known.status)))


def _follow(intake: Intake, walk: Walk, known: KnownUrl) -> None:
    store, page = intake.store, Target(known.url, known.depth, url_pattern(known.url))
    # No record is made of a surveyed page's links, nor of the feeds and next pages in a head.
    has_leads = known.depth == 0 or known.kind in ("category", "listing", "other")
    snapshot = (
        known.content and (has_leads or not known.links) and store.get(Snapshot, known.content)
    )
    if snapshot and (capture := load_capture(store, snapshot)):
        draft = intake.draft(snapshot, capture, survey=True)
        derivation = draft.records()
        walk.planner.follow(page, derivation, draft.read().leads)
    elif walk.planner.follows_links:
        walk.frontier.add_links(store.scan(Link, [Is("url", known.url)]), page)


def _is_worth_retrying(status: int) -> bool:
    return status in (0, 429) or status >= 500
