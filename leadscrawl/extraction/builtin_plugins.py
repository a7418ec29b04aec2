"""The plugins that always run. They fill the records' own fields."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from urllib.parse import unquote, urlsplit

from leadscrawl.extraction.parts import paragraphs
from leadscrawl.extraction.plugins import Fields, PageView, Plugin, SiteView
from leadscrawl.html.document import join
from leadscrawl.html.links import anchors
from leadscrawl.keywords.mentions import HEADINGS, Part, spread
from leadscrawl.keywords.sentiment.statements import REACH, Judge, Statement
from leadscrawl.keywords.tokens import Span, words_of
from leadscrawl.records.mentions import REMARKS
from leadscrawl.sites.markets import MarketPage, page_market, site_markets
from leadscrawl.sites.topics import Topics

MAX_SENTENCES = 10  # of a page, spread over it, that give its overall sentiment
MAX_LINKS = 20  # of an article, whose surroundings are judged
MAX_NAME_WORDS = 3  # a longer link is a phrase of its own
MIN_TOPIC_SHARE = 0.3  # of the pages with a topic; a general newspaper has none of its own
_BODY_PROBE = 30  # characters of a paragraph that are sought in the article's body


def builtin_plugins(topics: Topics, judge: Judge, judge_version: str) -> list[Plugin]:
    """In the order in which they run: later ones read what earlier ones gave."""
    return [
        Plugin("language", "1", "page", ["language"], lambda p: {"language": p.reading.language}),
        Plugin("topic", topics.version, "page", ["topic"], lambda p: _page_topic(p, topics)),
        Plugin("market", "1", "page", ["country"], _page_market),
        Plugin("sentiment", judge_version, "page", ["sentiment"], lambda p: _tone(p, judge)),
        Plugin("links", judge_version, "page", ["link_sentiment"], lambda p: _links(p, judge)),
        Plugin("language", "1", "site", ["language"], _site_language),
        Plugin("topic", topics.version, "site", ["topic"], _site_topic),
        Plugin("market", "1", "site", ["country", "markets", "sections", "evidence"], _markets),
    ]


def _page_topic(page: PageView, topics: Topics) -> Fields:
    reading = page.reading
    headings = [part.text for part in page.parts if part.name in HEADINGS]
    headings += reading.product.breadcrumbs if reading.product else []
    texts = [part.text for part in page.parts if part.name in ("body", "description")]
    if not headings:
        headings = [reading.document.title, reading.document.meta.get("description", "")]
    # The folders of its address, such as /sport/tennis/, are how the site itself files it.
    folders = unquote(urlsplit(page.url).path).rpartition("/")[0]
    headings += [folders, reading.document.meta.get("article:section", "")]
    return {"topic": topics.classify("\n".join(headings), texts, page.fields["language"])}


def _market_page(page: PageView) -> MarketPage:
    product = page.reading.product
    currency = product.currency if product else None
    return MarketPage(page.reading.document, page.fields["language"], currency)


def _page_market(page: PageView) -> Fields:
    model = page.reading.model
    return {"country": page_market(_market_page(page), model.metadata.sections if model else {})}


def _tone(page: PageView, judge: Judge) -> Fields:
    """Of what the page itself says; a product's reviews say more than its seller."""
    parts = [p for p in page.parts if p.name == "review"]
    parts = parts or [p for p in page.parts if p.name not in REMARKS]
    sentences = [(part, span) for part in parts for span in part.sentences if span[1] > span[0] + 2]
    statements = [
        Statement(part.text[start:end][: 2 * REACH], None, page.fields["language"])
        for part, (start, end) in spread(sentences, MAX_SENTENCES)
    ]
    scores = [judgement.score for judgement in judge.judge(statements) if judgement]
    return {"sentiment": round(fmean(scores), 3) if scores else None}


def _links(page: PageView, judge: Judge) -> Fields:
    statements: dict[str, Statement] = {}
    for url, paragraph, span in _links_in_text(page) if page.reading.article else ():
        if url not in statements:
            statements[url] = _about_link(paragraph.statement(span, page.fields["language"]))
        if len(statements) == MAX_LINKS:
            break
    judged = zip(statements, judge.judge(list(statements.values())), strict=True)
    return {"link_sentiment": {url: judgement.score for url, judgement in judged if judgement}}


def _about_link(statement: Statement) -> Statement:
    """A target's own words are not judged, so a link that says something itself is no target."""
    anchor = len(words_of(statement.text[slice(*statement.target or (0, 0))]))
    is_a_name = anchor <= MAX_NAME_WORDS and anchor < len(words_of(statement.text))
    return statement if is_a_name else statement._replace(target=None)


def _links_in_text(page: PageView) -> Iterator[tuple[str, Part, Span]]:
    document = page.reading.document
    urls: dict[str | None, str] = {}
    # Matching whole lines would miss a paragraph that the body's reader has tidied.
    openings = {line[:_BODY_PROBE] for line in page.text.split("\n")}
    for texts in paragraphs(document, least=0):
        if all(text.link is None for text in texts):
            continue
        written = join(texts)
        if written[:_BODY_PROBE].partition("\n")[0] not in openings:
            continue
        paragraph = Part("body", written)
        urls = urls or {anchor.element.get("href"): anchor.url for anchor in anchors(document)}
        end = -len(texts[0].gap)
        for text in texts:
            end += len(text.gap) + len(text.value)
            if text.link is not None and (url := urls.get(text.link.get("href"))):
                yield url, paragraph, (end - len(text.value), end)


def _site_language(site: SiteView) -> Fields:
    return {"language": _commonest(site.pages, "language", 0)}


def _site_topic(site: SiteView) -> Fields:
    return {"topic": _commonest(site.pages, "topic", MIN_TOPIC_SHARE)}


def _commonest(pages: Sequence[PageView], name: str, least_share: float) -> str | None:
    counts: Counter[str] = Counter(sorted(p.fields[name] for p in pages if p.fields[name]))
    return next((v for v, n in counts.most_common(1) if n >= least_share * counts.total()), None)


def _markets(site: SiteView) -> Fields:
    found = site_markets([_market_page(page) for page in site.pages], site.lookups)
    return found.model_dump(include={"country", "markets", "sections", "evidence"})
