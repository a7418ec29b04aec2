"""Shape a page's reading and analysis into records, with deterministic ids."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from leadscrawl.clock import utc
from leadscrawl.extraction.analysis import Analysis
from leadscrawl.extraction.mention_records import mention_records
from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.observations import evidence_json, list_observations, page_observations
from leadscrawl.extraction.output import field_rows
from leadscrawl.extraction.reading import Reading
from leadscrawl.html.links import anchors
from leadscrawl.records.base import columns, plain, record_id
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.mentions import MentionVersion
from leadscrawl.records.readings import Derived, Link, Observation, Page, PageKind, Visit
from leadscrawl.shops.lists.platforms import Answer
from leadscrawl.urls import destination, site_of

MAX_LABELS = 100  # "label=value" keywords of a record; `fields` keeps all of them
MAX_LABEL_LENGTH = 200
MAX_TITLE_LENGTH = 1000


@dataclass(slots=True)
class Derivation:
    """All that one snapshot yields."""

    snapshot: Snapshot
    visit: Visit
    page: Page | None = None
    observations: list[Observation] = field(default_factory=list)
    mentions: Sequence[MentionVersion] = ()
    links: list[Link] = field(default_factory=list)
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


def derive(
    snapshot: Snapshot, reading: Reading, analysis: Analysis, stamp: str, setup: str
) -> Derivation:
    """The records of a page that was read. `stamp` and `setup` are those of its reader."""
    visit = _visit(snapshot, stamp, reading.kind, reading.model)
    visit.language, visit.country = analysis.language, analysis.country
    visit.template = reading.match.template.id if reading.match else None
    if reading.kind in ("blocked", "gone"):
        return Derivation(snapshot, visit)
    shared = {name: getattr(visit, name) for name in columns(Derived) if name != "id"}
    page = _page(reading, analysis, stamp, shared)
    visit.page = page.id
    return Derivation(
        snapshot,
        visit,
        page,
        page_observations(reading.product, reading.misread, page, snapshot, visit, setup)
        if reading.product
        else list_observations(reading.entries, "list", snapshot, visit, setup),
        mention_records(analysis.findings, page, visit),
        _links(reading, analysis, visit),
    )


def derive_answer(
    snapshot: Snapshot, answer: Answer, model: SiteModel | None, stamp: str, setup: str
) -> Derivation:
    """The records of a page of a platform's list of products."""
    visit = _visit(snapshot, stamp, "category", model)
    if model:
        visit.language, visit.country = model.metadata.language, model.metadata.country
    observations = list_observations(answer.entries, "platform", snapshot, visit, setup)
    return Derivation(snapshot, visit, observations=observations)


def _visit(snapshot: Snapshot, stamp: str, kind: PageKind, model: SiteModel | None) -> Visit:
    visit = replace(bare_visit(snapshot, stamp), kind=kind)
    if model:
        visit.model, visit.category = model.version, model.profile.category
    return visit


def _links(reading: Reading, analysis: Analysis, visit: Visit) -> list[Link]:
    # Spelled out, since a page has hundreds of links and `**` would take most of their time.
    return [
        Link(
            id=record_id(visit.url, anchor.url),
            snapshot=visit.snapshot,
            site=visit.site,
            url=visit.url,
            fetched_at=visit.fetched_at,
            kind=visit.kind,
            category=visit.category,
            country=visit.country,
            language=visit.language,
            target=anchor.url,
            target_site=site_of(anchor.url),
            leads_to=destination(anchor.url),
            anchor=anchor.text,
            sentiment=analysis.link_sentiment.get(anchor.url),
            nofollow=anchor.nofollow,
            navigation=anchor.navigation,
        )
        for anchor in anchors(reading.document)
        if anchor.url != visit.url
    ]


def _page(reading: Reading, analysis: Analysis, stamp: str, shared: dict[str, Any]) -> Page:
    page = Page(
        id="",
        stamp=stamp,
        canonical=reading.document.canonical,
        title=reading.document.title or None,
        topic=analysis.topic,
        sentiment=analysis.sentiment,
        template=reading.match.template.id if reading.match else None,
        fields=field_rows(reading),
        labels=_labels(reading),
        extras=analysis.extras,
        **shared,
    )
    if article := reading.article:
        page.title, page.text, page.author = article.title, article.body, article.author
        page.published, page.updated = _moment(article.date), _moment(article.updated)
        page.comments = plain(article.comments)
        page.fingerprint, page.evidence = article.fingerprint, evidence_json(article.evidence)
    elif product := reading.product:
        page.title, page.text = product.name, product.description
        page.comments = plain(product.reviews)
    page.title = page.title and page.title[:MAX_TITLE_LENGTH]
    # Rotating teasers and "3 hours ago" are no new version.
    remarks = [comment["text"] for comment in page.comments or []]
    data_sheet = [] if reading.article else page.labels
    page.id = record_id(page.url, page.kind, page.title, page.text, remarks, data_sheet)
    return page


def _labels(reading: Reading) -> list[str]:
    found = reading.match.fields if reading.match else []
    pairs = (f"{f.name or f.label}={f.value}" for f in found if f.label and not f.in_list)
    return list(dict.fromkeys(p for p in pairs if len(p) <= MAX_LABEL_LENGTH))[:MAX_LABELS]


def _moment(date: str | None) -> datetime | None:
    try:
        return utc(datetime.fromisoformat(date)) if date else None
    except (ValueError, OverflowError):
        return None
