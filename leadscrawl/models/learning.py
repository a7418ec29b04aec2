"""Learn one site: its templates, what it is, and where its values sit."""

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Protocol, TypeVar

from leadscrawl.articles.learning import learn_articles
from leadscrawl.config.learning import LearningSettings
from leadscrawl.errors import LimitError
from leadscrawl.extraction.analysis import Analyser
from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.reading import read_page
from leadscrawl.html.document import Document
from leadscrawl.kinds.deciding import obstacle, page_kind
from leadscrawl.models.sampling import SampleSize
from leadscrawl.shops.learning import learn_shop
from leadscrawl.shops.lists.learning import learn_lists
from leadscrawl.shops.reading import read_product
from leadscrawl.sites.profiling import examine_ahead, learn_profile
from leadscrawl.wrappers.induction import learn_templates
from leadscrawl.wrappers.matching import match_template
from leadscrawl.wrappers.model import Sample

T = TypeVar("T")
R = TypeVar("R")

TILE_TEACHERS = 40  # product pages whose prices show which of a tile's amounts is the price
METADATA_PAGES = 30  # enough to settle a site's language, topic and markets


class Both(Protocol):
    def __call__(self, first: Callable[[], T], second: Callable[[], R], /) -> tuple[T, R]: ...


def _in_turn(first: Callable[[], T], second: Callable[[], R]) -> tuple[T, R]:
    return first(), second()


@contextmanager
def _uncollected() -> Iterator[None]:
    """Nearly all that learning makes is kept to its end, so looking for garbage is lost time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_uncollected()
def learn_site(
    site: str,
    documents: Sequence[Document],
    settings: LearningSettings,
    signals: frozenset[str] = frozenset(),
    both: Both = _in_turn,
) -> SiteModel | None:
    """None if no more than `n` of the pages are real content: block pages teach nothing.

    `both` runs two independent steps, and may give the first to another process.
    """
    usable = [d for d in documents if d.capture.status == 200 and obstacle(d) is None]
    if len(usable) <= settings.n:
        return None
    templates, _ = both(lambda: learn_templates(usable), lambda: examine_ahead(usable))
    samples = [Sample(document, match_template(document, templates)) for document in usable]
    profile = learn_profile(samples, settings, signals)
    kinds = [(sample, page_kind(sample.document, profile, sample.match)) for sample in samples]
    products = [sample for sample, kind in kinds if kind == "product"]
    articles = [sample for sample, kind in kinds if kind == "article"]
    others = [sample for sample, kind in kinds if kind != "article"]
    written, shop = (both if products and articles else _in_turn)(
        lambda: learn_articles(articles, others) if articles else None,
        lambda: learn_shop(products) if products else None,
    )
    lists = None
    if profile.category == "shop" or any(kind == "category" for _, kind in kinds):
        listing = [s.document for s, kind in kinds if kind in ("category", "listing", "other")]
        read = {
            s.document.url: read_product(s.document, shop, s.match)
            for s in products[:TILE_TEACHERS]
        }
        lists = learn_lists(listing, read)
    return SiteModel(
        site=site,
        profile=profile,
        templates=tuple(templates),
        shop=shop,
        lists=lists,
        articles=written,
    )


def with_metadata(
    model: SiteModel,
    documents: Sequence[Document],
    analyser: Analyser,
    lookups: Mapping[str, str] | None = None,
) -> SiteModel:
    """The model with what the site-level plugins say of the site."""
    readings = [read_page(d, model) for d in documents[:METADATA_PAGES] if obstacle(d) is None]
    return model.model_copy(update={"metadata": analyser.site(model.site, readings, lookups)})


@_uncollected()
def parse_sample(
    pages: Iterable[T], parse: Callable[[T], Document | None]
) -> list[tuple[T, Document]]:
    """As many as fit in memory. Pages past a limit are left out; reading them reports it."""
    sample: list[tuple[T, Document]] = []
    size = SampleSize()
    for page in pages:
        if size.is_full:
            break
        with suppress(LimitError):
            if document := parse(page):
                sample.append((page, document))
                size.add(document.capture.body)
    return sample
