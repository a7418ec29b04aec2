"""Products and pages by their words."""

from leadscrawl.text import words
from leadscrawl.web.ask import Ask
from leadscrawl.web.panels import Empty, Table, View, switch

_KINDS = {"all": "All", "product": "Products", "page": "Pages"}


def search(ask: Ask) -> View:
    if not words(sought := ask.one("q")):
        advice = "Type words from a product's name or an article, or a SKU or GTIN."
        return View(title="Search", panels=[], empty=Empty("What are you looking for?", advice))
    table = Table(
        id="matches",
        title=f"Matches for “{sought}”",
        source=ask.source("search", target=sought, by=ask.chosen("by", _KINDS)),
        columns="title site kind price seen",
        switches=[switch(ask, "by", _KINDS)],
        empty=Empty("Nothing was found", "Words match whole. Check their spelling, or give fewer."),
    )
    return View(title="Search", panels=[table])
