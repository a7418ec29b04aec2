"""Go back from a figure to the stored page that gave it."""

from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.extraction.reader import has_page
from leadscrawl.extraction.reading import Reading
from leadscrawl.html.document import Document
from leadscrawl.models.readers import SiteReaders
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.readings import Visit
from leadscrawl.store.bodies import known_url, load_capture
from leadscrawl.store.interface import Store
from leadscrawl.urls import start_url

_MAX_REDIRECTS = 10


def newest_snapshot(store: Store, url: str) -> Snapshot:
    """The newest with the page's content, or else the newest of any kind."""
    given = start_url(url)
    spellings = (given, given.replace("https://", "http://", 1), f"{given}/", given.rstrip("/"))
    known = next(filter(None, (known_url(store, spelling) for spelling in spellings)), None)
    for _ in range(_MAX_REDIRECTS):
        known = (known and known.redirects_to and known_url(store, known.redirects_to)) or known
    snapshot = store.get(Snapshot, known.content or known.snapshot) if known else None
    if snapshot is None:
        raise InputError(
            f"The store {store.location} has no page {url}. Crawl its site first, "
            "or read a saved copy with 'leadscrawl extract'."
        )
    return snapshot


def reread_snapshot(store: Store, config: Config, snapshot: Snapshot) -> Reading:
    """The stored page, read by the model of its own time."""
    capture = load_capture(store, snapshot)
    if capture is None:
        raise InputError(f"The body of {snapshot.url} was pruned. Crawl its site again.")
    if not has_page(capture):
        why = snapshot.problem or f"status {snapshot.status}"
        raise InputError(f"No page was stored for {snapshot.url} ({why}). Crawl its site again.")
    readers, visit = SiteReaders(store, config, snapshot.site), store.get(Visit, snapshot.id)
    return (readers.of(visit) if visit else readers.current).read(Document(capture))
