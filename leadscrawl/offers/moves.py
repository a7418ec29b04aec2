"""Shops that move to another host, and take their history along."""

from dataclasses import replace
from urllib.parse import urlsplit

from leadscrawl.records.facts import Capture, Run
from leadscrawl.records.state import Site
from leadscrawl.sites.countries import domain_country
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is
from leadscrawl.urls import site_of


def hosts_of(store: Store, site: str) -> list[str]:
    """All the names that the site has had, the first one first."""
    known = store.get(Site, site)
    first = (known and known.moved_from) or site
    return [first, *sorted(later.id for later in store.scan(Site, [Is("moved_from", first)]))]


def note_move(store: Store, capture: Capture) -> None:
    """Continue a site's history under the new host to which one of its addresses redirected.

    A host that has a history of its own, or is another country's, is another shop.
    """
    origin, site = site_of(capture.requested_url or capture.url), site_of(capture.url)
    old, new = (store.get(Site, name) if origin != site else None for name in (origin, site))
    if not (old and new) or new.moved_from or store.count(Run, [Is("site", site)]) > 1:
        return
    country = domain_country(urlsplit(capture.url).hostname or "")
    if country in (None, old.country or country):
        store.put([replace(new, moved_from=old.moved_from or old.id)])
