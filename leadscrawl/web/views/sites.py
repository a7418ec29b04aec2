"""How the sites are doing, and what was learned about each."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import datetime
from functools import partial

from leadscrawl.models.versions import current_model
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import ListedProduct
from leadscrawl.records.state import ModelVersion, Site
from leadscrawl.reports.health import Health, site_health
from leadscrawl.reports.incidents import recent_incidents
from leadscrawl.reports.listing import listing
from leadscrawl.reports.options import Options, period_start
from leadscrawl.reports.result import Columns, Result, columns_of, picked
from leadscrawl.store.query import Is, Row
from leadscrawl.web import plots, wording
from leadscrawl.web.panels import (
    Chart,
    Code,
    EmptyState,
    Facts,
    KeyFigure,
    Panel,
    Table,
    Tiles,
    Tone,
    View,
    ViewLink,
    rows_source,
    switch,
)
from leadscrawl.web.plots import MAX_PERIODS, Point, Series
from leadscrawl.web.review import holds
from leadscrawl.web.view_request import NotFoundError, ViewRequest, link
from leadscrawl.web.views.empty_states import NO_CRAWL
from leadscrawl.wrappers.grammar import grammar_lines
from leadscrawl.wrappers.model import Template

# The worst first.
_STATES: dict[str, Tone] = {"collapsed": "bad", "warning": "warn", "ok": "good", "paused": "plain"}
_HEALTH: Columns = {
    **dict.fromkeys(("site", "state"), "keyword"),
    "remarks": "keywords",
    **columns_of(Site, "category country language"),
    "last_run": "time",
    **columns_of(Run, "pages products articles"),
}
_RUNS = "started_at outcome reason pages products articles blocked gone errors price_rate model"
_FIELDS: Columns = dict.fromkeys(("variant", "label", "method", "example"), "keyword")


def sites(ask: ViewRequest) -> View:
    """Every site with its health, the worst first."""
    rows = _health(ask)
    table = Table(
        id="sites",
        title="Sites",
        about="Figures are those of the last crawl. Sites that need attention come first.",
        source=rows_source(_HEALTH, rows),
        columns="site state remarks category country language last_run pages products articles",
        size=50,
    )
    about = "Each site's last crawl, against those before it."
    return View(title="Sites", about=about, panels=[table], empty=None if rows else NO_CRAWL)


def needing_attention(ask: ViewRequest) -> Table:
    """A short list of the sites that are not healthy."""
    wanted = ask.scope.filters.sites
    rows = [row for row in _health(ask) if not wanted or row["site"] in wanted]
    return Table(
        id="attention",
        title="Sites that need attention",
        source=rows_source(
            _HEALTH, [row for row in rows if row["state"] in ("collapsed", "warning")]
        ),
        columns="",
        layout="health",
        size=4,
        width="narrow",
        more=ViewLink("All sites", "/sites"),
        empty=EmptyState(
            "All is well",
            "Every site's last crawl gave its usual yield.",
            icon="check",
            holds_under_filters=True,
        ),
    )


def site(ask: ViewRequest, name: str) -> View:
    """One site's crawls, profile, wrapper and models."""
    store, own = ask.store, [Is("site", name)]
    runs = list(store.scan(Run, own, order=["-started_at"], limit=MAX_PERIODS))
    known = ask.sites.get(name)
    if known is None:
        raise NotFoundError(f"The store has no site {name}. Choose one under Sites.")
    model = current_model(store, name)
    reasons = [*model.profile.evidence, *model.metadata.evidence] if model else []
    panels = [
        Tiles(id="figures", figures=list(_figures(ask, known, runs))),
        Chart(
            id="health",
            title="Health over time",
            about="What each day's last crawl found, and below, the requests that went wrong.",
            plot=plots.timeline(_yields(runs), "day"),
            width="wide",
            empty=EmptyState("No crawl yet", command=NO_CRAWL.command, set_up=NO_CRAWL.set_up),
        ),
        Facts(id="profile", title="Profile", figures=_profile(ask, known, reasons), width="narrow"),
        Table(
            id="runs",
            title="Crawls",
            source=lambda paging: listing(ask.whole, paging, Run, _RUNS, ["-started_at"], own),
            columns="started_at outcome reason pages products articles blocked errors price_rate",
            size=8,
            empty=EmptyState("No crawl yet"),
        ),
        *holds.site_table(ask, name),
        *_wrapper(ask, model.templates if model else ()),
        Table(
            id="models",
            title="Model versions",
            source=partial(_models, ask, known),
            columns="version learned_at status pages reason",
            size=10,
            empty=EmptyState("No model yet", "One is learned once enough pages have been read."),
        ),
    ]
    return View(title=ask.label(name), url=known.start_url, panels=panels)


def _models(ask: ViewRequest, site: Site, paging: Options) -> Result:
    names = "version learned_at status pages score reason"
    own = [Is("site", site.id)]
    result = listing(ask.whole, paging, ModelVersion, names, ["-version"], own)
    in_use = {"status": "in use"}
    rows = [row | in_use if row["version"] == site.model else row for row in result]
    return replace(result, rows=rows)


def _health(ask: ViewRequest) -> list[Row]:
    rows, incidents = [], recent_incidents(ask.store)
    for health in site_health(ask.store, config=ask.config):
        site = ask.sites.get(health.site) or Site(id=health.site, start_url="")
        remarks = {"remarks": _remarks(health, incidents)}
        rows.append(asdict(health) | remarks | picked(site, ("category", "country", "language")))
    return sorted(rows, key=lambda row: list(_STATES).index(row["state"]))


def _remarks(health: Health, incidents: dict[str, dict[str, list[datetime]]]) -> list[str]:
    """What is wrong now, and then what was wrong lately."""
    if health.state == "paused":
        return ["it is not crawled, and its prices are in no comparison"]
    earlier = []
    for what, times in incidents.get(health.site, {}).items():
        days = list(dict.fromkeys(f"{time.day} {time:%b}" for time in times))
        when = f"{len(days)} days, last on {days[-1]}" if len(days) > 2 else " and ".join(days)
        earlier.append(f"{what} on {when}")
    return [*health.problems, *health.warnings, *earlier]


def _figures(ask: ViewRequest, site: Site, runs: list[Run]) -> Iterator[KeyFigure]:
    if not runs:
        return
    (health,) = site_health(ask.store, [site.id], ask.config)
    remarks = "; ".join(_remarks(health, recent_incidents(ask.store)))
    tone = _STATES[health.state]
    icon = {"good": "check", "plain": "clock"}.get(tone, "warning")
    yield KeyFigure("Health", wording.term(health.state), remarks, None, tone, icon)
    last = health.last_run and wording.ago(health.last_run)
    yield KeyFigure("Last crawl", last, f"{health.pages or 0:,} pages", icon="clock")
    if health.products or site.category == "shop":
        priced = (health.fill_rates or {}).get("price")
        note = f"{health.products or 0:,} in the last crawl"
        note += f", {priced:.0%} with a price" if priced is not None else ""
        listed = ask.store.count(ListedProduct, [Is("site", site.id), Is("gone", False)])
        behind = link("/prices", site=site.id, only="listed")
        yield KeyFigure("Products", listed, note, behind, "accent", "tag")
    if health.articles or site.category != "shop":
        yield KeyFigure("Articles", health.articles, "In the last crawl", None, "accent", "speech")
    yield KeyFigure("Model", site.model and f"Version {site.model}", "", icon="layers")


def _profile(ask: ViewRequest, site: Site, reasons: list[str]) -> list[KeyFigure]:
    pins = (site.pins or {}) | ask.config.pins(site.id)
    facts = {
        "Kind": site.category and wording.term(site.category),
        "Markets": [wording.country(code) for code in site.markets or filter(None, [site.country])],
        "Language": site.language and wording.language(site.language),
        "Topic": site.topic and wording.term(site.topic),
        "Read with": "A browser" if site.needs_browser else "Plain requests",
        "Pinned": [f"{field}: {selector}" for field, selector in pins.items()],
        "Because": "\n".join(reasons),
    }
    return [KeyFigure(label, value) for label, value in facts.items() if value]


def _yields(runs: list[Run]) -> list[Series]:
    series = {
        "pages": Series("Pages"),
        "products": Series("Products"),
        "articles": Series("Articles"),
        "blocked": Series("Blocked", shape="bar", tone="bad", below=True),
        "errors": Series("Failed", shape="bar", tone="warn", below=True),
    }
    for run in reversed(runs):
        for name, one in series.items() if run.outcome != "running" else ():
            one.points[period_start(run.started_at, "day")] = Point(getattr(run, name))
    found = [one for one in series.values() if any(p.value for p in one.points.values())]
    return found or [series["pages"]]


def _wrapper(ask: ViewRequest, templates: tuple[Template, ...]) -> list[Panel]:
    names = {t.id: f"No. {number}" for number, t in enumerate(templates, 1)}
    chosen = ask.chosen("template", names) if names else None
    template = next((t for t in templates if t.id == chosen), None)
    variants = {n.variant.id: n.variant for n in (template.nodes if template else ()) if n.variant}
    rows = [
        {
            "variant": f"${variant.id}",
            "label": " / ".join(dict.fromkeys(label.text for label in variant.labels)) or None,
            "method": variant.labels[0].method if variant.labels else None,
            "example": variant.example,
        }
        for variant in sorted(variants.values(), key=lambda variant: not variant.labels)
    ]
    fields = Table(
        id="wrapper",
        title="Learned wrapper",
        about=f"What varies between the {template.pages} pages of a template." if template else "",
        source=rows_source(_FIELDS, rows),
        columns="variant label example method",
        headings={"variant": "Field", "method": "Labelled by"},
        macros={"variant": "code"},
        size=10,
        width="half" if template else "full",
        switches=[switch(ask, "template", names)] if len(names) > 1 else [],
        empty=EmptyState("No template yet", "Learning one takes several pages that are alike."),
    )
    if template is None:
        return [fields]
    about = '$id is a field and "text" is the same on every page. ? is optional, and + repeats.'
    return [
        fields,
        Code(
            id="grammar",
            width="half",
            title="Its grammar",
            about=about,
            lines=list(grammar_lines(template)),
        ),
    ]
