"""The item that a spider hands to the pipelines, and the flat one that comes out of them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.http import Response

from leadscrawl import clock
from leadscrawl.extraction.analysis import Analysis
from leadscrawl.extraction.leads import Leads
from leadscrawl.extraction.reader import Draft, has_page
from leadscrawl.extraction.reading import Reading
from leadscrawl.extraction.records import Derivation
from leadscrawl.ingest.intake import Intake
from leadscrawl.records.base import plain
from leadscrawl.records.facts import Capture, Snapshot
from leadscrawl.records.readings import OfferValues, Page, Visit

# fmt: off
_OFFER_FIELDS = (
    "name", "price", "regular_price", "currency", "availability", "sku", "gtin", "brand", "image",
)
# fmt: on
_PAGE_FIELDS = ("title", "author", "published", "text", "labels")
PAGE_FIELD = "page"


@dataclass(slots=True)
class PageItem:
    """One answer of a server, on its way into the store. Each pipeline fills in some more."""

    capture: Capture = field(repr=False)
    snapshot: Snapshot | None = field(default=None, repr=False)
    draft: Draft | None = field(default=None, repr=False)
    derivation: Derivation | None = field(default=None, repr=False)
    # The rest is the `site` spider's.
    leads: Leads = field(default_factory=Leads, repr=False)
    layout: str | None = field(default=None, repr=False)  # of a rendered page; few are kept
    is_second_look: bool = False
    on_done: Callable[["PageItem"], None] | None = field(default=None, repr=False)

    @classmethod
    def from_response(cls, response: Response) -> Self:
        return cls(capture_of(response))

    @property
    def reading(self) -> Reading | None:
        """None until it is classified, and for a page that cannot be read."""
        return self.draft.reading if self.draft else None

    @property
    def analysis(self) -> Analysis | None:
        return self.draft.analysis if self.draft else None

    @property
    def gives_item(self) -> bool:
        """Errors, redirects and second looks are stored, but give none."""
        status = self.capture.status
        is_page = status == 304 or (200 <= status < 300 and has_page(self.capture))
        return is_page and not self.is_second_look

    def begin_reading(self, intake: Intake, *, survey: bool = False) -> Draft:
        """Store the snapshot, unless that is done, and give its draft. Blocks."""
        if self.snapshot is None:
            self.snapshot, self.capture = intake.keep(self.capture)
        self.draft = self.draft or intake.draft(self.snapshot, self.capture, survey=survey)
        return self.draft

    def index(self, intake: Intake) -> Derivation:
        """Take the steps that remain, and store the records. Blocks."""
        draft = self.begin_reading(intake)
        self.derivation = intake.index(draft)
        self.leads = draft.read().leads
        return self.derivation

    def report(self) -> None:
        """Tell the spider, once, that the page is indexed or never will be."""
        on_done, self.on_done = self.on_done, None
        if on_done:
            on_done(self)


def page_of(item: Any) -> PageItem | None:
    """A page comes alone, or in the field `page` of a user's own item of any type."""
    page = ItemAdapter(item).get(PAGE_FIELD) if ItemAdapter.is_item(item) else None
    return next((each for each in (item, page) if isinstance(each, PageItem)), None)


def capture_of(response: Response) -> Capture:
    """The answer as the rest of leadscrawl takes it, fetched now."""
    meta = response.request.meta if response.request else {}
    return Capture(
        url=response.url,
        status=response.status,
        headers={
            name.decode("latin-1").lower(): values[-1].decode("latin-1")
            for name, values in response.headers.items()
            if values
        },
        body=response.body,
        fetched_at=clock.now(),
        requested_url=next(iter(meta.get("redirect_urls", ())), None),
        depth=meta.get("depth", 0),
        rendered="playwright" in response.flags,
        problem=meta.get("problem"),
    )


def flat_item(visit: Visit, page: Page | None, offer: OfferValues | None) -> dict[str, Any]:
    """The same keys for every kind of page, with values that any feed can write."""
    item = {
        name: getattr(visit, name) for name in ("url", "site", "kind", "language", "fetched_at")
    }
    item |= {name: getattr(offer, name, None) for name in _OFFER_FIELDS}
    item |= {name: getattr(page, name, None) for name in _PAGE_FIELDS}
    return {name: plain(value) for name, value in item.items()}
