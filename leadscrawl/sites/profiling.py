"""Decide what a site is, and which of its pages are of which kind."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from leadscrawl.config.learning import LearningSettings
from leadscrawl.html.document import Document
from leadscrawl.kinds.classifier import KINDS
from leadscrawl.kinds.clusters import learn_clusters
from leadscrawl.kinds.deciding import is_dated, own_scores, site_scores
from leadscrawl.kinds.model import Profile, Settled, Tally
from leadscrawl.kinds.outline import leads_away
from leadscrawl.kinds.own_prices import page_prices
from leadscrawl.kinds.patterns import url_pattern
from leadscrawl.kinds.platforms import platform_kind
from leadscrawl.kinds.rules import SIGN, best
from leadscrawl.records.base import record_id
from leadscrawl.records.readings import PageKind
from leadscrawl.sites.categories import site_category
from leadscrawl.sites.languages import learn_languages
from leadscrawl.urls import absolute, url_key
from leadscrawl.wrappers.model import Sample

SETTLED_PAGES = 8  # with fewer, a second kind of page in the template may not have been drawn
# Fewer do if their platform gives them one name, and each one's kind leads by such log-odds.
SURE_PAGES, SURE_LEAD = 3, 8
DATED_SHARE = 0.85


def learn_profile(
    samples: Sequence[Sample], settings: LearningSettings, signals: frozenset[str] = frozenset()
) -> Profile:
    """`signals` is what the crawl found beside pages: "feed", "news-sitemap".

    Pages are first judged one by one. What most pages of a template, URL pattern or cluster are
    then helps to judge the doubtful ones.
    """
    if not samples:
        return Profile()
    # In an order of their own, so that the first m are a draw and the input's order is no matter.
    samples = sorted(samples, key=lambda sample: _lot(sample.document))
    examined, spared = _spare_named(samples)
    documents = [sample.document for sample in examined]
    found = dict(zip(documents, _first_kinds(examined), strict=True))
    pages = [(s.document, found.get(s.document) or spared[s.document]) for s in samples]
    kinds = [kind for _, kind in pages]
    articles = [document for document, kind in found.items() if kind == "article"]
    category, evidence = site_category(pages, articles, settings, signals)
    goods = [
        (document, kind) for document, kind in found.items() if kind in ("product", "category")
    ]
    dated = [is_dated(document) for document, kind in pages if kind == "article"]
    profile = Profile(
        category=category,
        evidence=tuple(evidence),
        clusters=learn_clusters(goods) if category == "shop" else (),
        templates=_tallies((s.match.template.id if s.match else None for s in samples), kinds),
        url_patterns=_tallies((url_pattern(document.url) for document, _ in pages), kinds),
        languages=learn_languages(s for s, k in zip(samples, kinds, strict=True) if k != "article"),
        dates_articles=len(dated) >= SETTLED_PAGES and fmean(dated) >= DATED_SHARE,
    )
    return profile.model_copy(update={"settled": _settled(examined, profile)})


def examine_ahead(documents: Sequence[Document]) -> None:
    """Judge the pages that `learn_profile` will judge whatever their templates. They keep it."""
    seen: Counter[str | None] = Counter()
    for document in sorted(documents, key=_lot):
        seen[named := platform_kind(document)] += 1
        if seen[named] <= SETTLED_PAGES or named not in KINDS:
            own_scores(document)


def _lot(document: Document) -> str:
    return record_id(document.url.split("/", 3)[-1])


def _spare_named(samples: Sequence[Sample]) -> tuple[list[Sample], dict[Document, PageKind]]:
    """The samples to examine, and the kinds of the rest.

    Once enough pages of a template proved to be what their platform calls them, it is believed.
    """
    examined, spared = [], {}
    verdicts: dict[tuple[str, str | None], list[PageKind]] = defaultdict(list)
    for sample in samples:
        named = platform_kind(sample.document)
        seen = verdicts[sample.match.template.id, named] if sample.match else []
        if len(seen) >= SETTLED_PAGES and set(seen) == {named}:
            spared[sample.document] = seen[0]
        else:
            seen.append(best(own_scores(sample.document)))
            examined.append(sample)
    return examined, spared


def _first_kinds(samples: list[Sample]) -> list[PageKind]:
    """A page that a category's priced tile links to is likely a product's, whatever its looks."""
    documents = [sample.document for sample in samples]
    scores = [site_scores(sample.document, Profile(), sample.match) for sample in samples]
    offered = {
        target
        for document, scored in zip(documents, scores, strict=True)
        if best(scored) == "category"
        for target in _tile_targets(document)
    }
    for document, scored in zip(documents, scores, strict=True):
        scored["product"] += SIGN * (url_key(document.url) in offered)
    return [best(scored) for scored in scores]


def _tile_targets(document: Document) -> list[str]:
    links = (next(filter(leads_away, tile.iter("a")), None) for tile in page_prices(document).tiles)
    urls = (absolute(document.base_url, a.get("href", "")) for a in links if a is not None)
    return [url_key(url) for url in urls if url]


def _tallies(groups: Iterable[str | None], kinds: list[PageKind]) -> dict[str, Tally]:
    """A group of one page would only repeat that page's own verdict."""
    tallies: dict[str, Counter[PageKind]] = defaultdict(Counter)
    for group, kind in zip(groups, kinds, strict=True):
        if group is not None:
            tallies[group][kind] += 1
    return {g: dict(sorted(t.items())) for g, t in sorted(tallies.items()) if t.total() > 1}


def _settled(samples: Sequence[Sample], profile: Profile) -> tuple[Settled, ...]:
    groups: dict[tuple[str, str], list[tuple[str, PageKind]]] = defaultdict(list)
    doubted: set[tuple[str, str]] = set()
    for sample in samples:
        if sample.match:
            document = sample.document
            scores = site_scores(document, profile, sample.match)
            key = (sample.match.template.id, platform_kind(document) or "")
            groups[key].append((url_pattern(document.url), best(scores)))
            second, first = sorted(scores.values())[-2:]
            if first - second < SURE_LEAD:
                doubted.add(key)
    found = []
    for (template, platform), pages in sorted(groups.items()):
        kind, count = Counter(kind for _, kind in pages).most_common()[0]
        mixed = {pattern for pattern, own in pages if own != kind}
        patterns = [pattern for pattern, _ in pages if pattern not in mixed]
        is_sure = bool(platform) and not mixed and (template, platform) not in doubted
        enough = SURE_PAGES if is_sure else SETTLED_PAGES
        if len(patterns) >= enough and (count == len(pages) or platform != kind):
            found.append(
                Settled(
                    template=template,
                    platform=platform or None,
                    url_patterns=tuple(sorted(set(patterns))),
                    kind=kind,
                )
            )
    return tuple(found)
