"""Tell shops, news sites, blogs and other sites apart."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean

from leadscrawl import lexicons
from leadscrawl.config.learning import LearningSettings
from leadscrawl.html import markup
from leadscrawl.html.document import Document
from leadscrawl.kinds.commerce import commerce
from leadscrawl.kinds.deciding import is_dated
from leadscrawl.kinds.declared_kind import markup_claims, path_segments
from leadscrawl.kinds.features import features
from leadscrawl.kinds.platforms import platform_kind
from leadscrawl.records.readings import PageKind, SiteCategory
from leadscrawl.text import fold, words

Pages = Sequence[tuple[Document, PageKind]]
WeighedSign = tuple[int, str]  # its weight, and what was found

GOODS_SHARE = 0.1  # a paper with a cart link in its menu has fewer product and category pages
ARTICLE_SHARE = 0.3
ARTICLE_SHARE_WITH_FEED = 0.15
DELIVERY_WORDS = 2  # one may be a slip: "returns" has other meanings
STORY_SHARE = 0.25  # of an article's text; an entry in a database has less in paragraphs
NEWSROOM_AUTHORS = 5
NEWSROOM_DESKS = 3  # menu entries such as "Politics" and "Sport"


def site_category(
    pages: Pages, articles: list[Document], settings: LearningSettings, signals: frozenset[str]
) -> tuple[SiteCategory, list[str]]:
    """The category, and the evidence in words.

    `pages` are in a random order, and `articles` are those of them to look into.
    """
    kinds = Counter(kind for _, kind in pages)
    evidence = ["pages: " + ", ".join(f"{n} {kind}" for kind, n in sorted(kinds.items()))]
    drawn = pages[: settings.m]
    if kinds["product"] + kinds["category"] >= GOODS_SHARE * len(pages):
        selling = sum(_sells(document, kind) for document, kind in drawn)
        evidence.append(f"{selling} of {len(drawn)} drawn pages have the features of e-commerce")
        if selling > settings.p * len(drawn):
            return "shop", evidence
    has_feed = bool(signals) or any(_links_feed(document) for document in articles)
    # Without a feed, undated text is a firm's or a reference work's.
    dated = sum(is_dated(document) for document, kind in pages if kind == "article")
    if (
        not articles
        or kinds["article"] < ARTICLE_SHARE_WITH_FEED * len(pages)
        or not (has_feed or dated >= ARTICLE_SHARE * len(pages))
    ):
        return "other", evidence
    news, blog = _news_findings(articles, signals), _blog_findings(articles)
    if not blog and all(weight == 1 for weight, _ in news) and not _most(articles, _is_told):
        return "other", [*evidence, "its pages are mostly data, not prose"]
    evidence += ["it has a feed"] if has_feed else []
    evidence += [found for _, found in news + blog]
    is_news = sum(weight for weight, _ in news) > sum(weight for weight, _ in blog)
    return "news" if is_news else "blog", evidence


def _sells(document: Document, kind: PageKind) -> bool:
    """A shop that draws its cart with a script still marks up its products."""
    is_marked = kind == "product" and (
        platform_kind(document) == "product"
        or any(markup_claims(document)[name] for name in ("offer", "og_price"))
    )
    found = commerce(document)
    if is_marked or found.bag:
        return is_marked or found.is_e_commerce
    # Without a cart, a button may advertise a book, and prices may be those of a buyer's guide.
    is_selling = found.add_to_bag or found.shipping_words >= DELIVERY_WORDS
    return found.is_e_commerce and bool(is_selling) and kind in ("product", "category")


def _is_told(document: Document) -> bool:
    measures = features(document).measures
    least = STORY_SHARE if measures["text:story_paragraphs"] > 1 else 2 * STORY_SHARE
    return platform_kind(document) == "article" or measures["text:story_share"] >= least


def _links_feed(document: Document) -> bool:
    types = (link.get("type", "") for link in document.root.iter("link"))
    return any(name.endswith(("rss+xml", "atom+xml", "feed+json")) for name in types)


def _most(articles: list[Document], holds: Callable[[Document], object]) -> bool:
    return fmean(bool(holds(document)) for document in articles) > 0.5


def _most_have(articles: list[Document], measure: str) -> bool:
    return _most(articles, lambda document: features(document).measures.get(measure))


def _news_findings(articles: list[Document], signals: frozenset[str]) -> list[WeighedSign]:
    authors = {_author(document) for document in articles} - {None}
    findings = {
        (3, "it has a news sitemap"): "news-sitemap" in signals,
        (3, "its articles are marked up as news"): _most_have(articles, "markup:news"),
        (3, "its menu has a newsroom's sections"): _most(articles, _has_desks),
        (1, f"its articles have {len(authors)} authors"): len(authors) >= NEWSROOM_AUTHORS,
        (1, "its name or addresses say news"): _most(articles, lambda d: _is_named(d, "news")),
    }
    return [finding for finding, holds in findings.items() if holds]


def _blog_findings(articles: list[Document]) -> list[WeighedSign]:
    findings = {
        (2, "its articles are marked up as blog posts"): _most_have(articles, "markup:post"),
        (2, "its name or addresses say blog"): _most(articles, lambda d: _is_named(d, "blog")),
        (1, "its articles take comments"): _most_have(articles, "tag:comment_form"),
    }
    return [finding for finding, holds in findings.items() if holds]


def _author(document: Document) -> str | None:
    marked = (markup.text(item, "author") for item in markup.items(document))
    return document.meta.get("author") or next(filter(None, marked), None)


def _has_desks(document: Document) -> bool:
    desk = lexicons.pattern("press.desks")
    entries = {fold(text.value) for text in document.texts if text.link is not None}
    return sum(desk.fullmatch(entry) is not None for entry in entries) >= NEWSROOM_DESKS


def _is_named(document: Document, name: str) -> bool:
    section = path_segments(document.url)[:1]
    return name in document.site or name in (*section, *words(document.title)[-3:])
