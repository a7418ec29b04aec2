"""The ranker's examples: labelled pages, the same without markup, and seeded variations."""

import hashlib
import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import tldextract
from lxml import etree, html

from leadscrawl.html.document import Document
from leadscrawl.ingest.archives import read_captures
from leadscrawl.records.facts import Capture
from leadscrawl.shops.reading import find_product
from leadscrawl.text import squash

FIELDS = ("name", "price", "regular_price", "sku", "availability")
PAGES_OF_A_SHOP = 10  # more pages of one template teach nothing new
MARKUP = re.compile(
    r"<script\b.*?</script\s*>|<meta\b[^>]*>"
    r"""|\s(?:item(?:prop|type|id)|property|typeof|content)\s*=\s*(?:"[^"]*"|'[^']*')""",
    re.IGNORECASE | re.DOTALL,
)
STANDARD_MARKUP = re.compile(r"ld\+json|itemscope|:price:amount", re.IGNORECASE)
SHARE_UNPRICED = 0.4  # of the pages, those that are also learned with their price taken out
TILE = (
    "<li><a href=/p/{0}><img src={0}.jpg></a><a href=/p/{0}>Peg</a><b class=price>${0}.49</b></li>"
)

_domain_of = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)


@dataclass
class LabelledPage:
    site: str  # the registered name, so that a company's hosts share a fold
    source: str  # its set
    capture: Capture
    right: dict[str, list[str]]  # the accepted values; none means "no value"
    assumed: dict[str, str]  # what the scorer takes a missing value for


@dataclass
class Example:
    site: str
    form: str  # "whole", "masked", "varied", "written" or "ambiguous"
    url: str
    field: str
    rows: list[dict[str, float]]  # the features of each choice
    values: list[str]
    right: set[str]  # empty if "none" is right


def labelled_pages(folder: Path) -> Iterator[LabelledPage]:
    """The product pages of each NAME.warc*, with the values in NAME.jsonl."""
    for archive in sorted(folder.glob("*.warc*")):
        lines = archive.with_name(archive.name.partition(".warc")[0] + ".jsonl").read_bytes()
        rows = [row for row in map(json.loads, lines.splitlines()) if row.get("kind") == "product"]
        is_shop = not archive.name.startswith("mixed")
        rows = random.Random(0).sample(rows, min(PAGES_OF_A_SHOP, len(rows))) if is_shop else rows
        by_url = {row["url"]: row for row in rows}
        for capture in read_captures(archive):
            if row := by_url.get(capture.url):
                name = _domain_of(capture.url)
                site = name.subdomain if name.domain == "example" else name.domain
                right, assumed = row.get("product", {}), row.get("assume", {})
                yield LabelledPage(site or "example", folder.name, capture, right, assumed)


def is_kept_aside(site: str) -> bool:
    """A third of all sites, by a hash of the name."""
    return int(hashlib.sha256(site.encode()).hexdigest(), 16) % 3 == 0


def key_of(field: str, value: object) -> str:
    return f"{Decimal(str(value)):.3f}" if field.endswith("price") else squash(str(value))


def examples_of(page: LabelledPage) -> list[Example]:
    document = Document(page.capture)
    found = find_product(document, {})
    right = _agreed(found) | page.right
    masked = MARKUP.sub("", document.source)
    pick = random.Random(page.capture.url)
    varied = vary(
        pick.choice([document.source, masked, STANDARD_MARKUP.sub("", document.source)]), pick
    )
    examples = list(as_examples(page.site, "whole", found, page.right))
    for form, source in (("masked", masked), ("varied", varied)) if right else ():
        other = find_product(Document.from_html(source, document.url), {})
        examples += as_examples(page.site, form, other, right)
    if right.get("price") and found.decision.shown and pick.random() < SHARE_UNPRICED:
        source = _without_price(found)
        other = find_product(
            Document.from_html(pick.choice([source, MARKUP.sub("", source)]), document.url), {}
        )
        examples += as_examples(page.site, "varied", other, {"price": right["price"]})
    return examples


def _without_price(found) -> str:
    """The page as it comes where a script fills the price in. This changes its tree."""
    for candidate in found.decision.candidates:
        if candidate.value == found.product.price:
            for text in candidate.amount.texts:
                for node in (text.parent, *text.parent):
                    node.tail = None if node is not text.parent else node.tail
                text.parent.text = None
    return html.tostring(found.area.document.root, encoding="unicode")


def _agreed(found) -> dict[str, list[str]]:
    """What the markup states and the page shows too needs no label."""
    offer = next((offer for offer in found.offers.new if offer.price), None)
    right = {}
    shown = {c.value for c in found.decision.candidates if c.wording and not c.is_hidden}
    if offer and offer.price == found.product.price and offer.price in shown:
        right["price"] = [str(offer.price)]
        if (offer.regular_price or 0) > offer.price and offer.regular_price in shown:
            right["regular_price"] = [str(offer.regular_price)]
    for field, feature in (("name", "stated"), ("sku", "markup_shown")):
        for choice in found.choices[field]:
            if choice.features.get(feature) and choice is found.choices[field][0]:
                right[field] = [choice.value]
    if offer and offer.availability == found.product.availability is not None:
        right["availability"] = [offer.availability]
    return right


def as_examples(site: str, form: str, found, right: dict[str, list[str]]) -> Iterator[Example]:
    for field in FIELDS:
        choices = found.choices.get(field)
        if field not in right or not choices:
            continue
        values = [key_of(field, choice.value) for choice in choices]
        wanted = {key_of(field, value) for value in right[field]}
        # A label that no candidate has is another spelling, or misread itself: it teaches nothing.
        # But where the markup is masked, the page may really lack the value.
        if (
            wanted
            and wanted.isdisjoint(values)
            and (field == "name" or _is_misread(wanted, values))
        ):
            continue
        rows = [{name: float(x) for name, x in c.features.items() if x} for c in choices]
        yield Example(site, form, found.area.document.url, field, rows, values, wanted & {*values})


def _is_misread(wanted: set[str], values: list[str]) -> bool:
    """Some labels take 23.450 for a decimal where the shop means thousands."""
    return any(f"{value.replace('.', '')}.000" in values for value in wanted)


def vary(source: str, pick: random.Random) -> str:
    """The page with hashed class names, and perhaps with a carousel or with two blocks swapped."""
    root = html.document_fromstring(source.encode(), html.HTMLParser(encoding="utf-8"))
    for element in root.iter(etree.Element):
        for attribute in ("class", "id"):
            if names := element.get(attribute):
                # What hides an element would still hide it.
                kept = (n if re.search("hid|none|sr-", n) else _hashed(n) for n in names.split())
                element.set(attribute, " ".join(kept))
    for heading in root.xpath("//h1")[:1]:
        block = next(
            (e for e in (heading, *heading.iterancestors()) if e.getnext() is not None), None
        )
        change = pick.choice(["carousel", "swap", "heading", None])
        if change == "heading":
            heading.tag = "h2"
        elif block is not None and change == "swap":
            block.addprevious(block.getnext())
        elif block is not None and change == "carousel":
            tiles = "".join(TILE.format(pick.randrange(5, 500)) for _ in range(4))
            block.addnext(html.fragment_fromstring(f"<ul>{tiles}</ul>"))
    return html.tostring(root, encoding="unicode")


def _hashed(name: str) -> str:
    return "x" + hashlib.sha256(name.encode()).hexdigest()[:5]
