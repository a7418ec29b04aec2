"""Columns' names in words, for workbooks and pages that people read."""

import re

from leadscrawl.reports.result import Result

_WORDED = {
    "availability": "Stock",
    "below": "Below reference",
    "below_since": "Below reference since",
    "course": "Course of the price",
    "doubt": "Held by the check",
    "fetched_at": "Fetched",
    "gap_percent": "Gap (%)",
    "last_week": "Price a week ago",
    "match": "Match ID",
    "over_lowest": "Over the lowest (%)",
    "over_reference": "Over reference (%)",
    "percent": "Change (%)",
    "price_seen_at": "Price seen",
    "product": "Product ID",
    "reference": "Reference price",
    "share": "Share of voice (%)",
    "shops_below": "Shops below reference",
    "snapshot": "Snapshot ID",
    "url": "Link",
    "week_change": "Change in a week",
    "week_change_percent": "Change in a week (%)",
}
_ABBREVIATIONS = re.compile(r"\b(?:id|url|uri|sku|gtin|mpn)(?=s?\b)", re.IGNORECASE)


def headings(result: Result) -> dict[str, str]:
    """By each column's name. A name that is a shop's or the user's own stays as it is."""
    worded: dict[str, str] = {}
    for name, type_ in result.columns.items():
        heading = result.headings.get(name) or _worded(name, is_time=type_ == "time")
        is_taken = heading in worded.values() or (heading != name and heading in result.columns)
        worded[name] = name if is_taken else heading
    return worded


def _worded(name: str, *, is_time: bool) -> str:
    if not re.fullmatch("[a-z][a-z_]*", name):
        return name
    words = re.sub("_percent$", " (%)", name.removesuffix("_at")).replace("_", " ").capitalize()
    heading = _WORDED.get(name) or _ABBREVIATIONS.sub(lambda found: found[0].upper(), words)
    return f"{heading} (UTC)" if is_time else heading
