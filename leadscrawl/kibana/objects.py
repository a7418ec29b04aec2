"""Data views and dashboards as Kibana's saved objects."""

import json
from collections.abc import Iterator

from leadscrawl.kibana import lens
from leadscrawl.kibana.dashboards import DASHBOARDS, VIEWS
from leadscrawl.kibana.lens import Json
from leadscrawl.kibana.panels import Dashboard
from leadscrawl.records.base import Record, columns
from leadscrawl.store.search.schema import alias

# Kibana migrates objects from these versions on, so that late 8.x and 9.x both take them.
CORE_VERSION = "8.8.0"
TYPE_VERSIONS = {"index-pattern": "8.0.0", "dashboard": "10.2.0"}
GRID_WIDTH, PANEL_HEIGHT = 48, 15


def saved_objects(prefix: str) -> list[Json]:
    """Their ids carry the prefix, so that several stores can share one Kibana."""
    views = [_view(prefix, kind) for kind in VIEWS]
    return views + [_dashboard(prefix, dashboard) for dashboard in DASHBOARDS]


def ndjson(prefix: str) -> str:
    """The saved objects as Kibana's import takes them."""
    return "".join(json.dumps(each) + "\n" for each in saved_objects(prefix))


def _saved(type_: str, id: str, attributes: Json, references: list[Json]) -> Json:
    return {
        "type": type_,
        "id": id,
        "attributes": attributes,
        "references": references,
        "coreMigrationVersion": CORE_VERSION,
        "typeMigrationVersion": TYPE_VERSIONS[type_],
        "managed": False,
    }


def _view(prefix: str, kind: type[Record]) -> Json:
    name = alias(prefix, kind)
    time = {"timeFieldName": VIEWS[kind]} if VIEWS[kind] else {}
    return _saved("index-pattern", name, {"title": name, "name": name, **time}, [])


def _dashboard(prefix: str, dashboard: Dashboard) -> Json:
    panels = list(_panels(prefix, dashboard))
    references = [
        reference | {"name": f"{panel['panelIndex']}:{reference['name']}"}
        for panel in panels
        for reference in panel["embeddableConfig"]["attributes"]["references"]
    ]
    kind, controls = dashboard.panels[0].kind, {}
    for order, (field, label) in enumerate(dashboard.controls.items()):
        control = controls[field] = _control(kind, field, label, order)
        name = f"controlGroup_{field}:{control['type'].removesuffix('Control')}DataView"
        references.append({"type": "index-pattern", "id": alias(prefix, kind), "name": name})
    heeds_all = ("ignoreFilters", "ignoreQuery", "ignoreTimerange", "ignoreValidations")
    search = {"query": {"query": "", "language": "kuery"}, "filter": []}
    attributes = {
        "title": f"{prefix}: {dashboard.title}",
        "description": dashboard.description,
        "panelsJSON": json.dumps(panels),
        "controlGroupInput": {
            "chainingSystem": "HIERARCHICAL",
            "controlStyle": "oneLine",
            "ignoreParentSettingsJSON": json.dumps(dict.fromkeys(heeds_all, False)),
            "panelsJSON": json.dumps(controls),
        },
        "optionsJSON": json.dumps({"useMargins": True, "hidePanelTitles": False}),
        "kibanaSavedObjectMeta": {"searchSourceJSON": json.dumps(search)},
        "timeRestore": True,
        "timeFrom": dashboard.since,
        "timeTo": "now",
        "version": 2,
    }
    return _saved("dashboard", f"{prefix}-{dashboard.name}-dashboard", attributes, references)


def _panels(prefix: str, dashboard: Dashboard) -> Iterator[Json]:
    filled = 0  # grid columns, row after row
    for number, panel in enumerate(dashboard.panels):
        width, index = GRID_WIDTH if panel.wide else GRID_WIDTH // 2, f"panel{number}"
        filled += -filled % width
        row, x = divmod(filled, GRID_WIDTH)
        filled += width
        attributes = lens.attributes(panel, alias(prefix, panel.kind))
        yield {
            "type": "lens",
            "title": panel.title,
            "panelIndex": index,
            "gridData": {
                "x": x,
                "y": row * PANEL_HEIGHT,
                "w": width,
                "h": PANEL_HEIGHT,
                "i": index,
            },
            "embeddableConfig": {"attributes": attributes, "enhancements": {}},
        }


def _control(kind: type[Record], field: str, label: str, order: int) -> Json:
    is_share = columns(kind)[field] == "float"
    own = {"step": 0.05} if is_share else {"searchTechnique": "wildcard"}
    return {
        "type": "rangeSliderControl" if is_share else "optionsListControl",
        "order": order,
        "grow": True,
        "width": "medium",
        "explicitInput": {"id": field, "fieldName": field, "title": label, **own},
    }
