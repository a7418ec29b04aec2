"""How columns are headed, and how values are written for a reader."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache
from urllib.parse import unquote

from babel import Locale
from babel.numbers import format_currency

from leadscrawl.clock import now
from leadscrawl.keywords.sentiment.statements import LEANING
from leadscrawl.store.query import Row
from leadscrawl.urls import site_of

LOCALE = "en"
COLOURS = 10  # in `static/base.css`: as many as can be told apart
QUOTED_CHARACTERS = 600  # of a sentence, so that its link stays within what proxies accept
SPARK_SIZE = (84, 22)
SPARK_POINTS = 60  # the newest days

# A column's heading, and the macro in `templates/cells.html` that shows it.
COLUMNS = {
    "about": ("About", "text"),
    "added": ("Added", "count"),
    "aliases": ("Other spellings", "remarks"),
    "anchor": ("Link text", "text"),
    "articles": ("Articles", "count"),
    "availability": ("Stock", "stock"),
    "below": ("Undercuts", "count"),
    "below_percent": ("Of your range", "share"),
    "blocked": ("Blocked", "count"),
    "brand": ("Brand", "short"),
    "category": ("Kind", "term"),
    "change": ("Event", "change"),
    "confidence": ("Confidence", "rate"),
    "copies": ("Copies", "count"),
    "country": ("Country", "country"),
    "course": ("Trend", "spark"),
    "decision": ("Decision", "strong"),
    "depth": ("Steps", "count"),
    "element": ("Element", "code"),
    "errors": ("Failed", "count"),
    "every": ("Crawled", "text"),
    "example": ("Example", "text"),
    "exclude": ("Not near", "remarks"),
    "fetched_at": ("Seen", "moment"),
    "field": ("Field", "field"),
    "first_seen": ("First seen", "day"),
    "gap_percent": ("Gap", "gap"),
    "gtin": ("GTIN", "short"),
    "highest": ("Highest", "money"),
    "in_stock": ("In stock", "count"),
    "keyword": ("Keyword", "strong"),
    "keywords": ("Keywords", "remarks"),
    "kind": ("Kind", "term"),
    "label": ("Label", "strong"),
    "language": ("Language", "language"),
    "last_run": ("Last crawl", "ago"),
    "last_seen": ("Last seen", "ago"),
    "learned_at": ("Learned", "moment"),
    "linking_sites": ("Sites that link to it", "count"),
    "links": ("Links", "count"),
    "listed": ("Listed", "count"),
    "listings": ("Listings", "count"),
    "lowest": ("Lowest", "money"),
    "mean": ("Mean", "money"),
    "mentions": ("Mentions", "count"),
    "method": ("Method", "term"),
    "missing": ("Not found", "count"),
    "mpn": ("MPN", "short"),
    "name": ("Product", "product"),
    "naming": ("Naming it", "count"),
    "negative": ("Negative", "count"),
    "new": ("Would be", "strong"),
    "next_run": ("Next crawl", "moment"),
    "offers": ("Offers", "count"),
    "old": ("Is now", "text"),
    "outcome": ("Outcome", "state"),
    "over_lowest": ("Over lowest", "percent"),
    "over_reference": ("Gap", "gap"),
    "pages": ("Pages", "count"),
    "part": ("Part", "term"),
    "percent": ("Change", "percent"),
    "period": ("Period", "day"),
    "polarity": ("Sentiment", "state"),
    "positive": ("Positive", "count"),
    "price": ("Price", "price"),
    "price_index": ("Price index", "index"),
    "price_rate": ("With a price", "rate"),
    "price_seen_at": ("Seen", "ago"),
    "products": ("Products", "count"),
    "range": ("Your range", "coverage"),
    "rank": ("Rank", "rank"),
    "reason": ("Why", "text"),
    "reference": ("Your price", "money"),
    "references": ("Prices", "remarks"),
    "relevance": ("Relevance", "rate"),
    "remarks": ("Remarks", "remarks"),
    "removed": ("Removed", "count"),
    "requests": ("Pages fetched", "count"),
    "rule": ("Rule", "strong"),
    "seen": ("Seen", "ago"),
    "seller": ("Seller", "text"),
    "sentiment": ("Sentiment", "sentiment"),
    "set_by": ("Set by", "text"),
    "settings": ("Settings", "text"),
    "share": ("Share of voice", "share"),
    "shops_below": ("Undercut by", "undercutters"),
    "shops_in_stock": ("In stock", "stocking"),
    "site": ("Site", "site"),
    "sku": ("SKU", "short"),
    "snapshot": ("", "evidence"),
    "snippet": ("Sentence", "text"),
    "source": ("From", "group"),
    "stale": ("Stale", "count"),
    "started_at": ("Crawl", "moment"),
    "state": ("Health", "state"),
    "status": ("Status", "state"),
    "target": ("To", "group"),
    "time": ("When", "ago"),
    "title": ("Page", "page"),
    "topic": ("Topic", "term"),
    "url": ("Page", "address"),
    "value": ("Value", "text"),
    "variant": ("Variant", "text"),
    "version": ("Model", "strong"),
    "week_change_percent": ("In a week", "growth"),
    "word": ("Word", "strong"),
}
NUMERIC = (
    "count",
    "money",
    "price",
    "cheapest",
    "gap",
    "index",
    "percent",
    "rate",
    "rank",
    "growth",
)
# When their heading is clicked.
FALLING_FIRST = ("count", "rank", "share", "ago", "day", "moment", "undercutters", "stocking")
POLARITY_TONES = {"positive": "good", "negative": "bad"}

_PART_FIELDS = {"comment": "comments", "product_name": "name", "review": "reviews"}
_TERMS = {"sku": "SKU", "gtin": "GTIN", "mpn": "MPN", "json-ld": "JSON-LD", "url": "URL"}
_TERMS |= {"opengraph": "Open Graph", "mark": "Currency sign"}
_TERMS |= {"InStock": "In stock", "OutOfStock": "Out of stock", "ok": "Healthy"}
_TERMS |= {"rrp price": "Recommended price", "map price": "Minimum price"}
_TERMS |= {"price price": "Your price", "availability": "Stock"}
# A command in quotes, or an option.
_TERMINAL = re.compile(r"'(?:leadscrawl|catalogue|rates) \w|(?<![\w“-])--[a-z]")


def amount(value: Decimal | None, currency: str | None) -> str:
    """Money with its currency's sign, or nothing for None."""
    if value is None:
        return ""
    if not currency:
        return f"{value:,}"
    return format_currency(value, currency, locale=LOCALE, decimal_quantization=False)


def reference(price: Mapping[str, str | None]) -> str:
    """One of a catalogue product's prices, with the country that it is for."""
    money = amount(Decimal(price["amount"] or 0), price["currency"])
    return f"{money} in {price['country']}" if price["country"] else money


def for_browser(message: str) -> str:
    """A message or note without its advice for a terminal. The views lead to their own mends."""
    kept = []
    for sentence in re.split(r"(?<=[.?]) +(?=['A-Z-])", message):
        if found := _TERMINAL.search(sentence):
            clauses = re.match(r"(.*)[:,] ", sentence[: found.start()])
            sentence = f"{clauses[1]}." if clauses else ""
        kept.append(sentence)
    return " ".join(filter(None, kept))


def shown(value: object) -> str:
    """Any value as a reader would write it."""
    if isinstance(value, datetime):
        return moment(value)
    if isinstance(value, list | tuple):
        return ", ".join(map(shown, value))
    return "–" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def signed(value: float, places: int) -> str:
    """A number with + or − before it, unless it rounds to zero."""
    return f"{value:+,.{places}f}".replace("-", "−") if round(value, places) else f"{0:.{places}f}"


def term(name: str) -> str:
    """A stored word, such as "sold_out", as a label."""
    return _TERMS.get(name) or re.sub("[_-]", " ", name).capitalize()


def country(code: str | None) -> str:
    return str(_locale().territories.get(code, code)) if code else "Unknown country"


def language(code: str | None) -> str:
    return str(_locale().languages.get(code, code)) if code else "Unknown language"


def day(time: datetime) -> str:
    return f"{time.day} {time:%b %Y}"


def moment(time: datetime) -> str:
    return f"{day(time)}, {time:%H:%M}"


def ago(time: datetime) -> str:
    """A time in words if it is today or yesterday, and otherwise its day."""
    days = (now().date() - time.date()) // timedelta(days=1)
    return f"{('Today', 'Yesterday')[days]}, {time:%H:%M}" if days in (0, 1) else day(time)


def counted(count: int, thing: str) -> str:
    """Such as "1 site" and "2,000 sites"."""
    return f"{count:,} {thing}{'s' * (count != 1)}"


def span(length: timedelta) -> str:
    """As a user would type it, such as "6h"."""
    count, unit = _whole_units(length)
    return f"{count}{unit[0]}"


def interval(length: timedelta) -> str:
    """Such as "Every day" and "Every 6 hours"."""
    count, unit = _whole_units(length)
    return f"Every {counted(count, unit).removeprefix('1 ')}"


def _whole_units(length: timedelta) -> tuple[int, str]:
    units = {"week": 7 * 24 * 60, "day": 24 * 60, "hour": 60, "minute": 1}
    minutes = max(length // timedelta(minutes=1), 1)
    return next((minutes // size, unit) for unit, size in units.items() if not minutes % size)


def leaning(sentiment: float) -> str:
    """The tone in which a sentiment is shown."""
    return "plain" if abs(sentiment) < LEANING else "good" if sentiment > 0 else "bad"


def web_address(url: object) -> str | None:
    """The URL if it may become a link. Crawled text may only if it is http(s)."""
    return url if isinstance(url, str) and url.lower().startswith(("http://", "https://")) else None


def short_address(url: str, label: Callable[[str], str]) -> str:
    """A URL without its scheme, and with its site as `label` gives it."""
    path = url.partition("://")[2].partition("/")[2]
    return f"{label(site_of(url))}/{unquote(path)}".removesuffix("/")


def evidence_query(row: Row) -> dict[str, str]:
    """What a row's evidence marks in the stored page."""
    if part := row.get("part", ""):
        quote = (row.get("text") or row["snippet"])[:QUOTED_CHARACTERS]
        return {
            "field": _PART_FIELDS.get(part) or part,
            "quote": quote,
            "mention": row.get("mention", ""),
        }
    about_stock = row.get("change") in ("sold_out", "restocked")
    offer = {name: row.get(name) or "" for name in ("product", "variant", "seller")}
    return {"field": "availability" if about_stock else row.get("field", "price"), **offer}


def line_query(row: Row) -> dict[str, str | None]:
    """The parameters of the list of changes that open a row which stands for several."""
    direction = ("cut" if row["percent"] < 0 else "rise") if row["percent"] else None
    own = {name: row[name] for name in ("run", "seller", "change")}
    return {"line": row["product"], **own, "direction": direction}


def around(text: str, *words: str) -> list[str]:
    """The text in pieces, of which every second is one of the words."""
    return re.split(f"({'|'.join(map(re.escape, words))})", text, flags=re.IGNORECASE)


def spark(values: Sequence[Decimal]) -> str:
    """The points of a small stepped line."""
    values = values[-SPARK_POINTS:]
    (width, height), low, high = SPARK_SIZE, min(values), max(values)
    points = []
    for place, value in enumerate(values):
        share = float((value - low) / (high - low)) if high > low else 0.5
        y = 2 + (height - 4) * (1 - share)
        points += [f"{width * edge / len(values):.1f},{y:.1f}" for edge in (place, place + 1)]
    return " ".join(points)


@cache
def _locale() -> Locale:
    return Locale(LOCALE)
