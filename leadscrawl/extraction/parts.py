"""The parts of a page in which keywords are sought."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from urllib.parse import parse_qsl, urlsplit

from leadscrawl.articles.article import Comment
from leadscrawl.clock import iso
from leadscrawl.extraction.reading import Reading
from leadscrawl.html.document import Document, Text, join
from leadscrawl.keywords.mentions import Part
from leadscrawl.records.base import record_id
from leadscrawl.records.mentions import PartName
from leadscrawl.records.readings import Page, PageKind
from leadscrawl.shops.product import Review

MAX_PART_LENGTH = 500_000  # characters; a long novel's worth
MIN_PARAGRAPH_LENGTH = 20  # characters outside links; shorter blocks are labels and menus
# Which parts a page's `title`, `text` and `comments` are.
_STORED: dict[PageKind, tuple[PartName, PartName, PartName]] = {
    "article": ("title", "body", "comment"),
    "other": ("title", "body", "comment"),
    "product": ("product_name", "description", "review"),
}


def parts_of(reading: Reading) -> list[Part]:
    """Listings have none: their teasers would count the pages that they list a second time."""
    own: dict[PartName, str | None] = {}
    remarks: list[Part] = []
    date = None
    if article := reading.article:
        own, date = {"title": article.title, "body": article.body}, article.date
        remarks = _remarks("comment", article.comments, date)
    elif product := reading.product:
        own = {"product_name": product.name, "description": product.description}
        remarks = _remarks("review", product.reviews, None)
    elif reading.kind == "other":
        body = "\n".join(map(join, paragraphs(reading.document)))
        own = {"title": reading.document.title, "body": body}
    return [Part(n, text[:MAX_PART_LENGTH], date=date) for n, text in own.items() if text] + remarks


def stored_parts(page: Page) -> list[Part]:
    """What `parts_of` gave, as far as the page's record holds it.

    Of a page that is neither an article nor a product, that is only the title.
    """
    if page.kind not in _STORED:
        return []
    heading, running, remark = _STORED[page.kind]
    date = iso(page.published) if page.published else None
    own = ((heading, page.title), (running, page.text))
    remarks = [
        Comment(text=c["text"], author=c.get("author"), date=c.get("date"))
        for c in page.comments or []
    ]
    parts = [Part(name, text[:MAX_PART_LENGTH], date=date) for name, text in own if text]
    return parts + _remarks(remark, remarks, date)


def query_of(url: str, kind: PageKind | None) -> str:
    """What the address asks for. A search page only echoes that, which is no mention."""
    return (
        "\n".join(value for _, value in parse_qsl(urlsplit(url).query)) if kind == "other" else ""
    )


def paragraphs(document: Document, least: int = MIN_PARAGRAPH_LENGTH) -> Iterator[list[Text]]:
    """The blocks of running text outside navigation, with `least` characters outside links."""
    shown = [text for text in document.texts if not (text.navigation or text.hidden)]
    for _, grouped in groupby(shown, key=attrgetter("block")):
        texts = list(grouped)
        if len(texts) == 1:  # as most are
            length = len(texts[0].value) if texts[0].link is None else 0
        else:
            length = sum([len(text.value) for text in texts if text.link is None])
        if length >= least:
            yield texts


def _remarks(name: PartName, remarks: Sequence[Comment | Review], date: str | None) -> list[Part]:
    # Neither its place in the list nor its date ("3 days ago") stays the same between crawls.
    keyed = {record_id(remark.author, remark.text): remark for remark in remarks}
    return [Part(name, r.text[:MAX_PART_LENGTH], key, r.date or date) for key, r in keyed.items()]
