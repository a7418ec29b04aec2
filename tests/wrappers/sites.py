"""Made-up sites, and short ways to ask what was learned from them."""

import random

from leadscrawl.html.document import Document
from leadscrawl.wrappers.induction import learn_templates
from leadscrawl.wrappers.matching import match_template

MENU = "".join(f'<li><a href="/c/{n}">Department {n}</a></li>' for n in range(60))
HEADER = f'<header class="top"><nav><ul>{MENU}</ul></nav><a class="basket">$0.00</a></header>'
FOOTER = "<footer><p>Phone: 555 0100</p><p>All rights reserved</p></footer>"
THINGS = ["Kettle", "Lamp", "Chair", "Rug", "Vase", "Clock", "Desk", "Shelf", "Stool", "Mirror"]
MAKERS = ["Aldo", "Brix", "Corva", "Dune", "Elm", "Fjord", "Gale", "Holm", "Iris", "Juno"]


def name(n):
    return f"{MAKERS[n * 7 % 10]} {THINGS[n % 10]} {n}"


def price(n):
    return f"${10 + 3 * n}.50"


def page(body, n=0, *, head="", attributes=""):
    html = (
        f"<html {attributes}><head><title>Page {n}</title>{head}</head><body>{body}</body></html>"
    )
    return Document.from_html(html, f"https://shop.example/p/{n}")


def card(n):
    return (
        f'<li class="card"><a class="card-link" href="/p/{n}"><h3>{name(n)}</h3></a>'
        f'<span class="card-price">{price(n)}</span><button>Add to basket</button></li>'
    )


def sheet(n):
    """Rows come and go, and change their order."""
    rows = [("Material", ["Oak", "Steel", "Glass"][n % 3]), ("Weight", f"{n + 1} kg")]
    rows += [("Colour", ["Red", "Blue"][n // 2 % 2])] * (n % 2)
    rows += [("Cable", f"{n} m")] * (n % 3 == 0)
    random.Random(n).shuffle(rows)
    return rows


def product(n, *, title=None, amount=None, rows=None, related=None):
    old = f'<del class="was">{price(n + 9)}</del>' if n % 4 == 1 else ""
    cells = "".join(f"<tr><td>{k}</td><td>{v}</td></tr>" for k, v in rows or sheet(n))
    related = range(n + 20, n + 20 + n % 3 * 2) if related is None else related
    cards = "".join(map(card, related))
    reviews = "".join(
        f'<div class="review"><b>{MAKERS[(n + i) % 10]}</b><p>Review {i} of item {n}.</p></div>'
        for i in range(n % 5 // 3 * 3)
    )
    return page(
        f'{HEADER}<main><div class="product"><h1 class="title">{title or name(n)}</h1>'
        f'<p class="pricing">{old}<span class="amount">{amount or price(n)}</span></p>'
        f'<p class="maker">Brand: <span>Acme</span></p><p class="code">SKU: A-{n}</p>'
        f'<button>Add to basket</button><table class="sheet">{cells}</table></div>'
        + (f'<section class="reviews"><h2>Reviews</h2>{reviews}</section>' if reviews else "")
        + (f'<section class="more"><h2>See also</h2><ul>{cards}</ul></section>' if cards else "")
        + f"</main>{FOOTER}",
        n,
    )


def category(n):
    cards = "".join(card(n + i) for i in range(8 + n % 3))
    return page(
        f'{HEADER}<main><div class="listing"><h1 class="title">{THINGS[n % 10]}s</h1>'
        f'<ul class="grid">{cards}</ul></div></main>{FOOTER}',
        n,
    )


def plain(n):
    return page(
        f'{HEADER}<main><article class="cms"><h1 class="title">Terms {n}</h1>'
        f"<p>Clause {n}.</p><p>Another clause, {n}.</p></article></main>{FOOTER}",
        n,
    )


def read(documents, unseen=()):
    """The fields of each page, and of each unseen one, by what was learned from `documents`."""
    templates = learn_templates(documents)
    return [match_template(d, templates).fields for d in (*documents, *unseen)]


def read_bodies(bodies):
    return read([page(f"{HEADER}{body}{FOOTER}", n) for n, body in enumerate(bodies)])


def holding(fields, value):
    return next(field for field in fields if field.value == value)


def ids_of(pages, values):
    """The ids under which each page has its value."""
    return {holding(fields, value).id for fields, value in zip(pages, values, strict=True)}


def pairs(fields):
    return [(field.label, field.value) for field in fields if field.label]
