"""What the rules have found, and what lies behind each alert."""

from dataclasses import replace

from leadscrawl.records.alerts import Alert
from leadscrawl.reports.listing import listing
from leadscrawl.reports.options import Options
from leadscrawl.reports.result import Result, Streamed
from leadscrawl.store.query import AnyOf, In, Row
from leadscrawl.web.panels import EmptyState, Table, View, ViewLink
from leadscrawl.web.view_request import Source, ViewRequest, link
from leadscrawl.web.wording import QUOTED_CHARACTERS

_SHOWN = "time rule title message site keyword url product"


def alerts(ask: ViewRequest) -> View:
    """Every alert that the filters let through."""
    table = Table(
        id="alerts",
        title="Alerts",
        source=alert_source(ask),
        columns="time rule",
        layout="alerts",
        empty=no_alerts(ask),
    )
    return View(title="Alerts", about="What the project's rules have found.", panels=[table])


def no_alerts(ask: ViewRequest) -> EmptyState:
    """What to say where there is none."""
    if ask.config.alerts.rules:
        return EmptyState("No alerts", "Your rules have found nothing so far.")
    advice = "Rules raise them after each crawl, such as for a price cut of 20%."
    set_up = ViewLink("Set up a rule", "/setup/rules") if ask.workspace else None
    return EmptyState("No alerts", advice, link=set_up)


def alert_source(ask: ViewRequest) -> Source:
    """Alerts by their sites and time. They know nothing that the other filters ask for."""
    filters = ask.scope.filters
    scope = ask.whole.changed(since=filters.since, until=filters.until)
    about = [AnyOf([In("site", filters.sites), In("sites", filters.sites)])] * bool(filters.sites)

    def source(paging: Options) -> Result:
        found = listing(scope, paging, Alert, f"{_SHOWN} id details", ["-time"], about)
        columns = {name: found.columns[name] for name in _SHOWN.split()}
        rows = Streamed(
            lambda: ({n: row[n] for n in columns} | {"opens": behind(row)} for row in found)
        )
        sortable = [name for name in found.sortable if name in columns]
        return replace(found, columns=columns | {"opens": "keyword"}, rows=rows, sortable=sortable)

    return source


def behind(alert: Row) -> str | None:
    """The address of exactly what an alert tells of: a sentence, mentions, a product or a site."""
    details = alert["details"] or {}
    ids = details.get("mention_ids") or []
    if details.get("sentence") and details.get("snapshot") and len(ids) <= 1:
        quote = details["sentence"][:QUOTED_CHARACTERS]
        return link("/evidence", details["snapshot"], quote=quote, mention=ids)
    if alert["keyword"] and alert["id"]:
        return link("/reception/snippets", alert=alert["id"])
    if alert["product"]:
        return link("/products", alert["product"])
    return link("/sites", alert["site"]) if alert["site"] else None
