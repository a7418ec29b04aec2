"""Products and pages by their words."""

from leadscrawl.text import words
from leadscrawl.web.panels import EmptyState, Table, View, switch
from leadscrawl.web.view_request import ViewRequest

_KINDS = {"all": "All", "product": "Products", "page": "Pages"}


def search(ask: ViewRequest) -> View:
    """What has all the words of the parameter `q`."""
    if not words(sought := ask.one("q")):
        advice = "Type words from a product's name or an article, or a SKU or GTIN."
        return View(
            title="Search", panels=[], empty=EmptyState("What are you looking for?", advice)
        )
    table = Table(
        id="matches",
        title=f"Matches for “{sought}”",
        source=ask.source("search", target=sought, by=ask.chosen("by", _KINDS)),
        columns="title site kind price seen",
        switches=[switch(ask, "by", _KINDS)],
        empty=EmptyState(
            "Nothing was found", "Words match whole. Check their spelling, or give fewer."
        ),
    )
    return View(title="Search", panels=[table])
