"""Ways to break one convention of a page at a time, leaving what it tells a reader the same."""

import hashlib
from dataclasses import replace

from lxml import etree

from leadscrawl.html.document import Document
from leadscrawl.html.styles import is_concealed, looks_struck
from leadscrawl.kinds.own_prices import page_prices
from leadscrawl.shops.buttons import buy_buttons


def class_names(document):
    """As a bundler does. What a class hid or struck through stays so, by a style."""
    for element in document.root.iter("*"):
        looks = "display:none;" * is_concealed(element)
        looks += "text-decoration:line-through;" * looks_struck(element)
        if looks:
            element.set("style", looks + element.get("style", ""))
        if names := element.get("class", "").split():
            hashes = (hashlib.sha256(name.encode()).digest()[:5] for name in names)
            words = ("".join("bcdfghjklmnpqrvwxz"[byte % 18] for byte in one) for one in hashes)
            element.set("class", " ".join(words))


def heading_level(document):
    for heading in list(document.root.iter("h1", "h2", "h3", "h4", "h5")):
        heading.tag = f"h{int(heading.tag[1]) + 1}"


def button_wording(document):
    for button in buy_buttons(document):
        button[:] = []
        if button.tag == "input":
            button.set("value", "Make it mine")
        else:
            button.text = "Make it mine"
        for name in ("title", "aria-label", "alt"):
            button.attrib.pop(name, None)


def order(document):
    """The page's last block, such as a sidebar or a footer, comes first in the source."""
    box = document.root.find("body")
    for _ in range(3):
        while box is not None and len(parts := [e for e in box if document.texts_in(e)]) == 1:
            box = parts[0]
        if box is None or not parts or any(e.tag in ("p", "h1", "h2") for e in parts):
            return
        box.insert(0, parts[-1])
        box = max(parts, key=lambda part: len(document.text_of(part)))


def tile_class(document):
    """The box around the page's own price has the class that a shop's tiles have."""
    prices = page_prices(document)
    own = [price.element.getparent() for price in prices.prices[:2]]
    for box in (*prices.tiles, *own, *(button.getparent() for button in prices.buttons[:1])):
        box.set("class", f"product-card {box.get('class', '')}")


PERTURBATIONS = (class_names, heading_level, button_wording, order, tile_class)


def perturbed(capture, perturb):
    document = Document(capture)
    perturb(document)
    body = etree.tostring(document.root, encoding="utf-8", method="html")
    return replace(capture, body=body, headers={"content-type": "text/html; charset=utf-8"})
