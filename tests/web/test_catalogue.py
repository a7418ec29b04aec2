"""A catalogue is uploaded and read, and its products' position is shown."""

import csv
import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import lxml.html
import pytest

from leadscrawl.config.project import Config
from leadscrawl.decisions.paused import pause
from leadscrawl.matching import rate_files
from leadscrawl.records.catalogue import CatalogueProduct, Position
from leadscrawl.web import access
from leadscrawl.web.app import create_app
from leadscrawl.web.workspace import Workspace
from tests.web import market
from tests.web.test_routes import rows
from tests.web.using import press, shown

PATH = "/setup/catalogue"


def upload(client, text, label="Upload", name="mine.csv"):
    data = text.encode() if isinstance(text, str) else text
    return press(client, PATH, label, file=(io.BytesIO(data), name))


def roles(answer):
    fields = lxml.html.fromstring(answer.text).xpath("//label[select[starts-with(@name, 'col')]]")
    return {one.findtext("span"): one.find("select").value for one in fields}


def use(client, answer, **typed):
    return press(client, answer.request.full_path, "Use this catalogue", **typed)


def prices(store):
    found = store.scan(CatalogueProduct, order=["place"])
    return [
        (row.name, *(f"{p['amount']} {p['currency']}" for p in row.references)) for row in found
    ]


def test_the_columns_are_shown_and_changed_before_anything_is_stored(analyst, either_store):
    answer = upload(analyst, "Name;Zielwert;RRP (EUR)\nAdidas Samba;120,00;140,00\n")
    assert roles(answer) == {"Name": "name", "Zielwert": "keep", "RRP (EUR)": "rrp EUR"}
    assert "Adidas Samba €140.00" in shown(answer, "products")
    chosen = {"column-1": "rrp", "column-2": "keep"}
    answer = press(analyst, answer.request.full_path, "Preview my changes", **chosen)
    assert "Your prices name no currency" in shown(answer)
    assert (use(analyst, answer).status_code, prices(either_store)) == (400, [])
    assert "Zielwert Recommended price" in shown(use(analyst, answer, currency="eur"), "columns")
    assert prices(either_store) == [("Adidas Samba", "120.00 EUR")]
    assert either_store.first(Position).shops_below == 1
    assert "<h1>Position</h1>" in analyst.get("/").text
    press(analyst, PATH, "Remove")
    assert "<h1>Overview</h1>" in analyst.get("/").text


def test_unknown_headings_are_asked_about_without_naming_a_command(analyst, either_store):
    answer = upload(analyst, "Ware,Wert\nAdidas Samba,€120\n")
    assert "lists no product" in shown(answer)
    assert "--column" not in shown(answer)
    use(analyst, answer, **{"column-0": "name", "column-1": "price"})
    assert prices(either_store) == [("Adidas Samba", "120.00 EUR")]


def test_another_alphabet_can_be_named(analyst, either_store):
    answer = upload(analyst, "name,RRP EUR\nCafé Crème,9\n".encode("mac_roman"))
    use(analyst, answer, encoding="macintosh")
    assert prices(either_store) == [("Café Crème", "9.00 EUR")]


def test_a_file_that_cannot_be_used_leaves_the_stored_catalogue(analyst, either_store, monkeypatch):
    use(analyst, upload(analyst, market.CATALOGUE))
    before = prices(either_store)
    for data, advice in [(b"", "is empty"), (b"\x89PNG\0\0", "is not text"), (b"PK\3\4", "XLSX")]:
        answer = upload(analyst, data, name="../../mine.csv")
        assert (answer.status_code, advice in shown(answer)) == (400, True)
    twice = upload(analyst, "sku,RRP EUR\nA1,5\nA1,6\n")
    assert roles(twice) == {"sku": "sku", "RRP EUR": "rrp EUR"}
    assert "line 3: a second price" in shown(use(analyst, twice))
    monkeypatch.setattr(access, "MAX_UPLOAD_BYTES", 0)
    assert upload(analyst, b"x" * (access.MAX_FORM_BYTES + 1)).status_code == 413
    assert prices(either_store) == before


def test_the_project_files_catalogue_is_not_overwritten(store, tmp_path):
    (tmp_path / "own.csv").write_text("name,RRP EUR\n")
    config = Config(compare={"catalogue": str(tmp_path / "own.csv")})
    client = create_app(store, config, workspace=Workspace("", print)).test_client()
    answer = upload(client, market.CATALOGUE)  # a bare header sets nothing yet
    (tmp_path / "own.csv").write_text("name,RRP EUR\nFell Boot,99\n")
    assert "The project file names your catalogue" in shown(use(client, answer))
    assert "The project file names own.csv" in shown(client.get(PATH))
    assert 'id="upload"' not in client.get(PATH).text
    assert prices(store) == [("Fell Boot", "99.00 EUR")]


@pytest.fixture
def owner(analyst, either_store):
    market.add_catalogue(either_store)
    return analyst


def test_the_position_table_has_the_deepest_undercut_first(owner):
    assert rows(owner, "/position", "position", "name", "price", "site", "gap_percent") == [
        ("Puma Suede", "60.00", "a.example", -25),
        ("Adidas Samba", "110.00", "a.example", 10),
        ("Puma Mostro", None, None, None),
    ]
    assert "€60.00 −25.0% −€20.00 €80.00" in shown(owner.get("/position"), "position")
    with owner.get("/api/position?table=position&format=csv&only=below") as answer:
        (line,) = csv.DictReader(answer.text.lstrip("\ufeff").splitlines())
    assert (line["name"], line["gap"], line["part"]) == ("Puma Suede", "-20.00", "Shoes")


@pytest.mark.parametrize("path", ["/position", "/position/shops", "/position/coverage"])
def test_each_figure_opens_exactly_what_it_counts(owner, path):
    figures = lxml.html.fromstring(owner.get(path).text).xpath(
        "//strong/a | //td[@class='number']/a"
    )
    assert len(figures) >= 5
    for figure in figures:
        assert len(rows(owner, figure.get("href"), "position", "name")) == int(
            figure.text_content()
        )


def test_coverage_tells_how_much_a_shop_has_and_leaves_out_a_paused_one(owner, either_store):
    names = ("site", "listed", "missing", "state")
    assert rows(owner, "/position/coverage", "coverage", *names) == [
        ("a.example", 2, 1, "ok"),
        ("b.example", 1, 2, "collapsed"),
        ("c.example", 1, 2, "ok"),
    ]
    pause(either_store, "b.example")
    assert rows(owner, "/position/coverage", "coverage", "site") == ["a.example", "c.example"]
    assert "b.example Paused" in shown(owner.get("/sites"))
    assert "Health Paused" in shown(owner.get("/sites/b.example"))
    assert rows(owner, "/overview", "attention", "site") == []


def test_a_price_without_a_rate_is_told_of_and_judged_once_there_is_one(owner, monkeypatch):
    assert "without an exchange rate" in shown(owner.get("/position"))
    assert "£70.00 No rate" in shown(owner.get("/prices/compare"))
    upload(owner, "date,from,to,rate\n2025-09-01,EUR,GBP,1\n", "Upload these rates")
    assert "without an exchange rate" not in shown(owner.get("/position"))
    assert "−12.5% against your £80.00" in shown(owner.get("/prices/compare"))

    class Bank(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"Date,GBP,\n2025-09-05,0.5,\n")

    with HTTPServer(("127.0.0.1", 0), Bank) as bank:
        threading.Thread(target=bank.handle_request, daemon=True).start()
        monkeypatch.setattr(rate_files, "ECB_RECENT", f"http://127.0.0.1:{bank.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        press(owner, PATH, "Fetch the European Central Bank's")
    assert "+75.0% against your £40.00" in shown(owner.get("/prices/compare"))


def test_a_wrong_match_is_rejected_and_a_missing_one_added_on_the_products_page(owner):
    ids = dict(rows(owner, "/position", "position", "name", "match"))
    press(owner, f"/catalogue/{ids['Puma Suede']}", "Not this product", near="a.example")
    press(owner, f"/catalogue/{ids['Puma Mostro']}", "It is this product", other=market.PALERMO)
    found = dict(rows(owner, "/position", "position", "name", "price"))
    assert (found["Puma Suede"], found["Puma Mostro"]) == ("90.00", "95.00")
