"""Shape a page's result into records, with deterministic ids."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from leadscrawl.extraction.mention_records import mention_records
from leadscrawl.extraction.observations import list_observations, page_observations
from leadscrawl.extraction.results import PageResult
from leadscrawl.records.base import columns, record_id
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.mentions import MentionVersion
from leadscrawl.records.readings import Derived, LastReading, Link, Observation, Page, Visit
from leadscrawl.urls import destination, site_of


@dataclass(slots=True)
class Derivation:
    """All that one snapshot yields."""

    snapshot: Snapshot
    visit: Visit
    page: Page | None = None
    observations: list[Observation] = field(default_factory=list)
    mentions: Sequence[MentionVersion] = ()
    links: list[Link] = field(default_factory=list)
    last_reading: LastReading | None = None  # to spare the address's next snapshot its reading
    # What indexing found, for the crawl to act on.
    surprising: bool = False  # the page deserves a second look
    to_confirm: list[str] = field(default_factory=list)  # products whose tile is new or differs

    @property
    def offer(self) -> Observation | None:
        """The main offer, if the snapshot is a product's page."""
        return self.observations[0] if self.visit.kind == "product" and self.observations else None


def bare_visit(snapshot: Snapshot, stamp: str = "", problem: str | None = None) -> Visit:
    return Visit(
        id=snapshot.id,
        snapshot=snapshot.id,
        site=snapshot.site,
        url=snapshot.url,
        fetched_at=snapshot.fetched_at,
        run=snapshot.run,
        status=snapshot.status,
        requested_url=snapshot.requested_url,
        stamp=stamp,
        problem=problem or snapshot.problem,
    )


def derive(snapshot: Snapshot, result: PageResult, stamp: str, setup: str) -> Derivation:
    """The snapshot's records. `stamp` and `setup` are those of the reader that gave the result."""
    visit = bare_visit(snapshot, stamp, result.problem)
    for name in ("kind", "model", "category", "template", "language", "country"):
        setattr(visit, name, getattr(result, name))
    derivation = Derivation(snapshot, visit, links=_links(result, visit))
    if result.page:
        shared = {name: getattr(visit, name) for name in columns(Derived) if name != "id"}
        derivation.page = replace(result.page, stamp=stamp, **shared)
        visit.page = derivation.page.id
        derivation.mentions = mention_records(result.findings, derivation.page, visit)
    derivation.observations = (
        page_observations(result.product, result.misread, derivation.page, snapshot, visit, setup)
        if result.product and derivation.page
        else list_observations(result.entries, result.source, snapshot, visit, setup)
    )
    return derivation


def _links(result: PageResult, visit: Visit) -> list[Link]:
    # Spelled out, since a page has hundreds of links and `**` would take most of their time.
    return [
        Link(
            id=record_id(visit.url, target),
            snapshot=visit.snapshot,
            site=visit.site,
            url=visit.url,
            fetched_at=visit.fetched_at,
            kind=visit.kind,
            category=visit.category,
            country=visit.country,
            language=visit.language,
            target=target,
            target_site=site_of(target),
            leads_to=destination(target),
            anchor=anchor,
            sentiment=sentiment,
            nofollow=nofollow,
            navigation=navigation,
        )
        for target, anchor, sentiment, nofollow, navigation in result.links
    ]
