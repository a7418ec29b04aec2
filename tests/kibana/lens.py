"""Read a saved dashboard, and ask a search server what Kibana would ask for its panels."""

import json
import re
from datetime import UTC, datetime

from leadscrawl.config.storage import StoreSettings
from leadscrawl.store.search.connection import Connection

AGGREGATIONS = {"unique_count": "cardinality", "average": "avg"}


def panels_of(dashboard):
    return json.loads(dashboard["attributes"]["panelsJSON"])


def controls_of(dashboard):
    return json.loads(dashboard["attributes"]["controlGroupInput"]["panelsJSON"])


def state_of(panel):
    return panel["embeddableConfig"]["attributes"]["state"]


def layer_of(panel):
    ((id, layer),) = state_of(panel)["datasourceStates"]["formBased"]["layers"].items()
    return id, layer


def view_of(dashboard, name, objects):
    (id,) = [each["id"] for each in dashboard["references"] if each["name"] == name]
    (view,) = [each for each in objects if (each["type"], each["id"]) == ("index-pattern", id)]
    return view["attributes"]


def panel_view(dashboard, panel, objects):
    name = f"{panel['panelIndex']}:indexpattern-datasource-layer-{layer_of(panel)[0]}"
    return view_of(dashboard, name, objects)


def fields_of(column):
    return [column["sourceField"], *column["params"].get("secondaryFields", [])]


def clauses_of(panel):
    """The dashboards only use "and", "not", "field: value", "field: *" and "field > number"."""
    query = state_of(panel)["query"]["query"]
    clauses = filter(None, query.split(" and "))
    return [re.fullmatch(r"(not )?(\w+)(:| >| <) (\S+)", clause).groups() for clause in clauses]


def query_of(panel):
    query = {"filter": [], "must_not": []}
    for negated, field, sign, value in clauses_of(panel):
        if sign != ":":
            test = {"range": {field: {"gt" if ">" in sign else "lt": value}}}
        else:
            test = {"exists": {"field": field}} if value == "*" else {"term": {field: value}}
        query["must_not" if negated else "filter"].append(test)
    return {"bool": query}


def table(store_url, index, panel):
    """The panel's figures, by the values of its groups' fields in alphabetical order."""
    _, layer = layer_of(panel)
    columns = {id: layer["columns"][id] for id in layer["columnOrder"]}
    groups = [column for column in columns.values() if column["isBucketed"]]
    figures = {id: column for id, column in columns.items() if not column["isBucketed"]}
    metrics = {id: _metric(column) for id, column in figures.items() if _metric(column)}
    aggregations = metrics
    for group in reversed(groups):
        aggregations = {"group": _buckets(group, metrics) | {"aggs": aggregations | metrics}}
    with Connection(StoreSettings(url=store_url)).client as client:
        answer = client.search(index=index, size=0, query=query_of(panel), aggs=aggregations)
    return {
        tuple(key[field] for field in sorted(key)): tuple(
            _value(bucket, id, column) for id, column in figures.items()
        )
        for key, bucket in _leaves(answer["aggregations"], groups, {})
    }


def _metric(column):
    operation, field = column["operationType"], column["sourceField"]
    if operation == "last_value":
        return {"top_hits": {"size": 1, "sort": {column["params"]["sortField"]: "desc"}}}
    return operation != "count" and {AGGREGATIONS.get(operation, operation): {"field": field}}


def _buckets(column, metrics):
    params, fields = column["params"], fields_of(column)
    if column["operationType"] == "date_histogram":
        return {
            "date_histogram": {"field": fields[0], "calendar_interval": f"1{params['interval']}"}
        }
    by = params["orderBy"].get("columnId")
    order = {by if by in metrics else "_count" if by else "_key": params["orderDirection"]}
    ranked = {"size": params["size"], "order": order}
    if len(fields) > 1:
        return {"multi_terms": {"terms": [{"field": field} for field in fields], **ranked}}
    return {"terms": {"field": fields[0], **ranked}}


def _leaves(bucket, groups, key):
    if not groups:
        yield key, bucket
    for inner in bucket["group"]["buckets"] if groups else ():
        if groups[0]["operationType"] == "date_histogram":
            values = {"period": datetime.fromtimestamp(inner["key"] / 1000, UTC)}
        else:
            keys = inner["key"] if isinstance(inner["key"], list) else [inner["key"]]
            values = dict(zip(fields_of(groups[0]), keys, strict=True))
        if inner["doc_count"]:
            yield from _leaves(inner, groups[1:], key | values)


def _value(bucket, id, column):
    if column["operationType"] == "last_value":
        return bucket[id]["hits"]["hits"][0]["_source"][column["sourceField"]]
    return bucket[id]["value"] if id in bucket else bucket["doc_count"]
