"""Eight product pages, each with a price and a club price, and new bytes at every fetch."""

import json
from itertools import count

from leadscrawl.records.facts import Capture
from leadscrawl.records.readings import Offer
from leadscrawl.store.query import Is

SITE = "shop.example"
NAMES = ["Boot", "Jacket", "Rucksack", "Lantern", "Stove", "Flask", "Compass", "Kettle"]
_tokens = count()


def usual_box(price):
    return f"<p class=price>£{price:.2f}</p><p>Club: <span class=club>£{price - 10:.2f}</span></p>"


def pages(first=40.5, box=usual_box, markup=False):
    """`first` is the price of the first product."""
    return [_page(n, 40.5 + 3 * n if n else first, box, markup) for n in range(len(NAMES))]


def prices(store, run):
    offers = store.scan(Offer, [Is("run", run.id)], order=["url"])
    return [offer.price and str(offer.price) for offer in offers]


def _page(number, price, box, markup):
    name = f"Fell {NAMES[number]}"
    offer = {"@type": "Offer", "price": f"{price:.2f}", "priceCurrency": "GBP"}
    stated = json.dumps({"@type": "Product", "name": name, "offers": offer})
    head = f'<script type="application/ld+json">{stated}</script>' if markup else ""
    html = (
        f"<!doctype html><html lang=en><meta charset=utf-8><title>{name} | Tarn</title>{head}"
        f"<meta name=csrf content=k{next(_tokens):07}><header><a href=/cart>Basket</a></header>"
        f"<main><h1>{name}</h1><img src=/img/{number}.jpg>{box(price)}"
        "<form method=post action=/cart/add><button>Add to basket</button></form>"
        f"<dl><dt>SKU<dd>TO-{1000 + number}</dl></main></html>"
    )
    headers = {"content-type": "text/html; charset=utf-8"}
    return Capture(url=f"https://{SITE}/p/{number}", headers=headers, body=html.encode())
