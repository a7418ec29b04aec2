"""Every report by its name, and the one way to run them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from leadscrawl.config.project import Config
from leadscrawl.reports import (
    assortment,
    compare,
    listing,
    mentions,
    offers,
    paths,
    position,
    prices,
    ranks,
    search,
    sentences,
    stories,
)
from leadscrawl.reports.filters import Filters, choice
from leadscrawl.reports.options import Options, PeriodName
from leadscrawl.reports.result import Result
from leadscrawl.reports.scope import Scope
from leadscrawl.store.interface import Store


@dataclass(frozen=True)
class Report:
    """How a report is computed, and its defaults."""

    compute: Callable[[Scope, Options], Result]
    by: tuple[str, ...] = ()  # what its rows can stand for; the first is the default
    period: PeriodName | None = None  # the default, if it has periods


_FACETS = ("category", "language", "country")
REPORTS = {
    "prices": Report(prices.prices, ("product", "site", "country", "keyword", "offer"), "day"),
    "assortment": Report(assortment.assortment, ("site", "country", "product"), "day"),
    "changes": Report(listing.changes, ("product", "offer")),
    "offers": Report(offers.offers, ("product", "offer")),
    "compare": Report(compare.compare, ("offer", "product")),
    "position": Report(position.position, ("product", "site", "shop")),
    "mentions": Report(mentions.mentions, ("site", "keyword", *_FACETS, "topic", "part"), "week"),
    "voice": Report(mentions.voice),
    "words": Report(mentions.words),
    "snippets": Report(mentions.snippets),
    "sentences": Report(sentences.sentences),
    "versions": Report(sentences.versions),
    "stories": Report(stories.stories),
    "suggestions": Report(stories.suggestions),
    "reception": Report(mentions.reception),
    "ranks": Report(ranks.ranks, ("site", "page")),
    "paths": Report(paths.paths, ("site", *_FACETS, "sentiment", "page")),
    "search": Report(search.search, ("all", "product", "page")),
}


def run_report(
    name: str,
    store: Store,
    filters: Filters | None = None,
    options: Options | None = None,
    config: Config | None = None,
) -> Result:
    """One of `REPORTS`, with its defaults for the options that are left out.

    The rows may be read lazily: use them, or call `loaded()`, while the store is open.
    """
    report = REPORTS[choice(name, "report named", REPORTS)]
    options = options or Options()
    by = choice(options.by or report.by[0], "grouping by", report.by) if report.by else None
    options = replace(options, by=by, period=options.period or report.period)
    result = report.compute(Scope(store, filters or Filters(), config or Config()), options)
    inputs = [options.catalogue] if options.catalogue else []
    return replace(result, title=name.capitalize(), config=config, inputs=inputs)
