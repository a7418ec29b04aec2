"""Sitemaps and feeds, told apart by their content and read as a stream."""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from email.utils import parsedate_to_datetime
from itertools import chain

from lxml import etree

from leadscrawl.clock import utc
from leadscrawl.html.document import Element
from leadscrawl.urls import absolute

MAX_LIST_BYTES = 50 * 2**20  # unpacked; this and the next are the sitemap protocol's own limits
MAX_ENTRIES = 50_000
_MAX_ELEMENTS = 100_000  # in one entry, or between two; the tree is cleared only at an entry's end
_CHUNK = 64 * 1024
_MAX_WAITING = 16 * _CHUNK
# The first choice keeps a CDATA section as it is. XML knows five entities, and HTML many more.
_AMPERSAND = re.compile(
    rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.DOTALL
)
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_ENTRY_TAGS = ("url", "sitemap", "item", "entry")
_DATE_TAGS = ("lastmod", "updated", "pubDate", "published", "date", "publication_date")


@dataclass(frozen=True, slots=True)
class Entry:
    """An address that a sitemap or feed names, and when it says that the page last changed."""

    url: str
    changed: datetime | None = None


@dataclass(slots=True)
class UrlList:
    """What one sitemap or feed holds."""

    pages: list[Entry] = field(default_factory=list)
    sitemaps: list[Entry] = field(default_factory=list)  # those that an index names
    is_feed: bool = False
    is_news: bool = False  # a Google News sitemap
    truncated: bool = False  # at one of the limits


def read_url_list(body: bytes, url: str) -> UrlList:
    """A sitemap (XML, an index or text) or a feed (RSS, Atom or JSON), gzipped or not.

    What comes before a fault or a limit is kept.
    """
    listed = UrlList()
    chunks = _limited(body, listed)
    head = next(chunks, b"")
    if not head.startswith((b"\xff\xfe", b"\xfe\xff")):
        head = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    if head.startswith(b"{"):
        _read_json_feed(head + b"".join(chunks), url, listed)
    elif head.startswith(b"http"):
        lines = (head + b"".join(chunks)).split(maxsplit=MAX_ENTRIES + 1)[: MAX_ENTRIES + 1]
        for line in lines:
            _add(listed.pages, listed, url, line.decode(errors="replace"), None)
    else:
        # PHP prints its warnings before the document.
        _read_xml(chain([head[max(0, head.find(b"<?xml")) :]], chunks), url, listed)
    return listed


def _limited(body: bytes, listed: UrlList) -> Iterator[bytes]:
    size = 0
    for chunk in _unpacked(body):
        size += len(chunk)
        listed.truncated |= size > MAX_LIST_BYTES
        if listed.truncated:
            return
        yield chunk


def _unpacked(body: bytes) -> Iterator[bytes]:
    inflater = zlib.decompressobj(wbits=31) if body.startswith(b"\x1f\x8b") else None
    with suppress(zlib.error):
        for start in range(0, len(body), _CHUNK):
            chunk = body[start : start + _CHUNK]
            if inflater is None:
                yield chunk
                continue
            while unpacked := inflater.decompress(chunk, _CHUNK):
                yield unpacked
                chunk = inflater.unconsumed_tail
            if inflater.eof:
                return


def _read_xml(chunks: Iterator[bytes], base: str, listed: UrlList) -> None:
    parser = etree.XMLPullParser(
        recover=True, resolve_entities=False, remove_comments=True, remove_pis=True
    )
    uncleared = 0
    with suppress(etree.XMLSyntaxError):
        for chunk in _with_escaped_ampersands(chunks):
            parser.feed(chunk)
            for _, element in parser.read_events():
                uncleared += 1
                if _name(element) in _ENTRY_TAGS and len(element):
                    _read_entry(element, base, listed)
                    element.clear()
                    if (parent := element.getparent()) is not None:
                        parent.remove(element)
                    uncleared = 0
            listed.truncated |= uncleared > _MAX_ELEMENTS


def _with_escaped_ampersands(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Hand-made lists leave `&` bare. After one, a recovering parser drops every entity."""
    rest = b""
    for chunk in chunks:
        if b"\0" in chunk:  # UTF-16
            yield chunk
            continue
        text = rest + chunk
        # An entity or a CDATA section that the chunk's end cuts waits for its other half.
        end, opened = text.rfind(b">") + 1, text.rfind(b"<![CDATA[")
        end = opened if opened > text.rfind(b"]]>") else end
        end = len(text) if len(text) - end > _MAX_WAITING else end
        yield _AMPERSAND.sub(_escaped, text[:end])
        rest = text[end:]
    yield _AMPERSAND.sub(_escaped, rest)


def _escaped(found: re.Match[bytes]) -> bytes:
    return b"&amp;" if found[0] == b"&" else found[0]


def _read_entry(entry: Element, base: str, listed: UrlList) -> None:
    kind = _name(entry)
    listed.is_news |= any(_name(child) == "news" for child in entry)
    element, address = next(_addresses(entry), (entry, None))
    for holder in reversed([element, *element.iterancestors()]):
        if declared := holder.get(_XML_BASE):
            base = absolute(base, declared) or base
    dates = (_moment(e.text) for e in entry.iter() if _name(e) in _DATE_TAGS)
    listed.is_feed |= kind in ("item", "entry")
    entries = listed.sitemaps if kind == "sitemap" else listed.pages
    _add(entries, listed, base, address, max(filter(None, dates), default=None))


def _addresses(entry: Element) -> Iterator[tuple[Element, str]]:
    """Each that could be the entry's own, with its element, the surest first."""
    if _name(entry) in ("url", "sitemap"):  # a link here is to a translation
        yield from ((e, e.text) for e in entry if _name(e) == "loc" and e.text)
        return
    links = [e for e in entry if _name(e) == "link" and e.get("rel", "alternate") == "alternate"]
    links.sort(key=lambda e: ("html" not in e.get("type", "html"), "hreflang" in e.attrib))
    yield from ((e, a) for e in links if (a := (e.text or "").strip() or e.get("href")))
    # RSS takes a guid for the item's address unless it says otherwise, but many are mere numbers.
    for guid in (e for e in entry if _name(e) == "guid"):
        text, is_address = (guid.text or "").strip(), guid.get("isPermaLink", "true").lower()
        if is_address == "true" and text.lower().startswith(("http://", "https://", "/")):
            yield guid, text


def _read_json_feed(body: bytes, base: str, listed: UrlList) -> None:
    try:
        items = json.loads(body).get("items")
    except (ValueError, RecursionError):
        return
    for item in items if isinstance(items, list) else []:
        if isinstance(item, dict) and isinstance(item.get("url"), str):
            listed.is_feed = True
            changed = _moment(str(item.get("date_modified") or item.get("date_published")))
            _add(listed.pages, listed, base, item["url"], changed)


def _add(
    entries: list[Entry], listed: UrlList, base: str, address: str | None, changed: datetime | None
) -> None:
    if len(entries) >= MAX_ENTRIES:
        listed.truncated = True
    elif address and (url := absolute(base, address)):
        entries.append(Entry(url, changed))


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def _moment(text: str | None) -> datetime | None:
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            return utc(parse((text or "").strip()))
    return None
