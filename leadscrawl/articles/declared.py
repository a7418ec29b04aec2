"""What a page's markup declares about its own article, and not about those that it lists."""

from urllib.parse import urlsplit

from leadscrawl.html import markup
from leadscrawl.html.document import Document, Element, per_document
from leadscrawl.html.markup import Item
from leadscrawl.text import squash

_ARTICLE_ENDINGS = ("article", "posting", "report", "review", "recipe", "blogpost")
_OWN_HOLDERS = ("", "mainEntity", "mainEntityOfPage", "blogPost", "blogPosts")


@per_document
def own_items(document: Document) -> list[Item]:
    """The article's items, then those of the page around it."""
    top = [item for item in markup.items(document) if item.get(markup.HELD_BY) in _OWN_HOLDERS]
    articles = [i for i in top if any(t.endswith(_ARTICLE_ENDINGS) for t in markup.types_of(i))]
    if len(articles) > 1:
        articles = [i for i in articles if not _is_elsewhere(document, i)] or articles[:1]
    return articles + [item for item in top if "webpage" in markup.types_of(item)]


@per_document
def site_names(document: Document) -> set[str]:
    """The squashed spellings of the site's own name."""
    labels = document.site.partition(":")[0].split(".")
    names = [document.meta.get(key, "") for key in ("og:site_name", "application-name")]
    names += [document.site, *labels[:-1], "the" + labels[0]]
    names += [markup.text(i, "name") or "" for i in markup.items_of_type(document, "website")[:1]]
    stated = squash(document.meta.get("og:title", ""))
    # Some themes fill in the site's name with the page's title.
    return {name for name in map(squash, names) if name and (name != stated or name in labels)}


def is_news(document: Document) -> bool:
    """Whether the page's markup calls its article news."""
    return any("news" in kind for item in own_items(document) for kind in markup.types_of(item))


def source_of(item: Item, key: str) -> Element:
    """The element that gave an item's property, or else the item's own."""
    element: Element = item.get(markup.SOURCES, {}).get(key, item[markup.ELEMENT])
    return element


def meta_tag(document: Document, name: str) -> Element | None:
    """The element behind `document.meta[name]`."""
    for tag in document.root.iter("meta"):
        if any(value.strip().lower() == name for value in tag.values()):
            return tag
    return None


def _is_elsewhere(document: Document, item: Item) -> bool:
    address = markup.text(item, "url", "mainEntityOfPage") or ""
    if not address.startswith(("http", "/")):
        return False
    try:
        path = urlsplit(address).path.rstrip("/")
    except ValueError:
        return False
    return path not in document.url and path not in (document.canonical or "")
