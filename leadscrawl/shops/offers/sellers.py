"""Who sells: the page's list of sellers, the seller in its buy box, and the shop's own names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice

from leadscrawl import lexicons
from leadscrawl.html import markup
from leadscrawl.html.document import Document, Element, Text, per_document
from leadscrawl.html.styles import names_of
from leadscrawl.shops.area import Area
from leadscrawl.shops.availability import said_in
from leadscrawl.shops.money.amounts import amounts_in
from leadscrawl.shops.naming import TITLE_PARTS, site_names
from leadscrawl.text import fold, squash, words

MAX_HEADING_LENGTH = 60
MAX_SELLER_LENGTH = 60
MAX_SELLER_WORDS = 5
MAX_LIST_TEXTS = 1500
MAX_ROW_TEXTS = 40
MAX_SELLERS = 100
BUY_BOX_REACH = 40  # text nodes from the price

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_SELLER_CLASS = re.compile(r"\b(?:seller|merchant|vendor|shop|store)(?: name| link)?$")
_NAME_END = re.compile(r"\.(?:\s|$)|\s[-–—|·•]\s|[(（|]|,\s|\s(?:and|und|et|y|e) (?=[a-zà-ÿ])")
_NO_NAMES = (
    "price.shipping", "price.used", "price.gross", "price.net", "shop.add_to_cart", "offer.reviews",
    "offer.other_sellers",
)  # fmt: skip
_NO_WHOLE_NAMES = (
    "offer.new", "offer.seller", "offer.sold_by", "price.word", "price.free", "shop.buy",
    "price.from_quantity", "field_links.more",
)  # fmt: skip


@dataclass(slots=True)
class SellerRow:
    """One seller's line in the visible list."""

    seller: str
    element: Element


def seller_rows(area: Area) -> list[SellerRow]:
    """The rows under a heading such as "Other sellers", or in a table with a column of sellers."""
    document = area.document
    rows: dict[Element, SellerRow] = {}
    for heading in sorted(islice(_headings(document), 8), key=_is_column_head, reverse=True):
        # "More offers" also heads other products, whose tiles name no seller.
        is_sure = _seller_stems().search(fold(heading.value)) is not None
        found = _rows(area, heading)
        names = [_labelled_seller(document, row, heading) for row in found]
        if not any(names):
            names = [_unlabelled_seller(document, row, is_sure) for row in found]
        for row, seller in zip(found, names, strict=True):
            if seller:
                rows.setdefault(row, SellerRow(seller, row))
    return list(rows.values())[:MAX_SELLERS]


def shown_seller(area: Area, place: int, rows: list[SellerRow]) -> str | None:
    """The seller that a line such as "Sold by Kit Cellar" names nearest to the place."""
    document = area.document
    listed = {text for row in rows for text in document.texts_in(row.element)}
    near = document.texts[max(place - BUY_BOX_REACH // 4, 0) : place + BUY_BOX_REACH]
    for text in sorted(near, key=lambda text: abs(text.index - place)):
        if text not in listed and (name := _sold_by(document, text)) and area.is_own(text):
            return name
    return None


def is_the_shop(document: Document, seller: str) -> bool:
    """Whether the name is the shop's own, give or take a legal form or a domain's ending."""
    name = words(seller)
    starts = {"".join(name[:end]) for end in range(1, len(name) + 1)}
    return any(
        own in starts or (len(squash(seller)) > 4 and own.startswith(squash(seller)))
        for own in _shop_names(document)
    )


@per_document
def _shop_names(document: Document) -> set[str]:
    owners = markup.items_of_type(document, "organization", "website", "onlinestore", "store")
    names = [markup.text(o, "name") or "" for o in owners if not o[markup.HELD_BY]]
    names += TITLE_PARTS.split(document.title)[1:][-1:]
    return {n for n in site_names(document) | set(map(squash, names)) if len(n) > 2} - {"www"}


def _headings(document: Document) -> Iterator[Text]:
    for text in document.texts:
        if len(text.value) > MAX_HEADING_LENGTH or text.navigation or text.link is not None:
            continue
        kind = _heads(text.value)
        if kind == "list" or (kind == "column" and _is_column_head(text)):
            yield text


@lru_cache(maxsize=16384)
def _heads(text: str) -> str | None:
    said = fold(text)
    if lexicons.pattern("offer.other_sellers").search(said):
        return "list"
    return "column" if lexicons.pattern("offer.seller").fullmatch(said) else None


@cache
def _seller_stems() -> re.Pattern[str]:
    """Finds the word for a seller in any of its forms."""
    stems = {fold(word)[:5] for word in lexicons.phrases("offer.seller")}
    return re.compile("|".join(map(re.escape, sorted(stems))))


def _is_column_head(text: Text) -> bool:
    row = text.block.getparent()
    return text.block.tag == "th" and row is not None and row.find("td") is None


def _rows(area: Area, heading: Text) -> list[Element]:
    """The like elements after the heading that each hold an amount."""
    document = area.document
    found = amounts_in(document, _section(area, heading))
    groups: dict[tuple[object, ...], dict[Element, None]] = {}
    for amount in found:
        for outer in (amount.element, *amount.element.iterancestors()):
            if document.span(outer)[0] <= heading.index or area.size(outer) > MAX_ROW_TEXTS:
                break
            if outer.tag not in ("td", "th", "tbody", "table", "ul", "ol"):
                groups.setdefault((outer.getparent(), outer.tag), {})[outer] = None
    # Of groups that each have names, the largest; of lone rows, the outermost.
    named = [[r for r in rows if _plain_name(document, r)] for rows in groups.values()]
    return max(named, key=lambda rows: (len(rows), sum(map(area.size, rows))), default=[])


def _section(area: Area, heading: Text) -> list[Text]:
    """The texts from the heading to the end of its box, the next like heading, or the name."""
    document, start = area.document, heading.index + 1
    boxes = heading.block.iterancestors("table") if heading.block.tag == "th" else None
    ends = (document.span(e)[1] for e in boxes or heading.block.iterancestors())
    end = next((end for end in ends if end > start + (boxes is None)), start)
    texts = document.texts[start : min(end, start + MAX_LIST_TEXTS)]
    level = str(heading.block.tag) if heading.block.tag in _HEADINGS else "h2"
    for count, text in enumerate(texts):
        is_heading = text.block.tag in _HEADINGS and str(text.block.tag) <= level
        if text is area.anchor or (is_heading and text.block is not heading.block):
            return texts[:count]
    return texts


def _labelled_seller(document: Document, row: Element, heading: Text) -> str | None:
    texts = document.texts_in(row)
    if name := next(filter(None, (_sold_by(document, text) for text in texts)), None):
        return name
    header = heading.block.getparent()
    if heading.block.tag == "th" and header is not None and len(row) == len(header):
        return _plain_name(document, row[header.index(heading.block)])
    styled = (e for e in row.iterdescendants() if _SELLER_CLASS.search(names_of(e)))
    return next(filter(None, (_plain_name(document, element) for element in styled)), None)


def _unlabelled_seller(document: Document, row: Element, is_sure: bool) -> str | None:
    """A few words that no sentence goes on from."""
    name = _plain_name(document, row)
    if name is None or len(name.split()) > MAX_SELLER_WORDS or name[0].isdigit():
        return None
    is_whole = any(name == text.value for text in document.texts_in(row))
    is_bare = row.find(".//img") is None and len(document.texts_in(row)) <= MAX_SELLER_WORDS
    return name if (is_sure or is_bare) and (is_whole or not name[0].islower()) else None


def _plain_name(document: Document, element: Element) -> str | None:
    """The first words in the element that say nothing of price, stock, condition or delivery."""
    texts = document.texts_in(element)
    said = {text: [text.value] for text in texts if text.block.tag != "button"}
    for amount in amounts_in(document, texts):
        said |= {text: [] for text in amount.texts}
        said[amount.texts[0]] = [amount.before, amount.after]
    logos = [image.get("alt", "") for image in element.iter("img")]
    parts = (part for parts in (*said.values(), logos) for part in parts)
    names = (_sold_by_in(part) or _name(part) for part in parts)
    return next((name for name in names if name and not _is_remark(name)), None)


def _is_remark(text: str) -> bool:
    said = fold(text)
    return (
        said_in(text) is not None
        or said == "details"
        or any(lexicons.pattern(key).fullmatch(said) for key in _NO_WHOLE_NAMES)
        or any(lexicons.pattern(key).search(said) for key in _NO_NAMES)
    )


def _sold_by(document: Document, text: Text) -> str | None:
    """The name after "Sold by" or "Seller:", in this text or the next."""
    name = _sold_by_in(text.value) if len(text.value) <= 3 * MAX_SELLER_LENGTH else None
    if name != "":
        return name
    following = (t.value for t in document.texts[text.index + 1 : text.index + 3] if t.value != ":")
    name = _name(next(following, ""))
    return None if name is None or _is_remark(name) or _is_column_head(text) else name


@lru_cache(maxsize=8192)
def _sold_by_in(text: str) -> str | None:
    """Empty if the text ends with the label."""
    said = fold(text)
    label = lexicons.pattern("offer.sold_by").search(said)
    if label is None:
        label = lexicons.pattern("offer.seller").match(said)
        if label is None or said[label.end() :].strip()[:1] not in ("", ":"):
            return None
    # Folding may change a text's length, so the label is cut off by its count of characters.
    cut = next(n for n in range(len(text), -1, -1) if len(fold(text[:n])) <= label.end())
    rest = text[cut:].strip(" :：")
    return _name(rest) if rest else ""


def _name(text: str) -> str | None:
    name = _NAME_END.split(text.strip(" -–—:：|,+"), maxsplit=1)[0].strip(" -–—:：|,")
    is_name = sum(map(str.isalpha, name)) > 1 and len(name) <= MAX_SELLER_LENGTH
    return name if is_name and "%" not in name else None
