"""A panel as the state of a Lens visualisation."""

from typing import Any

from leadscrawl.kibana.dashboards import VIEWS
from leadscrawl.kibana.panels import Each, LensPanel, Measure, Top
from leadscrawl.records.base import columns

Json = dict[str, Any]

_LAYER = "layer"
_RECORDS = "___records___"  # Lens's name for "no field"


def attributes(panel: LensPanel, view_id: str) -> Json:
    """The visualisation's attributes, over the data view with that id."""
    groups = {f"group{n}": _group(panel, group) for n, group in enumerate(panel.groups)}
    figures = {f"figure{n}": _figure(panel, figure) for n, figure in enumerate(panel.figures)}
    order = [*groups, *figures]
    if panel.chart != "table" and isinstance(panel.groups[0], Each):
        # Series are chosen over the whole period first, or each day would have its own.
        order = [*reversed(groups), *figures]
    layer = {"columns": groups | figures, "columnOrder": order, "incompleteColumns": {}}
    name, visualization = _visualization(panel, list(groups), list(figures))
    reference = f"indexpattern-datasource-layer-{_LAYER}"
    return {
        "title": "",
        "type": "lens",
        "visualizationType": name,
        "references": [{"type": "index-pattern", "id": view_id, "name": reference}],
        "state": {
            "visualization": visualization,
            "query": {"query": panel.query, "language": "kuery"},
            "filters": [],
            "datasourceStates": {"formBased": {"layers": {_LAYER: layer}}},
            "internalReferences": [],
            "adHocDataViews": {},
        },
    }


def _group(panel: LensPanel, group: Top | Each) -> Json:
    column = {"label": group.label, "customLabel": True, "isBucketed": True}
    if isinstance(group, Each):
        return column | {
            "operationType": "date_histogram",
            "sourceField": VIEWS[panel.kind],
            "dataType": "date",
            "scale": "interval",
            "params": {
                "interval": group.interval,
                "includeEmptyRows": panel.chart != "table",
                "dropPartials": False,
            },
        }
    first, *others = group.fields
    return column | {
        "operationType": "terms",
        "sourceField": first,
        "dataType": "string",
        "scale": "ordinal",
        "params": {
            "size": group.size,
            **_ranking(panel),
            "otherBucket": False,  # it would mix currencies
            "missingBucket": False,
            "parentFormat": {"id": "multi_terms" if others else "terms"},
            **({"secondaryFields": others} if others else {}),
        },
    }


def _ranking(panel: LensPanel) -> Json:
    """By the panel's first count. Prices, shares and last values are no measure of weight."""
    for place, figure in enumerate(panel.figures):
        if figure.operation in ("count", "unique_count"):
            by = {"type": "column", "columnId": f"figure{place}"}
            return {"orderBy": by, "orderDirection": "desc"}
    return {"orderBy": {"type": "alphabetical", "fallback": False}, "orderDirection": "asc"}


def _figure(panel: LensPanel, figure: Measure) -> Json:
    type_ = columns(panel.kind)[figure.field] if figure.field else "integer"
    is_last = figure.operation == "last_value"
    is_text = is_last and type_ == "keyword"
    is_time = type_ == "time"
    params: Json = (
        {"sortField": VIEWS[panel.kind], "showArrayValues": False}
        if is_last
        else {"emptyAsNull": figure.operation in ("count", "unique_count")}
    )
    if figure.percent:
        params["format"] = {"id": "percent", "params": {"decimals": 0}}
    elif type_ in ("money", "float"):
        params["format"] = {"id": "number", "params": {"decimals": 2}}
    return {
        "label": figure.label,
        "customLabel": True,
        "isBucketed": False,
        "operationType": figure.operation,
        "sourceField": figure.field or _RECORDS,
        "dataType": "string" if is_text else "date" if is_time else "number",
        "scale": "ordinal" if is_text else "ratio",
        "params": params,
    }


def _visualization(panel: LensPanel, groups: list[str], figures: list[str]) -> tuple[str, Json]:
    layer = {"layerId": _LAYER, "layerType": "data"}
    if panel.chart == "table":
        shown = [
            {"columnId": id, "isTransposed": False, "isMetric": id in figures}
            for id in (*groups, *figures)
        ]
        return "lnsDatatable", layer | {"columns": shown}
    if panel.chart in ("pie", "treemap"):
        slices = {
            "primaryGroups": groups,
            "metrics": figures,
            "numberDisplay": "percent" if panel.chart == "pie" else "value",
            "categoryDisplay": "default",
            "legendDisplay": "default",
            "nestedLegend": False,
        }
        return "lnsPie", {"shape": panel.chart, "layers": [layer | slices]}
    axes = dict(zip(("xAccessor", "splitAccessor"), groups, strict=False))
    return "lnsXY", {
        "legend": {"isVisible": True, "position": "right"},
        "valueLabels": "hide",
        "fittingFunction": "None",  # a day without a crawl is a gap, not a guess
        "preferredSeriesType": panel.chart,
        "layers": [layer | axes | {"seriesType": panel.chart, "accessors": figures}],
    }
