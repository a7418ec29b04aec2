"""Group syndicated copies of an article, on any sites, into one story.

A page's smallest body hashes are kept as keys. A copy has most of them too, so it finds the
first page of its story by a few look-ups, however many pages are stored.
"""

from dataclasses import replace

from leadscrawl.articles.fingerprint import are_copies, hashes
from leadscrawl.records.base import record_id
from leadscrawl.records.mentions import REMARKS, Mention
from leadscrawl.records.readings import Page, StoryKey
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In, Is, Not

KEYS = 10  # of a page; copies that share half their text have none in common once in 1,000 times
BATCH_SIZE = 50
MENTION_BATCH = 500


def group_stories(store: Store, site: str) -> int:
    """Give each of the site's articles that lacks a story its own or a copy's. Returns how many."""
    waiting = [Is("site", site), Is("story", None), Not(Is("fingerprint", None))]
    count = 0
    while pages := list(store.scan(Page, waiting, limit=BATCH_SIZE)):
        _group(store, sorted(pages, key=lambda page: (page.fetched_at, page.id)))
        count += len(pages)
    _pass_on(store, site)
    return count


def _pass_on(store: Store, site: str) -> None:
    """To the mentions in the articles' own text. Each copy has comments of its own."""
    waiting = [Is("site", site), Is("story", None), Is("kind", "article"), Not(In("part", REMARKS))]
    while mentions := list(store.scan(Mention, waiting, limit=MENTION_BATCH)):
        pages = store.scan(Page, [In("id", {mention.page for mention in mentions if mention.page})])
        stories: dict[str | None, str | None] = {page.id: page.story for page in pages}
        store.put([replace(m, story=stories.get(m.page) or record_id(m.url)) for m in mentions])


def _group(store: Store, pages: list[Page]) -> None:
    owners = _owners(store, {key for page in pages for key in _keys(page)})
    claims = []
    for page in pages:
        met = (owners[key] for key in _keys(page) if key in owners)
        copies = (o for o in met if are_copies(page.fingerprint or "", o.fingerprint or ""))
        page.story = next((copy.story for copy in copies), None) or record_id(page.fingerprint)
        for key in _keys(page):
            if key not in owners:
                owners[key] = page
                claims.append(StoryKey(id=key, site=page.site, page=page.id))
    store.put([*pages, *claims])


def _owners(store: Store, keys: set[str]) -> dict[str, Page]:
    """A key whose page has been deleted or read anew is free again."""
    claims = list(store.scan(StoryKey, [In("id", keys)]))
    stored = store.scan(Page, [In("id", {claim.page for claim in claims})])
    pages = {page.id: page for page in stored if page.story and page.fingerprint}
    return {claim.id: pages[claim.page] for claim in claims if claim.page in pages}


def _keys(page: Page) -> list[str]:
    return hashes(page.fingerprint or "")[:KEYS]
