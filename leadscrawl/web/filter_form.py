"""What the filter form offers. Each function gives values with their labels."""

import re
from collections.abc import Callable, Iterable
from typing import get_args

from leadscrawl.records.mentions import Polarity
from leadscrawl.records.offers import ChangeKind
from leadscrawl.records.state import Tag
from leadscrawl.reports.options import MAX_DEPTH
from leadscrawl.web import wording
from leadscrawl.web.view_request import SHARED, ViewRequest

LABELS = {
    "site": "Sites",
    "shop": "Shops",
    "country": "Countries",
    "language": "Languages",
    "tag": "Tags",
    "change": "Changes",
    "polarity": "Sentiment",
    "word": "Describing word",
}
SWITCHES = ("by", "period", "days", "only")  # set by links, and kept when the form is sent
SPANS = {"24h": "Last 24 hours", "7d": "Last 7 days", "30d": "Last 30 days"}
SPANS |= {"90d": "Last 90 days", "365d": "Last year"}
RELEVANCES = {"": "Any", "0.25": "0.25 or more", "0.5": "0.5 or more", "0.75": "0.75 or more"}
INCLUSIONS = {"": "Left out", "yes": "Included"}
DEPTHS = {str(depth): f"{depth} link{'s' * (depth > 1)}" for depth in range(1, MAX_DEPTH + 1)}

_FIXED = {"change": ChangeKind, "polarity": Polarity}


def choices(ask: ViewRequest, field: str) -> dict[str, str]:
    """The values of a field with several, each with its label."""
    sites = ask.sites.values()
    match field:
        case "site":
            return _labelled(ask.all("site"), ask.sites, ask.label)
        case "shop":
            shops = [site.id for site in sites if site.category not in ("news", "blog")]
            return _labelled(ask.all("site"), shops, ask.label)
        case "country":
            markets = [market for site in sites for market in (site.country, *site.markets)]
            return _labelled(ask.all(field), markets, wording.country)
        case "language":
            return _labelled(ask.all(field), [site.language for site in sites], wording.language)
        case "tag":
            return _labelled(ask.all(field), ask.whole.values(Tag, "tag", []), str)
        case "word":
            return _labelled(ask.all(field), (), str)
    return {value: wording.term(value) for value in get_args(_FIXED[field])}


def _labelled(
    chosen: list[str], known: Iterable[str | None], label: Callable[[str], str]
) -> dict[str, str]:
    """What the URL has chosen is always on offer, so that sending the form keeps it."""
    labels = {value: label(value) for value in (*known, *chosen) if value}
    return dict(sorted(labels.items(), key=lambda pair: pair[1].casefold()))


def parameter(field: str) -> str:
    """The URL parameter that a field sets."""
    return "site" if field == "shop" else field


def unused(form: str) -> dict[str, None]:
    """The shared filters that a form has no field for. A link to its view leaves them behind."""
    fields = {parameter(field) for field in form.split()}
    fields |= {"since", "until"} if "span" in fields else set()
    fields |= {"keyword"} if "target" in fields else set()
    return dict.fromkeys(name for name in SHARED if name not in fields)


def time_input(value: str) -> str:
    """The type of input for a time: text where a date field would lose a moment or a span."""
    return "date" if re.fullmatch(r"(\d{4}-\d\d-\d\d)?", value) else "text"
