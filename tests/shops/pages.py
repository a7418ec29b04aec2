"""A small shop page around the part that a test is about."""

import json

from leadscrawl.html.document import Document
from leadscrawl.shops.reading import read_product

NAME = "Norrby Oak Stool"
URL = "https://shop.example/p/norrby-oak-stool"
BUTTON = '<form action="/cart"><button type="submit">Add to cart</button></form>'
TEASERS = "".join(
    f'<li><a href="/p/{n}"><img src="/{n}.jpg" alt=""></a><h3><a href="/p/{n}">Tray {n}</a></h3>'
    f'<span class="price">${n}.25</span> <span class="stock">Sold out</span></li>'
    for n in (11, 12, 13)
)


def page(offer, head="", button=BUTTON, lang="en", url=URL, heading=f"<h1>{NAME}</h1>"):
    return Document.from_html(
        f'<html lang="{lang}"><head><title>{NAME} | Kettle &amp; Pine</title>{head}</head><body>'
        '<header><a href="/">Kettle &amp; Pine</a><p>Free shipping over $75</p></header>'
        f"<div>{heading}{offer}{button}<p>Turned from one piece of oak.</p></div>"
        f"<ul>{TEASERS}</ul><footer><a href='/help'>Help</a></footer></body></html>",
        url,
    )


def read(offer, **options):
    return read_product(page(offer, **options))


def json_ld(offers=None, **properties):
    item = {"@context": "https://schema.org", "@type": "Product", "name": NAME, **properties}
    if offers is not None:
        item["offers"] = offers
    return f'<script type="application/ld+json">{json.dumps(item)}</script>'


def offer(price, currency="USD", stock="InStock", **properties):
    availability = f"https://schema.org/{stock}"
    stated = {"price": price, "priceCurrency": currency, "availability": availability}
    return {"@type": "Offer", **stated, **properties}


def text(value):
    return None if value is None else str(value)
