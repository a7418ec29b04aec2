"""What the filter form offers. Each function gives values with their labels."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import get_args
from weakref import WeakKeyDictionary

from leadscrawl.records.facts import Run
from leadscrawl.records.mentions import Mention, Polarity
from leadscrawl.records.offers import ChangeKind
from leadscrawl.records.readings import Page
from leadscrawl.records.state import Tag
from leadscrawl.reports.options import MAX_DEPTH
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Metric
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
# Filters that only links set, each with the words for it. They are shown, and can be taken away.
LINKED = {
    "part": "Only in {}",
    "direction": "Only price {}s",
    "alert": "Only those of one alert",
    "line": "Only one product's, in one crawl",
    "whole": "Only whole products",
}
SPANS = {"24h": "Last 24 hours", "7d": "Last 7 days", "30d": "Last 30 days"}
SPANS |= {"90d": "Last 90 days", "365d": "Last year"}
RELEVANCES = {"": "Any", "0.25": "0.25 or more", "0.5": "0.5 or more", "0.75": "0.75 or more"}
INCLUSIONS = {"": "Left out", "yes": "Included"}
DEPTHS = {str(depth): f"{depth} link{'s' * (depth > 1)}" for depth in range(1, MAX_DEPTH + 1)}

_LANGUAGES: WeakKeyDictionary[Store, tuple[datetime | None, list[str]]] = WeakKeyDictionary()
_PARAMETERS = {
    "span": ["since", "until"],
    "target": ["target", "keyword"],
    "words": ["q"],
    "day": ["until"],
}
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
            return _labelled(ask.all(field), _languages(ask), wording.language)
        case "tag":
            return _labelled(ask.all(field), ask.whole.values(Tag, "tag", []), str)
        case "word":
            return _labelled(ask.all(field), (), str)
    return {value: wording.term(value) for value in (*get_args(_FIXED[field]), *ask.all(field))}


def _labelled(
    chosen: list[str], known: Iterable[str | None], label: Callable[[str], str]
) -> dict[str, str]:
    """What the URL has chosen is always on offer, so that sending the form keeps it."""
    labels = {value: label(value) for value in (*known, *chosen) if value}
    return dict(sorted(labels.items(), key=lambda pair: pair[1].casefold()))


def _languages(ask: ViewRequest) -> list[str | None]:
    """Those of the stored pages, which takes a look at each: so once after every crawl."""
    (crawls,) = ask.store.aggregate(Run, (), (), {"end": Metric("max", "finished_at")})
    known = _LANGUAGES.get(ask.store)
    if known is None or known[0] != crawls["end"]:
        found = [
            code for kind in (Page, Mention) for code in ask.whole.values(kind, "language", [])
        ]
        known = _LANGUAGES[ask.store] = crawls["end"], found
    return [*known[1], *(site.language for site in ask.sites.values())]


def parameter(field: str) -> str:
    """The URL parameter that a field sets."""
    return "site" if field == "shop" else field


def parameters(form: str) -> set[str]:
    """The URL parameters that a form's fields set."""
    return {name for field in form.split() for name in _PARAMETERS.get(field, [parameter(field)])}


def unused(form: str) -> dict[str, None]:
    """The shared filters that a form has no field for. A link to its view leaves them behind."""
    return dict.fromkeys(name for name in SHARED if name not in parameters(form))


def kept(ask: ViewRequest, form: str) -> list[tuple[str, str]]:
    """What the URL has chosen besides the form's fields, such as the order and the ticks."""
    own = parameters(form)
    names = (name for name in ask.query if name not in own and not name.endswith(".page"))
    return [(name, value) for name in names for value in ask.all(name)]


def without(name: str) -> dict[str, None]:
    """The changes to a URL that take one of the `LINKED` filters away."""
    return dict.fromkeys(("line", "run", "seller") if name == "line" else [name])


def between_tabs(ask: ViewRequest, section: str) -> dict[str, list[str]]:
    """What a section's tabs hand on to each other, even through one that has no field for it."""
    names = ("target", "keyword", "depth", "navigation") if section == "Access paths" else ()
    return {name: ask.all(name) for name in names}


def is_narrowed(ask: ViewRequest, form: str) -> bool:
    """Whether a filter is set that may leave records out."""
    widening = {
        "until" * (form == "day"),
        "listings",
        "navigation",
        "depth",
        "q",
        *(_PARAMETERS["target"] * ("target" in form)),
    }
    return bool(form) and bool(ask.query.keys() & ({*parameters(form), *LINKED} - widening))


def time_input(value: str) -> str:
    """The type of input for a time: text where a date field would lose a moment or a span."""
    return "date" if re.fullmatch(r"(\d{4}-\d\d-\d\d)?", value) else "text"
