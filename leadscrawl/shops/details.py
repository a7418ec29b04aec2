"""What describes a product: image, description, breadcrumbs, rating and reviews."""

import re
from datetime import date
from functools import cache
from itertools import islice

from leadscrawl import lexicons
from leadscrawl.html import markup
from leadscrawl.html.document import Document, Element, join
from leadscrawl.html.evidence import Evidence
from leadscrawl.html.markup import ELEMENT, SYNTAX, Item
from leadscrawl.html.styles import elements_named, names_of
from leadscrawl.shops.area import Area
from leadscrawl.shops.naming import likeness, word_set
from leadscrawl.shops.product import Product, Review
from leadscrawl.text import fold
from leadscrawl.urls import absolute

MAX_DESCRIPTION_LENGTH = 20_000
MIN_DESCRIPTION_LENGTH = 20
MAX_REVIEWS = 100
MAX_REVIEW_LENGTH = 5000
MAX_CRUMBS = 12
MAX_CANDIDATES = 60
MAX_MARKED = 1200
CRUMBS_REACH = 60  # text nodes before the name
RATING_REACH = 15  # text nodes after the name
BEST_RATING = 5  # ratings are scaled to it

STATED, SHOWN, SUMMARY = 0.9, 0.8, 0.6

_telling_elements = elements_named("esc", "rumb", "eview", "comment")
_DESCRIPTION = re.compile(r"\bdesc(?:ription)?\b")
_REVIEW_TEXT = re.compile(
    r"\b(?:review|rev) (?:\w+ )?(?:text|body|content|comment)$|\bcomment text\b"
)
_AUTHOR = re.compile(r"\b(?:author|reviewer|nickname|user ?name)\b")
_DECIMAL = re.compile(r"\d{1,9}(?:[.,]\d{1,9})?", re.ASCII)


def add_details(product: Product, area: Area, items: list[Item]) -> None:
    """Set the describing fields and their evidence. `items` are the product's own in the markup."""
    document = area.document
    marked = _marked_elements(area)
    _add_image(product, area, items)
    _add_description(product, area, items, marked)
    _add_rating(product, document, items)
    if product.rating is None:
        _add_shown_rating(product, area)
    product.breadcrumbs = _stated_crumbs(document) or _shown_crumbs(document, marked)
    product.reviews = _stated_reviews(document, items) or _shown_reviews(area, marked)


def _marked_elements(area: Area) -> list[tuple[Element, str]]:
    """Elements with a telling class or id, in page order, outside menus."""
    anchor = area.anchor.index if area.anchor else 0
    texts, marked = area.document.texts, []
    for element in _telling_elements(area.document):
        start, end = area.document.span(element)
        is_above_name = start < anchor < end + CRUMBS_REACH
        if start < end and (
            is_above_name or not all(texts[i].navigation for i in (start, end - 1))
        ):
            marked.append((element, names_of(element)))
    return marked[:MAX_MARKED]


def _from_item(document: Document, item: Item) -> Evidence:
    return Evidence(item[SYNTAX], document.path(item[ELEMENT]), STATED)


def _add_image(product: Product, area: Area, items: list[Item]) -> None:
    document = area.document
    found: list[tuple[object, Evidence]] = []
    for item in items:
        for image in markup.values(item, "image")[:1]:
            image = markup.resolve(document, image)
            address = markup.text(image, "url", "contentUrl") if isinstance(image, dict) else image
            found.append((address, _from_item(document, item)))
    found.append((document.meta.get("og:image"), Evidence("opengraph", None, STATED)))
    if (
        not any(address for address, _ in found)
        and (shown := _shown_image(area, product.name)) is not None
    ):
        address = shown.get("data-src") or shown.get("src")
        found.append((address, Evidence("page-rule", document.path(shown), SHOWN)))
    for address, evidence in found:
        if address and isinstance(address, str) and (url := absolute(document.base_url, address)):
            product.image, product.evidence["image"] = url, evidence
            return


def _shown_image(area: Area, name: str | None) -> Element | None:
    """The first picture that is captioned with the product's name."""
    wanted = word_set(name or "")
    for image in islice(area.document.root.iter("img"), 3 * MAX_CANDIDATES):
        if likeness(word_set(image.get("alt", "")), wanted) > 0.8 and not area.foreign(image):
            return image
    return None


def _add_description(
    product: Product, area: Area, items: list[Item], marked: list[tuple[Element, str]]
) -> None:
    """The fullest of what the markup states and the page shows: markup is often cut short."""
    document = area.document
    found = [(markup.text(item, "description") or "", _from_item(document, item)) for item in items]
    described = [e for e, names in marked if _DESCRIPTION.search(names)][:MAX_CANDIDATES]
    own = [e for e in described if _is_description(area, e)]
    if own:
        fullest = max(own, key=lambda e: sum(len(text.value) for text in document.texts_in(e)))
        found.append(
            (join(document.texts_in(fullest)), Evidence("page-rule", document.path(fullest), SHOWN))
        )
    if not any(text for text, _ in found):
        summary = document.meta.get("og:description") or document.meta.get("description", "")
        found.append((markup.plain_text(summary), Evidence("meta", None, SUMMARY)))
    text, evidence = max(found, key=lambda entry: len(entry[0]))
    if text:
        product.description, product.evidence["description"] = (
            text[:MAX_DESCRIPTION_LENGTH],
            evidence,
        )


def _is_description(area: Area, element: Element) -> bool:
    texts = area.document.texts_in(element)
    if not texts or (area.anchor and texts[0].index <= area.anchor.index <= texts[-1].index):
        return False
    if sum(len(text.value) for text in texts) < MIN_DESCRIPTION_LENGTH or area.foreign(element):
        return False
    outer = " ".join(map(names_of, [element, *element.iterancestors()][:4]))
    return not re.search(r"\b(?:review|comment|cookie|consent|newsletter|modal|shipping)", outer)


def _number(item: Item, *keys: str) -> float | None:
    found = _DECIMAL.search(markup.text(item, *keys) or "")
    return float(found[0].replace(",", ".")) if found else None


def _rating(rating: Item) -> float | None:
    value, best = _number(rating, "ratingValue"), _number(rating, "bestRating") or BEST_RATING
    return round(value / best * BEST_RATING, 2) if value and value <= best else None


def _add_rating(product: Product, document: Document, items: list[Item]) -> None:
    for item in items:
        for rating in markup.children(document, item, "aggregateRating")[:1]:
            count = re.sub(r"[^0-9]", "", markup.text(rating, "reviewCount", "ratingCount") or "")
            if value := _rating(rating):
                product.rating, product.review_count = value, int(count[:9]) if count else None
                product.evidence["rating"] = _from_item(document, item)
                return


def _add_shown_rating(product: Product, area: Area) -> None:
    start = area.anchor.index if area.anchor else 0
    near = [t for t in area.document.texts[start : start + RATING_REACH] if len(t.value) < 60]
    rated, counted = _rating_patterns()
    for text in near:
        if (found := rated.search(fold(text.value))) and not area.foreign(text.parent):
            around = fold(join(area.document.texts[text.index : text.index + 5]))
            count = counted.search(around)
            product.rating = float(found[1].replace(",", "."))
            product.review_count = int(re.sub(r"[.,]", "", count[1])) if count else None
            product.evidence["rating"] = Evidence(
                "page-rule", area.document.path(text.parent), SHOWN
            )
            return


@cache
def _rating_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    out_of, reviews = (lexicons.pattern(f"offer.{key}").pattern for key in ("out_of", "reviews"))
    # "1 / 5" without decimals more often counts a gallery's pictures.
    rated = rf"(?<![\d.,/])([1-4][.,]\d\d?|5[.,]00?) ?(?:/|{out_of}) ?5(?![\d/])"
    return re.compile(rated, re.ASCII), re.compile(
        rf"(?<![0-9.,])([0-9][0-9.,]{{0,8}}) ?(?:{reviews})"
    )


def _stated_crumbs(document: Document) -> list[str]:
    for trail in markup.items_of_type(document, "breadcrumblist"):
        steps = markup.children(document, trail, "itemListElement")[:MAX_CRUMBS]
        steps.sort(key=lambda step: _number(step, "position") or 0)
        names = [markup.text(step, "name", "item") for step in steps]
        if crumbs := [name for name in names if name and not name.startswith(("http", "/"))]:
            return crumbs
    return []


def _shown_crumbs(document: Document, marked: list[tuple[Element, str]]) -> list[str]:
    for element, names in marked:
        start, end = document.span(element)
        if "crumb" in names and 1 < end - start <= 2 * MAX_CRUMBS:
            steps = (text.value.strip(" /›»>|→\\") for text in document.texts[start:end])
            return list(
                dict.fromkeys(s for s in steps if any(map(str.isalnum, s)) and s[-1] != ":")
            )
    return []


def _stated_reviews(document: Document, items: list[Item]) -> list[Review]:
    stated = [
        r for i in items for key in ("review", "reviews") for r in markup.children(document, i, key)
    ]
    stated = stated or [
        r for r in markup.items_of_type(document, "review") if not r[markup.HELD_BY]
    ]
    reviews: dict[str, Review] = {}
    for review in stated[:MAX_REVIEWS]:
        if text := markup.text(review, "reviewBody", "description"):
            rating = next(map(_rating, markup.children(document, review, "reviewRating")), None)
            written = _iso_date(markup.text(review, "datePublished", "dateCreated"))
            author = markup.text(review, "author")
            reviews.setdefault(
                text,
                Review(text=text[:MAX_REVIEW_LENGTH], author=author, date=written, rating=rating),
            )
    return list(reviews.values())


def _shown_reviews(area: Area, marked: list[tuple[Element, str]]) -> list[Review]:
    document = area.document
    bodies = [e for e, names in marked if _REVIEW_TEXT.search(names)][:MAX_REVIEWS]
    enclosing = {outer for body in bodies for outer in body.iterancestors()}
    reviews = []
    for body in bodies:
        if body in enclosing or next(body.iter("textarea", "input"), None) is not None:
            continue
        paragraphs = [p for p in body.iter("p") if "meta" not in p.get("class", "")] or [body]
        text = " ".join(map(document.text_of, paragraphs))[:MAX_REVIEW_LENGTH]
        if len(text) >= MIN_DESCRIPTION_LENGTH and not area.foreign(body):
            reviews.append(_signed(document, body, text))
    return reviews


def _signed(document: Document, body: Element, text: str) -> Review:
    """The review with the author and the date that stand in it or beside it."""
    parent = body.getparent()
    inner = list(islice(body.iter(), MAX_CANDIDATES))
    inner += [] if parent is None else islice(parent.iter(), MAX_CANDIDATES)
    author = next((document.text_of(e) for e in inner if _AUTHOR.search(names_of(e))), "")
    written = next((e.get("datetime") for e in inner if e.tag == "time"), None)
    return Review(text=text, author=author[:100] or None, date=_iso_date(written))


def _iso_date(text: str | None) -> str | None:
    try:
        return date.fromisoformat((text or "")[:10]).isoformat()
    except ValueError:
        return None
