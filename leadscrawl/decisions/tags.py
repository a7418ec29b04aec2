"""Users' own words for a site or a URL, by which reports and exports can be filtered."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from leadscrawl.errors import InputError
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.base import record_id
from leadscrawl.records.state import Tag
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In, Is
from leadscrawl.text import fold, printable
from leadscrawl.urls import site_of, start_url, url_key

MAX_TAG_LENGTH = 100


def add_tags(store: Store, place: str, words: Sequence[str]) -> None:
    site, url = _locate(store, place)
    store.put([_tag(site, url, word) for word in words])


def remove_tags(store: Store, place: str, words: Sequence[str]) -> None:
    site, url = _locate(store, place)
    tags = [_tag(site, url, word) for word in words]
    for tag in tags:
        if store.get(Tag, tag.id) is None:
            raise InputError(f"{url or site} has no tag '{tag.tag}'. 'leadscrawl tag' lists them.")
    store.delete(Tag, [In("id", [tag.id for tag in tags])])


def list_tags(store: Store, place: str | None = None) -> list[Tag]:
    """All tags; or a site's, with those of its URLs; or a URL's, with those of its site."""
    site, url = _locate(store, place) if place else (None, None)
    tags = store.scan(Tag, [Is("site", site)] if site else [])
    kept = [tag for tag in tags if not (url and tag.url) or url_key(tag.url) == url_key(url)]
    return sorted(kept, key=lambda tag: (tag.site, tag.url or "", tag.tag))


def _locate(store: Store, place: str) -> tuple[str, str | None]:
    """The site, and for an address with a path, the spelling under which it was crawled."""
    url = start_url(place)
    site, parts = site_of(url), urlsplit(url)
    if parts.path == "/" and not parts.query:
        return site, None
    if store.first(KnownUrl, [Is("site", site), Is("url", url)]) is None:
        key = url_key(url)
        crawled = (known.url for known in store.scan(KnownUrl, [Is("site", site)], order=["url"]))
        url = next((spelling for spelling in crawled if url_key(spelling) == key), url)
    known = store.first(KnownUrl, [Is("site", site), Is("url", url)])
    url = (known and known.redirects_to) or url
    return site_of(url), url


def _tag(site: str, url: str | None, word: str) -> Tag:
    word = " ".join(printable(word).split())
    if not 0 < len(word) <= MAX_TAG_LENGTH:
        raise InputError(f"A tag has from 1 to {MAX_TAG_LENGTH} characters. Give another.")
    return Tag(id=record_id(site, url and url_key(url), fold(word)), tag=word, site=site, url=url)
