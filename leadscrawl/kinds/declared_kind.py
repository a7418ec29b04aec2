"""What a page says that it is: in its markup, and in its address."""

import re
from urllib.parse import unquote, urlsplit

from leadscrawl import lexicons
from leadscrawl.html import markup
from leadscrawl.html.document import Document, per_document
from leadscrawl.kinds.outline import headline
from leadscrawl.text import fold, words
from leadscrawl.urls import clean_url

NAMES_AGREE = 0.6  # the share of an item's words that the headline or title must have
ITEMS_COMPARED = 50

_TYPES = {
    "product": {"product", "productgroup", "individualproduct", "productmodel"},
    "article": {"article", "techarticle", "scholarlyarticle", "report", "recipe", "review"},
    "news": {"newsarticle", "reportagenewsarticle", "analysisnewsarticle", "opinionnewsarticle"}
    | {"reviewnewsarticle", "backgroundnewsarticle", "liveblogposting"},
    "post": {"blogposting"},
    "list": {"collectionpage", "searchresultspage", "offercatalog"},
    "item_list": {"itemlist"},
    "forum": {"discussionforumposting", "qapage"},
    "service": {"service", "course", "softwareapplication", "jobposting", "event"},
    "offer": {"offer", "aggregateoffer"},
}
_DATED = re.compile(
    r"(?<!\d)(?:19|20)\d\d[/-]?(?:0[1-9]|1[0-2])(?:[/-]|[0-3]\d)|/20\d\d/[a-z]{3}/[0-3]?\d/"
)
_PAGED = re.compile(r"(?:^|[/?&_-])(?:page|paged|seite|pagina|strona)[/=-]?\d{1,4}(?:$|[/&.])")
_ARCHIVE = re.compile(r"(?:[^/\d]{1,15}/){0,2}(?:199|20[0-4])\d(?:/[01]\d(?:/[0-3]\d)?)?")
_INDEX = re.compile(r"(?:^|/)(?:index|default|home)\.\w{3,4}$")
_EXTENSION = re.compile(r"\.(?:s?html?|php|aspx?|jsp)$")
_LOCALE = re.compile(
    r"[a-z]{2}[-_][a-z]{2}|a[rtu]|b[egr]|c[ahnsz]|d[aek]|e[elnstu]|f[ir]|gb|h[eru]|i[dent]|j[ap]"
    r"|k[or]|l[tv]|mx|n[loz]|p[lt]|r[ou]|s[eklv]|t[hrw]|u[aks]|vi|z[ah]"
)
_PRODUCT_ID = re.compile(
    r"(?:^|&)(?:pid|sku|(?:id_)?product(?:s?_?id)?|goods_?(?:id|no))=\w*\d", re.I
)
_SEARCH = re.compile(
    r"(?:^|&)(?:[skq]|query|\w*(?:search|such)\w*|keywords?|term|text|fraza)=", re.I
)
ADDRESS_WORDS = ("product", "category", "listing", "article", "other")


@per_document
def markup_claims(document: Document) -> dict[str, float]:
    """For each family of types: how many items there are, and how many are named like the page."""
    found: dict[str, float] = {}
    page = set(words(f"{headline(document).text} {document.title[:300]}"))
    for family, types in _TYPES.items():
        typed = markup.items_of_type(document, *types)
        names = {markup.text(i, "headline", "name") or "" for i in typed[:ITEMS_COMPARED]}
        named = [set(words(name[:300])) for name in names]
        found[family] = len(names)
        found[f"own_{family}"] = any(n and len(n & page) >= NAMES_AGREE * len(n) for n in named)
    meta = document.meta
    kind = meta.get("og:type", "").lower()
    found["og_product"] = "product" in kind and "group" not in kind
    found["og_group"] = "group" in kind
    found["og_article"] = "article" in kind
    found["og_website"] = kind == "website"
    found["og_price"] = "product:price:amount" in meta or "og:price:amount" in meta
    found["published"] = "article:published_time" in meta
    found["modified"] = "article:modified_time" in meta
    found["author"] = "author" in meta or "article:author" in meta
    found["section"] = "article:section" in meta or "article:tag" in meta
    found["described"] = "description" in meta or "og:title" in meta or "viewport" in meta
    return found


def path_segments(url: str) -> list[str]:
    """Folded, without a leading locale, an index file and an extension."""
    path = fold(unquote(urlsplit(url).path)).partition("?")[0]
    segments = [s for s in _EXTENSION.sub("", _INDEX.sub("", path)).split("/") if s]
    return segments[1:] if segments and _LOCALE.fullmatch(segments[0]) else segments


def address_claims(url: str) -> dict[str, float]:
    """What an address suggests of its page's kind, as measures for the classifier."""
    if not url.lower().startswith("http"):  # a saved page's file name says nothing
        return {}
    parts, segments = urlsplit(clean_url(url)), path_segments(url)
    path, last = "/".join(segments), segments[-1] if segments else ""
    query = parts.query or unquote(parts.path).partition("?")[2]
    found: dict[str, float] = {
        "home": not (segments or query),
        "depth": len(segments),
        "slug_words": max((len(words(segment)) for segment in segments), default=0),
        "last_words": len(words(last)),
        "number": re.search(r"\d{5}", path) is not None,
        "dated": _DATED.search(path) is not None,
        "archive": _ARCHIVE.fullmatch(path) is not None,
        "paged": _PAGED.search(f"{path}?{query}".rstrip("?")) is not None,
        "product_id": _PRODUCT_ID.search(query) is not None,
        "search": _SEARCH.search(query) is not None,
    }
    host = (parts.hostname or "").partition(".")[0]
    for name in ADDRESS_WORDS:
        named = lexicons.pattern(f"address.{name}").fullmatch
        found[f"under_{name}"] = any(map(named, segments[:-1]))
        found[f"just_under_{name}"] = any(map(named, segments[-2:-1]))
        found[f"ends_{name}"] = named(last) is not None
        found[f"host_{name}"] = named(host) is not None
    return found
