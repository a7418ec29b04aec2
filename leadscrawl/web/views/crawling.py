"""Start and stop the scheduler, and follow its crawls."""

from collections import Counter

from leadscrawl import clock
from leadscrawl.decisions.added import add_settings, added_settings, remove_setting
from leadscrawl.decisions.paused import inactive_sites
from leadscrawl.errors import InputError
from leadscrawl.records.facts import Run, Snapshot
from leadscrawl.records.offers import ListedProduct
from leadscrawl.records.state import Attempt
from leadscrawl.reports.result import Columns
from leadscrawl.scheduling.due import is_due
from leadscrawl.scheduling.job import claim_name
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import held_leases
from leadscrawl.store.query import Between, In, Is, Metric, Row
from leadscrawl.web.controls import Button, Done, Posted
from leadscrawl.web.panels import EmptyState, Table, View, ViewLink, rows_source
from leadscrawl.web.view_request import ViewRequest, link
from leadscrawl.web.workspace import Workspace

PATH = "/setup/crawl"

_STATES = ("crawling", "waiting", "failed", "stopped", "not crawled yet", "crawled")  # in order
_COLUMNS: Columns = {
    **dict.fromkeys(("site", "status", "reason"), "keyword"),
    **dict.fromkeys(("requests", "products", "articles"), "integer"),
    **dict.fromkeys(("last_run", "next_run"), "time"),
}


def progress(ask: ViewRequest) -> View:
    """Each scheduled site with how far its crawl is.

    With `then=results`, it leads to the results once the crawls have ended and found something.
    """
    scheduler = ask.work.scheduler
    rows = sorted(_rows(ask), key=lambda row: (_STATES.index(row["status"]), row["site"]))
    counts = Counter(row["status"] for row in rows)
    busy = counts["crawling"] + counts["waiting"]
    found = ask.store.first(ListedProduct) or any(row["articles"] for row in rows)
    if scheduler.is_stopping:
        about, buttons = "Stopping. What was read so far is being stored.", []
    elif scheduler.is_running:
        about = f"{counts['crawling']:,} being crawled, {counts['waiting']:,} waiting. " * bool(
            busy
        )
        about += "Each site is crawled when it is due, for as long as this dashboard runs."
        buttons = [Button("Stop crawling", "stop-crawling")]
    else:
        about = "A first crawl takes about a second for each page, to be polite to the site."
        buttons = [Button("Start crawling", "start-crawling", look="primary")] * bool(rows)
        about = f"The scheduler has ended. {scheduler.failure}" if scheduler.failure else about
    table = Table(
        id="crawls",
        title="Crawls",
        about=about,
        buttons=buttons,
        source=rows_source(_COLUMNS, rows),
        columns="site status requests products articles last_run next_run reason",
        size=50,
        row_buttons=_buttons,
        is_live=scheduler.is_running or bool(busy),
        empty=EmptyState("No site to crawl", link=ViewLink("Add sites", "/setup/sites")),
    )
    done = ask.one("then") == "results" and scheduler.is_running and found and not busy
    return View(
        title="Set up",
        panels=[table],
        onward=ViewLink("See the results", "/") if found else None,
        redirect="/" if done else None,
    )


def start_crawling(ask: ViewRequest, posted: Posted) -> Done:
    """Starts the scheduler, now and at each later start of the dashboard.

    A posted `site` is crawled at once, even if it is not due.
    """
    if not ask.config.all_sites:
        raise InputError("There is no site to crawl. Add one first.")
    if site := posted.one("site"):
        if site not in ask.config.all_sites:
            raise InputError(f"{site} is not scheduled. Add it, or resume it, first.")
        if (last := ask.store.get(Attempt, site)) and last.finished_at:
            ask.store.swap(last, Attempt(id=site, started_at=clock.now()))
    is_first = ask.store.first(Run, [Between("finished_at")]) is None
    add_settings(ask.store, "crawling", {"on": None})
    ask.work.scheduler.wake()
    return Done(to=link(PATH, then="results" if is_first else None))


def stop_crawling(ask: ViewRequest, posted: Posted) -> Done:
    """Stops the dashboard's own scheduler and its crawls."""
    remove_setting(ask.store, "crawling", "on")
    ask.work.scheduler.stop()
    return Done("Crawling stops. A crawl that was under way goes on at the next start.", PATH)


def resume_crawling(store: Store, workspace: Workspace) -> None:
    """Starts the scheduler, if it ran when the dashboard last ended."""
    if added_settings(store, "crawling"):
        workspace.scheduler.wake()


def _buttons(row: Row) -> list[Button]:
    now = Button("Crawl now", "start-crawling", {"site": row["site"]}, "quiet")
    return [now] if row["status"] in ("crawled", "failed") else []


def _rows(ask: ViewRequest) -> list[Row]:
    store, config = ask.store, ask.config
    sites = config.all_sites.keys() - inactive_sites(store, config).keys()
    attempts = {attempt.id: attempt for attempt in store.scan(Attempt, [In("id", sites)])}
    leases, runs = held_leases(store), _newest_runs(store)
    rows = []
    for site in sites:
        last, run = attempts.get(site), runs.get(site)
        row: Row = dict.fromkeys(_COLUMNS) | {"site": site}
        if {site, claim_name(site)} & leases:
            fetched = (
                run and run.outcome == "running" and store.count(Snapshot, [Is("run", run.id)])
            )
            rows.append(row | {"status": "crawling", "requests": fetched or 0})
            continue
        if run:
            requests = run.pages + run.blocked + run.gone + run.errors
            row |= {"requests": requests, "products": run.products, "articles": run.articles}
            row |= {"last_run": run.started_at, "reason": run.reason}
        if ask.work.scheduler.is_running and is_due(config, site, last, clock.now(), early=False):
            row["status"] = "waiting"
        elif last and last.finished_at:
            row |= (
                {"status": "failed", "reason": last.error} if last.error else {"status": "crawled"}
            )
            if ask.work.scheduler.is_running:
                row["next_run"] = last.started_at + config.timing(site).every
        else:
            row["status"] = "stopped" if last else "crawled" if run else "not crawled yet"
        rows.append(row)
    return rows


def _newest_runs(store: Store) -> dict[str, Run]:
    starts = store.aggregate(Run, (), ["site"], {"start": Metric("max", "started_at")})
    runs = store.scan(
        Run, [In("started_at", [row["start"] for row in starts])], order=["started_at"]
    )
    return {run.site: run for run in runs}
