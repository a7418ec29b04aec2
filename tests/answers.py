"""Every export and report of a store, in a form that can be compared with another's."""

import json
from collections import defaultdict

from leadscrawl import api
from leadscrawl.records.base import plain
from leadscrawl.records.catalogue import CatalogueProduct
from leadscrawl.reports.exports import EXPORTS

# Besides the times themselves, these ids are made from the moment of a fetch.
CLOCK_IDS = ("id", "snapshot", "run", "offer")


def answers(store, target, *, timeless=False):
    """`target` is a word for the reports that need one. `timeless` is for two crawls of one web."""
    with api.connect(store) as project:
        results = {f"export {what}": project.export(what).loaded() for what in EXPORTS}
        has_catalogue = project.store.first(CatalogueProduct) is not None
        for name, report in api.REPORTS.items():
            for by in report.by or [None]:
                if name != "compare" and (name != "position" or has_catalogue):
                    period = "all" if timeless else None
                    found = project.report(name, by=by, period=period, target=target)
                    results[f"report {name} {by}"] = found
    return {name: _rows(result, timeless) for name, result in results.items()}


def _rows(result, timeless):
    if not timeless:
        return [plain(row) for row in result.rows]
    kept = [n for n, type_ in result.columns.items() if type_ != "time" and n not in CLOCK_IDS]
    rows = [{name: plain(row[name]) for name in kept} for row in result.rows]
    if "match" in kept:
        # A group keeps the id of the shop whose crawl ended first, so its members are compared.
        members = defaultdict(list)
        for row in rows:
            members[row["match"]].append(row["url"])
        rows = [row | {"match": sorted(members[row["match"]])} for row in rows]
    return sorted(rows, key=json.dumps)
