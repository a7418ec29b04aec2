"""Take archives into the store, as if their pages had been crawled when they were archived."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urljoin

from leadscrawl.clock import utc
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.extraction.reader import Draft, Surveyor
from leadscrawl.ingest.archives import Archives
from leadscrawl.ingest.indexing import index
from leadscrawl.ingest.replay import replay_site, reread
from leadscrawl.ingest.reusing import records_to_keep, reuse_last_reading
from leadscrawl.ingest.runs import summarise
from leadscrawl.ingest.snapshots import keep, snapshot_id
from leadscrawl.models.drift import why_due
from leadscrawl.models.readers import site_reader
from leadscrawl.models.training import train
from leadscrawl.models.versions import find_site, update_site
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Capture, Run, Snapshot
from leadscrawl.records.state import Site
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import SiteLease
from leadscrawl.store.query import In, Is
from leadscrawl.urls import site_of

# An archive does not say where one crawl ends. A pause does, and so does a page that comes again.
PAUSE_BETWEEN_RUNS = timedelta(hours=6)
REFETCH_AFTER = timedelta(minutes=10)


@dataclass(slots=True)
class _Visiting:
    run: Run
    last: datetime
    seen: dict[str, datetime] = field(default_factory=dict)

    def takes(self, url: str, time: datetime) -> bool:
        during = self.run.started_at - PAUSE_BETWEEN_RUNS < time < self.last + PAUSE_BETWEEN_RUNS
        return during and abs(time - self.seen.get(url, time)) < REFETCH_AFTER


def import_files(store: Store, config: Config, paths: Sequence[Path]) -> list[Run]:
    """Importing a file again adds nothing. The runs come back by site and time."""
    archives = Archives(paths, store)
    # Read through once first, so that a damaged file leaves the store as it was.
    start_urls = {site_of(page.url): urljoin(page.url, "/") for page in _pages(archives, paths)}
    if not start_urls:
        raise InputError(f"No web page is in {', '.join(map(str, paths))}. Give a WARC of pages.")
    visiting: dict[str, list[_Visiting]] = defaultdict(list)
    with ExitStack() as leases:
        readers = {}
        for site, url in start_urls.items():
            leases.enter_context(SiteLease(store, site))
            store.create(Site(id=site, start_url=url))
            update_site(store, site, unsettled=True)
            reader = site_reader(store, config, site)
            readers[site] = reader if reader.model else Surveyor(reader.analyser)
        for page in _pages(archives, paths):
            if page.problem and store.get(Snapshot, snapshot_id(page)):
                continue  # another archive had the whole page
            site = site_of(page.url)
            snapshot, capture = keep(store, page, site, _run_of(store, visiting[site], page).id)
            draft = Draft(readers[site], snapshot, capture)
            reuse_last_reading(store, draft)
            index(store, [records_to_keep(draft)], draft.reader.analyser)
        archives.remember()
        for site, runs in visiting.items():
            store.put(replace(v.run, finished_at=v.last, outcome="finished") for v in runs)
            _conclude(store, config, site, [each.run for each in runs])
    ids = [each.run.id for runs in visiting.values() for each in runs]
    return list(store.scan(Run, [In("id", ids)], order=["site", "started_at"]))


def _pages(archives: Archives, paths: Sequence[Path]) -> Iterator[Capture]:
    """Pages, redirects and errors: not the styles and images that archives also hold."""
    for path in paths:
        for capture in archives.captures(path):
            if not site_of(capture.url):
                raise InputError(
                    f"{path} does not say which URL it was saved from, so it belongs to no site. "
                    "Read it with 'leadscrawl extract', or import a WARC file."
                )
            if capture.is_html or capture.problem or (capture.status != 200 and not capture.body):
                saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
                yield replace(capture, fetched_at=capture.fetched_at or utc(saved))


def _run_of(store: Store, visiting: list[_Visiting], page: Capture) -> Run:
    assert page.fetched_at is not None
    site, time = site_of(page.url), page.fetched_at
    current = next((each for each in reversed(visiting) if each.takes(page.url, time)), None)
    if current is None:
        run = Run(id=record_id(site, "import", time), site=site, started_at=time, source="import")
        store.put([run])
        current = _Visiting(run, time)
        visiting.append(current)
    current.last = max(current.last, time)
    current.seen[page.url] = time
    return current.run


def _conclude(store: Store, config: Config, site: str, runs: list[Run]) -> None:
    newest = store.first(Run, [Is("site", site)], order=["-started_at"])
    is_newest = newest is not None and newest.id in {run.id for run in runs}
    if find_site(store, site).model is not None:
        reread(store, config, site)
    figures = (
        summarise(store, newest) if newest and is_newest else None
    )  # does the model still fit?
    if reason := why_due(store, config.learning, site, figures):
        train(store, config, site, reason, runs)
    replay_site(store, config, site)
