"""The saved objects hold together, and are installed as Kibana's API documents it."""

import json
import ssl
from base64 import b64encode
from email import message_from_bytes
from itertools import combinations

import pytest
import trustme

from leadscrawl.records import TABLES
from leadscrawl.store.search.schema import alias, mapping
from tests.command_line import leadscrawl
from tests.kibana import lens
from tests.proxy import Reply, Server

NUMBERS = {"long", "double", "scaled_float"}
FITTING = {
    "terms": {"keyword"},
    "date_histogram": {"date"},
    "unique_count": {"keyword"},
    "last_value": {"keyword", *NUMBERS},
    **dict.fromkeys(["min", "max"], NUMBERS | {"date"}),
    **dict.fromkeys(["sum", "average"], NUMBERS),
    "optionsListControl": {"keyword"},
    "rangeSliderControl": NUMBERS,
}


@pytest.fixture
def objects():
    return leadscrawl("kibana", "export").lines


@pytest.fixture
def panels(objects):
    """Each with its dashboard and its data view."""
    dashboards = [each for each in objects if each["type"] == "dashboard"]
    assert len(dashboards) == 8
    return [(d, p, lens.panel_view(d, p, objects)) for d in dashboards for p in lens.panels_of(d)]


def types_in(view):
    (kind,) = [kind for kind in TABLES if alias("leadscrawl", kind) == view["title"]]
    return {name: field["type"] for name, field in mapping(kind)["properties"].items()}


def strings_in(value):
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return {value} if isinstance(value, str) else set().union(*map(strings_in, inner))


def test_objects_are_stamped_as_kibana_exports_them(objects):
    assert {(o["type"], o["coreMigrationVersion"], o["typeMigrationVersion"]) for o in objects} == {
        ("index-pattern", "8.8.0", "8.0.0"),
        ("dashboard", "8.8.0", "10.2.0"),
    }
    assert len({each["id"] for each in objects}) == len(objects)


def test_references_resolve_and_each_column_is_drawn(objects, panels):
    for dashboard, panel, view in panels:
        (own,) = panel["embeddableConfig"]["attributes"]["references"]
        assert own["id"] == view["title"]
        id, layer = lens.layer_of(panel)
        assert sorted(layer["columnOrder"]) == sorted(layer["columns"])
        bucketed = [layer["columns"][name]["isBucketed"] for name in layer["columnOrder"]]
        assert bucketed == sorted(bucketed, reverse=True)
        assert {id, *layer["columns"]} <= strings_in(lens.state_of(panel)["visualization"])
        for column in layer["columns"].values():
            if ranking := column["params"].get("orderBy", {}).get("columnId"):
                assert not layer["columns"][ranking]["isBucketed"]
        parts = len(lens.panels_of(dashboard)) + len(lens.controls_of(dashboard))
        assert len(dashboard["references"]) == parts


def test_each_field_exists_with_a_fitting_type(objects, panels):
    for view in (each["attributes"] for each in objects if each["type"] == "index-pattern"):
        assert "timeFieldName" not in view or types_in(view)[view["timeFieldName"]] == "date"
    for _, panel, view in panels:
        types = types_in(view)
        for column in lens.layer_of(panel)[1]["columns"].values():
            for field in set(lens.fields_of(column)) - {"___records___"}:
                assert types[field] in FITTING[column["operationType"]], (panel["title"], field)
        assert {field for _, field, _, _ in lens.clauses_of(panel)} <= types.keys()


def test_each_control_can_filter_every_panel_of_its_dashboard(objects, panels):
    for dashboard, panel, view in panels:
        assert lens.controls_of(dashboard)
        for id, control in lens.controls_of(dashboard).items():
            name = f"controlGroup_{id}:{control['type'].removesuffix('Control')}DataView"
            for types in map(types_in, (view, lens.view_of(dashboard, name, objects))):
                field = control["explicitInput"]["fieldName"]
                assert types[field] in FITTING[control["type"]], (panel["title"], field)


def test_no_figure_mixes_currencies(panels):
    for _, panel, view in panels:
        columns = lens.layer_of(panel)[1]["columns"].values()
        fields = {field for column in columns for field in lens.fields_of(column)}
        if "scaled_float" in map(types_in(view).get, fields):
            assert "currency" in fields
            assert not any(column["params"].get("otherBucket") for column in columns)


def test_panels_fit_the_grid_and_do_not_overlap(panels):
    for (dashboard, one, _), (other_dashboard, other, _) in combinations(panels, 2):
        a, b = one["gridData"], other["gridData"]
        assert max(a["x"] + a["w"], b["x"] + b["w"]) <= 48
        if dashboard is other_dashboard:
            assert a["x"] + a["w"] <= b["x"] or a["y"] + a["h"] <= b["y"]


def test_two_stores_share_no_object(objects):
    others = leadscrawl("kibana", "export", "--store", "http://127.0.0.1:9200?prefix=eu").lines
    assert {each["id"] for each in others}.isdisjoint(each["id"] for each in objects)
    assert "leadscrawl" not in json.dumps(others)


class Kibana:
    """POST /api/saved_objects/_import, as Elastic's API reference describes it."""

    def __init__(self, authorization=None):
        self.saved, self.authorization = {}, authorization

    def __call__(self, request):
        path, _, query = request.path.partition("?")
        if request.headers["Authorization"] != self.authorization:
            return Reply(401, {"statusCode": 401, "error": "Unauthorized"})
        if (request.method, path.removeprefix("/s/team")) != ("POST", "/api/saved_objects/_import"):
            return Reply(404, {"statusCode": 404, "message": "Not Found"})
        head = f"Content-Type: {request.headers['Content-Type']}\n\n".encode()
        (part,) = message_from_bytes(head + request.body).get_payload()
        is_upload = part.get_param("name", header="content-disposition") == "file"
        if not (
            request.headers["kbn-xsrf"] and is_upload and part.get_filename().endswith(".ndjson")
        ):
            return Reply(400, {"statusCode": 400, "message": "Bad Request"})
        given = {each["id"]: each for each in map(json.loads, part.get_payload().splitlines())}
        if query != "overwrite=true" and (taken := given.keys() & self.saved.keys()):
            errors = [{"id": id, "error": {"type": "conflict"}} for id in taken]
            return Reply(200, {"success": False, "successCount": 0, "errors": errors})
        self.saved |= given
        results = [
            {"id": id, "type": each["type"], "meta": {"title": each["attributes"]["title"]}}
            for id, each in given.items()
        ]
        return Reply(200, {"success": True, "successCount": len(given), "successResults": results})


@pytest.mark.parametrize("path", ["", "/", "/s/team", "/s/team/app/home#/"])
def test_install_imports_everything_and_can_be_repeated(objects, path):
    with Server(Kibana()) as server:
        for _ in range(2):
            ran = leadscrawl("kibana", "install", server.origin + path)
            assert ran.code == 0, ran.err
    assert list(server.answer.saved.values()) == objects
    space = "/s/team" * ("team" in path)
    assert f"{server.origin}{space}/app/dashboards#/view/leadscrawl-prices-dashboard" in ran.out
    assert "Kibana cannot read SQLite" in ran.err


def test_install_takes_credentials_and_a_private_authority(tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with Server(Kibana(f"Basic {b64encode(b'ann:s3cret').decode()}"), tls) as server:
        assert "store.ca_certs" in leadscrawl("kibana", "install", server.origin).err
        monkeypatch.setenv("LEADSCRAWL_STORE_CA_CERTS", str(tmp_path / "ca.pem"))
        refused = leadscrawl("-v", "kibana", "install", server.origin.replace("//", "//ann:wr0ng@"))
        assert "LEADSCRAWL_STORE_PASSWORD" in refused.err
        assert "wr0ng" not in refused.err
        monkeypatch.setenv("LEADSCRAWL_STORE_USER", "ann")
        monkeypatch.setenv("LEADSCRAWL_STORE_PASSWORD", "s3cret")
        assert leadscrawl("kibana", "install", server.origin).code == 0


def test_a_public_certificate_holds_beside_the_stores_own_authority(tmp_path, monkeypatch):
    public, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    public.issue_cert("127.0.0.1").configure_cert(tls)
    public.cert_pem.write_to_path(tmp_path / "public.pem")
    trustme.CA().cert_pem.write_to_path(tmp_path / "private.pem")
    monkeypatch.setenv("LEADSCRAWL_STORE_CA_CERTS", str(tmp_path / "private.pem"))
    with Server(Kibana(), tls) as server:
        assert "local issuer" in leadscrawl("kibana", "install", server.origin).err
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "public.pem"))
        assert leadscrawl("kibana", "install", server.origin).code == 0


def test_install_says_that_kibana_cannot_show_opensearch():
    with Server(Kibana()) as server:
        store = f"opensearch+{server.origin}"
        ran = leadscrawl("kibana", "install", server.origin, "--store", store)
    assert (ran.code, server.log) == (1, [])
    assert "OpenSearch, which Kibana cannot show" in ran.err


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (None, "does not answer"),
        (Reply(200, b"<html>Sign in</html>"), "Give Kibana's own URL"),
        (Reply(302, b"", {"Location": "/login"}), "status 302"),
        (Reply(400, {"error": "no handler found for uri"}), "Give Kibana's own URL"),
        (Reply(503, b"Kibana server is not ready yet"), "not ready yet"),
        (Reply(422, {"message": "It belongs to a more recent version."}), "too old"),
        (
            Reply(200, {"success": False, "errors": [{"id": "x", "error": {"type": "unknown"}}]}),
            "did not import x (unknown)",
        ),
    ],
)
def test_an_import_that_fails_says_why(reply, message):
    with Server(lambda _: reply) as server:
        ran = leadscrawl("kibana", "install", server.origin)
    assert (ran.code, ran.out, len(server.log)) == (1, "", 1)
    assert message in ran.err
