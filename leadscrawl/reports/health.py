"""How each site's newest run did against those before it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from leadscrawl import clock
from leadscrawl.config.project import Config
from leadscrawl.decisions.paused import inactive_sites
from leadscrawl.decisions.settings import governing
from leadscrawl.errors import InputError
from leadscrawl.offers.holds import DECIDED, open_holds
from leadscrawl.offers.moves import hosts_of
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import Hold
from leadscrawl.records.state import ModelVersion, Site
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, In, Is, Metric, Not

COLLAPSE = 0.5  # of the usual yield or fill rate; also the share of answers that are blocks
WORRY = 0.2  # the share of blocks or errors that is worth a look
USUAL_RUNS = 7  # a second bad day is no recovery, but a week of them is the shop's new size
MIN_YIELD = 4  # the yield of a smaller shop halves by chance
OVERDUE = timedelta(days=8)  # a weekly crawl is still on time
BELIEVED = ("released", "confirmed")
FILLED = ("name", "price", "currency", "availability", "sku", "gtin", "brand")


@dataclass(frozen=True, slots=True, kw_only=True)
class Health:
    site: str
    state: Literal["ok", "warning", "collapsed", "paused"]
    problems: list[str]  # the reasons for a collapse
    warnings: list[str]
    last_run: datetime | None = None
    outcome: str | None = None
    pages: int | None = None
    products: int | None = None
    products_before: int | None = None
    articles: int | None = None
    block_rate: float | None = None
    error_rate: float | None = None
    fill_rates: dict[str, float | None] | None = None
    model: int | None = None
    model_age_days: float | None = None
    held: dict[str, int] | None = None  # by check: the products of which it holds something


def site_health(
    store: Store, sites: Collection[str] = (), config: Config | None = None
) -> list[Health]:
    """Of the given sites, or of all that have a run and were not removed.

    `config` says which sites the project pauses or no longer lists; the store's memory by default.
    """
    rows = store.aggregate(Run, (), ["site"], {"runs": Metric("count")})
    known = [row["site"] for row in rows]
    if unknown := sorted(set(sites) - set(known)):
        raise InputError(f"The store has no run of {unknown[0]}. Check its spelling, or crawl it.")
    inactive = inactive_sites(store, config or governing(store, Config()))
    shown = sites or [s for s in _at_present_hosts(store, known) if inactive.get(s) != "removed"]
    return [
        replace(_health(store, site), state="paused", problems=[], warnings=[])
        if site in inactive
        else _health(store, site)
        for site in shown
    ]


def problems(store: Store, run: Run) -> list[str]:
    """Why a run counts as a collapse. Empty if it does not."""
    holds = list(store.scan(Hold, [Is("site", run.site)], order=["time"]))
    # A mass disappearance that was believed says that the shop is smaller now.
    shrunk = [h.time for h in holds if h.cause == "vanished" and h.state in BELIEVED]
    since = max((time for time in shrunk if time <= run.started_at), default=None)
    earlier = [r for r in runs_before(store, run.site, run.started_at, since) if r.goal == run.goal]
    held = [
        hold
        for hold in holds
        if hold.widespread and hold.state not in DECIDED and hold.time <= run.started_at
        if hold.state == "open" or hold.run == run.id
    ]
    return [
        *(_failures(run) or (*_losses(run, earlier), *_silence(run, earlier))),
        *map(_held, held),
    ]


def runs_before(
    store: Store, site: str, end: datetime | None, start: datetime | None = None
) -> list[Run]:
    """The last few that have ended, the newest first."""
    where = [Is("site", site), Not(Is("outcome", "running"))]
    during = [Between("started_at", start, end)] if start or end else []
    return list(store.scan(Run, [*where, *during], order=["-started_at"], limit=USUAL_RUNS))


def _at_present_hosts(store: Store, sites: list[str]) -> list[str]:
    """Without the hosts that a shop has moved away from."""
    left = set()
    for first in {site.moved_from for site in store.scan(Site, [Not(Is("moved_from", None))])}:
        hosts = hosts_of(store, first or "")
        newest = store.first(Run, [In("site", hosts)], order=["-started_at"])
        left |= set(hosts) - {newest.site if newest else ""}
    return [site for site in sites if site not in left]


def _health(store: Store, site: str) -> Health:
    runs = runs_before(store, site, None)
    if not runs:
        return Health(site=site, state="warning", problems=[], warnings=["no crawl has ended yet"])
    run = runs[0]
    if run.number:  # by a clock that jumped, the last crawl may not be the latest
        ended = [Is("site", site), Not(Is("outcome", "running"))]
        run = store.first(Run, ended, order=["-number"]) or run
    found, warnings = problems(store, run), list(_warnings(store, run))
    held: Counter[str] = Counter()
    for hold in open_holds(store, site):
        held[hold.cause] += hold.products
    known = store.get(Site, site)
    version = known.model if known else None
    model = store.first(ModelVersion, [Is("site", site), Is("version", version)])
    age = (clock.now() - model.learned_at) / timedelta(days=1) if model else None
    return Health(
        site=site,
        state="collapsed" if found else "warning" if warnings else "ok",
        problems=found,
        warnings=[w for w in _holding(store, run) if w not in found] if found else warnings,
        last_run=run.started_at,
        outcome=run.outcome,
        pages=run.pages,
        products=run.products,
        products_before=runs[1].products if runs[1:] else None,
        articles=run.articles,
        block_rate=_share(run, run.blocked),
        error_rate=_share(run, run.errors),
        fill_rates={name: getattr(run, f"{name}_rate") for name in FILLED},
        model=version,
        held=dict(held),
        model_age_days=None if age is None else round(age, 1),
    )


def _failures(run: Run) -> list[str]:
    if (blocked := _share(run, run.blocked)) >= COLLAPSE:
        return [f"{blocked:.0%} of the requests were blocked"]
    if run.outcome == "failed":
        return [f"the crawl failed: {run.reason}" if run.reason else "the crawl failed"]
    if not run.pages and (run.errors or run.outcome == "finished"):
        return ["no page could be read"]
    return []


def _losses(run: Run, earlier: Sequence[Run]) -> Iterator[str]:
    usual = max(earlier, key=lambda other: other.products, default=None)
    if usual is None or not usual.products:
        return
    expected = float(usual.products)
    if run.outcome != "finished":
        # A small budget is spent on menus, and says nothing of the yield.
        effort = min(_requests(run) / max(_requests(usual), 1), 1)
        expected *= effort if effort >= COLLAPSE else 0
    if run.products < COLLAPSE * expected and (expected >= MIN_YIELD or not run.products):
        yield f"products fell from {usual.products} to {run.products}"
    for name in ("price", "name") if run.products >= MIN_YIELD else ():
        rate = getattr(run, f"{name}_rate") or 0
        best = max(getattr(other, f"{name}_rate") or 0 for other in earlier)
        if rate < COLLAPSE * best:
            yield f"products with a {name} fell from {best:.0%} to {rate:.0%}"


def _silence(run: Run, earlier: Sequence[Run]) -> Iterator[str]:
    """Articles come and go with the news, so only none at all, on as many pages, is a collapse."""
    usual = max(earlier, key=lambda other: other.articles, default=None)
    if run.articles or usual is None or usual.products or usual.articles < MIN_YIELD:
        return
    if _requests(run) >= COLLAPSE * _requests(usual):
        yield f"articles fell from {usual.articles} to 0"


def _warnings(store: Store, run: Run) -> Iterator[str]:
    if run.outcome in ("cut_short", "interrupted") and not run.reached_goal:
        reason = f": {run.reason}" if run.reason else ""
        yield f"the crawl was {run.outcome.replace('_', ' ')}{reason}"
    for count, what in ((run.blocked, "were blocked"), (run.errors, "failed")):
        if (share := _share(run, count)) >= WORRY:
            yield f"{share:.0%} of the requests {what}"
    if not (run.products or run.articles):
        yield "no product or article was found"
    if run.products and (run.price_rate or 0) < COLLAPSE:
        yield "most products have no price"
    if run.source == "crawl" and (age := clock.now() - run.started_at) > OVERDUE:
        yield f"no crawl for {age.days} days"
    yield from _holding(store, run)


def _holding(store: Store, run: Run) -> Iterator[str]:
    return map(_held, open_holds(store, run.site))


def _held(hold: Hold) -> str:
    if not hold.products:
        return hold.reason
    return f"{hold.reason}, and {'its' if hold.products == 1 else 'their'} events are held"


def _requests(run: Run) -> int:
    return run.pages + run.blocked + run.gone + run.errors


def _share(run: Run, count: int) -> float:
    return round(count / _requests(run), 4) if count else 0.0
