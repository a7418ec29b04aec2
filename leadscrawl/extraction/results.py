"""All that reading a page gave, as plain data: it outlives the tree, and can be kept or sent."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from leadscrawl.clock import utc
from leadscrawl.extraction.analysis import Analysis, FoundMention
from leadscrawl.extraction.leads import Leads, find_leads
from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.observations import evidence_json
from leadscrawl.extraction.output import field_rows
from leadscrawl.extraction.reading import Reading
from leadscrawl.html.links import anchors
from leadscrawl.records.base import plain, record_id
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.readings import OfferSource, Page, PageKind, SiteCategory
from leadscrawl.shops.lists.entries import ListEntry
from leadscrawl.shops.lists.platforms import Answer
from leadscrawl.shops.product import Product

MAX_LABELS = 100  # "label=value" keywords of a record; `fields` keeps all of them
MAX_LABEL_LENGTH = 200
MAX_TITLE_LENGTH = 1000


class FoundLink(NamedTuple):
    target: str
    anchor: str
    sentiment: float | None
    nofollow: bool
    navigation: bool


@dataclass(slots=True, kw_only=True)
class PageResult:
    """It gives the records of any snapshot that has the same content."""

    kind: PageKind | None = None
    problem: str | None = None  # why the page could not be read
    model: int | None = None
    category: SiteCategory | None = None
    template: str | None = None
    language: str | None = None
    country: str | None = None
    page: Page | None = None
    product: Product | None = None
    misread: dict[str, str | None] = field(default_factory=dict)
    entries: list[ListEntry] = field(default_factory=list)
    source: OfferSource = "list"  # of the entries
    findings: list[FoundMention] = field(default_factory=list)
    links: list[FoundLink] = field(default_factory=list)
    leads: Leads = field(default_factory=Leads)


def page_result(snapshot: Snapshot, reading: Reading, analysis: Analysis) -> PageResult:
    """Of a page that was read and analysed."""
    result = _result(reading.kind, reading.model)
    result.language, result.country = analysis.language, analysis.country
    result.template = reading.match.template.id if reading.match else None
    if reading.kind not in ("blocked", "gone"):
        result.page, result.findings = _page(snapshot, reading, analysis), analysis.findings
        result.product, result.misread = reading.product, reading.misread
        result.entries, result.leads = reading.entries, find_leads(reading, None)
        result.links = [
            FoundLink(a.url, a.text, analysis.link_sentiment.get(a.url), a.nofollow, a.navigation)
            for a in anchors(reading.document)
            if a.url != snapshot.url
        ]
    return result


def answer_result(answer: Answer, model: SiteModel | None) -> PageResult:
    """Of a page of a platform's list of products."""
    result = _result("category", model)
    if model:
        result.language, result.country = model.metadata.language, model.metadata.country
    result.entries, result.source = answer.entries, "platform"
    result.leads = find_leads(None, answer)
    return result


def _result(kind: PageKind, model: SiteModel | None) -> PageResult:
    if model is None:
        return PageResult(kind=kind)
    return PageResult(kind=kind, model=model.version, category=model.profile.category)


def _page(snapshot: Snapshot, reading: Reading, analysis: Analysis) -> Page:
    page = Page(
        id="",
        snapshot=snapshot.id,
        site=snapshot.site,
        url=snapshot.url,
        fetched_at=snapshot.fetched_at,
        kind=reading.kind,
        canonical=reading.document.canonical,
        title=reading.document.title or None,
        topic=analysis.topic,
        sentiment=analysis.sentiment,
        template=reading.match.template.id if reading.match else None,
        fields=field_rows(reading),
        labels=_labels(reading),
        extras=analysis.extras,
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
