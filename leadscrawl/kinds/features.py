"""What the page-kind model sees of a page: measures of its build, and the names in it."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from statistics import median

from leadscrawl import lexicons
from leadscrawl.html.document import Document, Element, Text, per_document
from leadscrawl.html.markup import items, types_of
from leadscrawl.kinds.commerce import class_names, commerce
from leadscrawl.kinds.declared_kind import address_claims, markup_claims, path_segments
from leadscrawl.kinds.outline import (
    HEADINGS,
    Block,
    blocks,
    headline,
    leads_away,
    own_texts,
    records,
    story,
    title_parts,
)
from leadscrawl.kinds.own_prices import page_prices, texts_around
from leadscrawl.kinds.platforms import body_names, platform_kind
from leadscrawl.text import fold, words

FAR = 1000  # texts between the headline and something that the page lacks
NEAR = 15  # texts on either side of the headline
OPENING_LENGTH = 1500  # characters after the headline: about a first screen
LABEL_LENGTH = 50  # cues count in short texts only; in a sentence they are just words
TEASER_LENGTH = 25
WORDS_READ = 6000  # characters
RECORDS_READ = 40

_CUES = "stock code quantity related sorting paging read_more byline commenting forum"
_DIGITS = re.compile(r"\d+")
_DATE = re.compile(
    r"(?<!\d)(?:(?:19|20)\d\d ?[-/.年년] ?\d\d? ?[-/.月월]|\d\d?[-/.] ?\d\d?[-/.] ?(?:19|20)\d\d"
    r"|\d\d?(?:\.|st|nd|rd|th| de)? [^\W\d]{3,12}[.,]? (?:de )?(?:19|20)\d\d)"
    r"|[^\W\d]{3}\.? \d\d?(?:st|nd|rd|th)?,? (?:19|20)\d\d"
)
_NAME_PART = re.compile(r"[A-Z]?[a-z]{3,14}")
_CONTROL = re.compile(r"qty|quantity", re.IGNORECASE)
_ORDERING = re.compile(r"sort|orderby", re.IGNORECASE)
_PAGER = re.compile(r"paginat|pager|page-numbers|pagenavi", re.IGNORECASE)


@dataclass(slots=True)
class Features:
    """A name's prefix is its source. Training leaves sources out, since pages lack them too."""

    measures: dict[str, float]
    tokens: set[str]


@per_document
def features(document: Document) -> Features:
    """The measures and tokens that the classifier and the rules read from a page."""
    groups = {
        "markup": markup_claims(document),
        "address": address_claims(document.url),
        "commerce": commerce(document)._asdict(),
        "headline": _headline(document),
        "text": _text(document),
        "opening": _opening(document),
        "offer": _offer(document),
        "button": _buttons(document),
        "platform": dict.fromkeys(filter(None, [platform_kind(document)]), True),
        "records": _records(document),
        "cue": _cues(document),
        "tag": _tags(document),
    }
    measures = {
        f"{source}:{name}": float(value)
        for source, group in groups.items()
        for name, value in group.items()
    }
    return Features(measures, _tokens(document))


def _headline(document: Document) -> dict[str, float]:
    head = headline(document)
    said = [fold(text).strip(" .:!") for text in (head.text, *title_parts(document)[:1])]
    service, archive = lexicons.pattern("heading.service"), lexicons.pattern("heading.archive")
    return {
        "found": head.element is not None,
        "h1": head.element is not None and head.element.tag == "h1",
        "agreement": head.agreement,
        "words": len(words(head.text)),
        "title_words": len(words(max(title_parts(document), key=len, default=""))),
        "selling": lexicons.mentions("heading.selling", document.title[:300]),
        "question": "?" in head.text,
        "service": any(map(service.fullmatch, said)),
        "archive": any(archive.match(text) and ":" in text[:25] for text in said),
        "in_article": head.element is not None
        and next(head.element.iterancestors("article"), None) is not None,
    }


def _text(document: Document) -> dict[str, float]:
    every, body = blocks(document), story(document)
    length = sum(block.length for block in every)
    paragraphs = [block.length for block in every if block.is_paragraph]
    told = sum(block.length for block in body)
    teasers = [block for block in every if _is_teaser(block)]
    start = body[0].start if body else len(document.texts)
    return {
        "length": length,
        "linked": sum(block.linked for block in every) / (length or 1),
        "prose": sum(paragraphs),
        "prose_share": sum(paragraphs) / (length or 1),
        "paragraph_length": median(paragraphs or [0]),
        "story": told,
        "story_paragraphs": len(body),
        "story_share": told / (length or 1),
        "story_of_prose": told / (sum(paragraphs) or 1),
        "story_distance": _distance(document, [block.start for block in body[:1]]),
        "dates": len(_dates(document)),
        "date_distance": _distance(document, _dates(document)),
        "teasers": len(teasers),
        "teaser_share": sum(block.length for block in teasers) / (length or 1),
        "teasers_before_story": sum(headline(document).start < b.start < start for b in teasers),
        "linked_headings": sum(block.element.tag in HEADINGS for block in teasers),
        "plain_headings": sum(b.element.tag in HEADINGS and not b.linked for b in every),
    }


def _is_teaser(block: Block) -> bool:
    is_long = block.linked >= TEASER_LENGTH or block.element.tag in HEADINGS
    return is_long and block.linked > 0.8 * block.length


def _opening(document: Document) -> dict[str, float]:
    start = headline(document).start
    first: list[Block] = []
    length = 0
    for block in blocks(document):
        if block.start > start and length < OPENING_LENGTH:
            first.append(block)
            length += block.length
    end = first[-1].start if first else start
    return {
        "blocks": len(first),
        "linked": sum(block.linked for block in first) / (length or 1),
        "prose": sum(block.length for block in first if block.is_paragraph) / (length or 1),
        "teasers": sum(map(_is_teaser, first)),
        "headings": sum(block.element.tag in HEADINGS for block in first),
        "tiles": sum(start < document.span(tile)[0] <= end for tile in page_prices(document).tiles),
        "dates": sum(start < place <= end for place in _dates(document)),
    }


def _offer(document: Document) -> dict[str, float]:
    found = page_prices(document)
    prices = [price.texts[0].index for price in found.prices]
    tiles = [document.span(tile)[0] for tile in found.tiles]
    boxes = [texts_around(document, price.element) for price in found.prices[:RECORDS_READ]]
    in_tiles = sum(end - start for start, end in map(document.span, found.tiles))
    return {
        "prices": len({price.value for price in found.prices}),
        "tiles": len(tiles),
        "tile_share": min(in_tiles / (len(own_texts(document)) or 1), 1),
        "quoted": found.quoted,
        "price_distance": _distance(document, prices),
        "tile_distance": _distance(document, tiles),
        "price_first": _distance(document, prices) < _distance(document, tiles),
        "price_box": min([*boxes, FAR]),
    }


def _buttons(document: Document) -> dict[str, float]:
    found = page_prices(document)
    nearest = _distance(document, [document.span(button)[0] for button in found.buttons])
    return {
        "own": len(found.buttons),
        "in_tiles": found.tile_buttons,
        "nearness": FAR / (nearest + NEAR) if nearest < FAR else 0,
        "first": nearest < _distance(document, [document.span(tile)[0] for tile in found.tiles]),
    }


def _records(document: Document) -> dict[str, float]:
    members = records(document)
    read = members[:RECORDS_READ]
    if not read:
        return {"count": 0}
    texts = [document.texts_in(member) for member in read]
    lengths = [sum(len(text.value) for text in member) for member in texts]
    whole = sum(len(text.value) for text in own_texts(document))
    dates = _dates(document)
    spans = [document.span(member) for member in read]
    return {
        "count": len(members),
        "share": min(sum(lengths) * len(members) / len(read) / (whole or 1), 1),
        "length": median(lengths),
        "evenness": median(lengths) / max(lengths),
        "pictured": sum(member.find(".//img") is not None for member in read) / len(read),
        "titled": sum(any(map(_is_title_link, member[:8])) for member in texts) / len(read),
        "dated": sum(bisect_left(dates, a) < bisect_left(dates, b) for a, b in spans) / len(read),
        "distance": _distance(document, [spans[0][0]]),
    }


def _is_title_link(text: Text) -> bool:
    is_title = len(text.value) >= TEASER_LENGTH or text.block.tag in HEADINGS
    return is_title and text.link is not None and leads_away(text.link)


@per_document
def _dates(document: Document) -> list[int]:
    return [
        text.index
        for text in own_texts(document)
        if text.parent.tag == "time"
        or (len(text.value) < 2 * LABEL_LENGTH and _DATE.search(text.value))
    ]


def _cues(document: Document) -> dict[str, float]:
    labels = [t for t in document.texts if len(t.value) <= LABEL_LENGTH and not t.navigation]
    lines = fold("\n".join(text.value for text in labels))
    near = _near_headline(document, labels)
    found: dict[str, float] = {}
    for name in _CUES.split():
        pattern = lexicons.pattern(f"cue.{name}")
        found[name] = len(pattern.findall(lines))
        found[f"near_{name}"] = len(pattern.findall(near))
    details, results = lexicons.pattern("cue.details"), lexicons.pattern("cue.results")
    found["details"] = sum(bool(details.fullmatch(s.strip(" :"))) for s in set(lines.split("\n")))
    found["results"] = any(results.search(s) and re.search(r"\d", s) for s in near.split("\n"))
    return found


def _tags(document: Document) -> dict[str, float]:
    root = document.root
    controls = [f"{c.get('name')} {c.get('id')}" for c in root.iter("input", "select")]
    relations = [link.get("rel", "") for link in root.iter("link", "a")]
    return {
        **{tag: sum(1 for _ in root.iter(tag)) for tag in ("img", "article", "pre", "h1", "time")},
        "checkboxes": sum(field.get("type") == "checkbox" for field in root.iter("input")),
        "quantities": sum(_CONTROL.search(name) is not None for name in controls),
        "ordering": any(map(_ORDERING.search, controls)),
        "comment_form": any("comment" in area.get("name", "") for area in root.iter("textarea")),
        "pager": any(map(_PAGER.search, class_names(document))),
        "next": "next" in relations,
        "author": sum("author" in relation for relation in relations),
        "tags": sum("tag" in relation for relation in relations),
    }


def _distance(document: Document, places: list[int]) -> int:
    """In texts, from the headline. What comes before a headline is seldom about it."""
    start = headline(document).start
    return min([FAR, *(p - start if p >= start else 3 * (start - p) for p in places)])


def _tokens(document: Document) -> set[str]:
    head = headline(document)
    around: list[Element] = []
    if head.element is not None:
        around = [head.element, *head.element.iterancestors()]
    after = (text.value for text in own_texts(document) if text.index >= head.start)
    labels = [text for text in document.texts if len(text.value) <= LABEL_LENGTH * 0.6]
    sources = {
        "class": {part for name in class_names(document) for part in _name_parts(name)},
        "around": {p for e in around for a in ("class", "id") for p in _name_parts(e.get(a, ""))},
        "body": body_names(document),
        "label": _lines([text for text in labels if not text.navigation]),
        "near": set(words(_DIGITS.sub("0", _near_headline(document, labels)))),
        "markup": {name for item in items(document) for name in types_of(item)},
        "address": set(words(" ".join(path_segments(document.url)))),
        "title": set(words(f"{head.text} {document.title[:300]}")),
        "word": set(words(" ".join(islice(after, WORDS_READ // 10))[:WORDS_READ])),
    }
    return {f"{source}:{token}" for source, tokens in sources.items() for token in tokens}


def _lines(texts: list[Text]) -> set[str]:
    return set(_DIGITS.sub("0", fold("\n".join(text.value for text in texts))).split("\n"))


def _near_headline(document: Document, texts: list[Text]) -> str:
    place = bisect_left(texts, headline(document).start, key=lambda text: text.index)
    return fold("\n".join(t.value for t in texts[max(place - NEAR // 2, 0) : place + 2 * NEAR]))


@lru_cache(maxsize=16384)
def _name_parts(names: str) -> tuple[str, ...]:
    return tuple(part.lower() for part in _NAME_PART.findall(names[:300]))
