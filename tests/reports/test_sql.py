import json
import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from leadscrawl.errors import InputError, LimitError
from leadscrawl.records.offers import ListedProduct
from leadscrawl.records.readings import Visit
from leadscrawl.records.state import Site
from leadscrawl.reports import sql
from leadscrawl.store.sqlite.views import VIEWS
from tests.needs import require
from tests.reports.records import column, mention, page, product

MANUAL = (Path(__file__).parents[2] / "docs" / "sql.md").read_text(encoding="utf-8")
PRICES, DISSEMINATION, MENTIONS = re.findall(r"```sql\n(.*?)```", MANUAL, re.DOTALL)


def visit(record, page):
    shared = {name: getattr(record, name) for name in ("snapshot", "site", "url", "fetched_at")}
    return Visit(id=record.snapshot, run="run", status=200, page=page, language="de", **shared)


@pytest.fixture(autouse=True)
def _filled(store):
    listed, *offers = product("p", "Puma Süde", {1: "79.95", 2: "60"})
    post = page("https://n.example/1", "Test", "Body", comments=[{"text": "Gut, Puma"}])
    said = mention(post.url, "Puma", 1, 0.5, "comment", relevance=0.7)
    visits = [*(visit(offer, "page") for offer in offers), visit(said, post.id)]
    site = Site(id="a.example", start_url="https://a.example/", country="DE")
    store.put([listed, *offers, post, said, site, *visits, replace(visits[0], id="twin")])


def test_the_papers_three_queries_run(project):
    assert [tuple(row.values()) for row in project.sql(PRICES)] == [
        ("a.example", "Puma Süde", 79.95, 79.95, "EUR", "2025-09-01T09:00:00.000Z")
    ]
    assert column(project.sql(DISSEMINATION), "country", "shop_name") == [("DE", "a.example")] * 2
    assert column(project.sql(MENTIONS), "site", "keywords") == [("n.example", "Puma")]


def test_a_part_has_its_text(project):
    parts = project.sql("SELECT * FROM page_part WHERE uri = ?", ["https://n.example/1"])
    assert dict(column(parts, "partid", "content")) == {
        "title": "Test",
        "body": "Body",
        "comment": "Gut, Puma",
    }


@pytest.mark.parametrize("view", VIEWS)
def test_the_manual_lists_each_views_columns(project, view):
    (line,) = [line for line in MANUAL.splitlines() if line.startswith(f"| `{view}`")]
    assert line.endswith(f"| {', '.join(project.sql(f'SELECT * FROM {view}').columns)} |")


def test_a_bi_tool_reads_every_view_through_odbc(store):
    try:
        import pyodbc
    except ImportError:  # the wheel needs the system's driver manager
        require(None, "unixODBC")

    require("SQLite3" in pyodbc.drivers(), "The SQLite ODBC driver")
    with closing(pyodbc.connect(f"Driver=SQLite3;Database={store.location};NoCreat=1")) as odbc:
        assert {table.table_name for table in odbc.cursor().tables(tableType="VIEW")} == set(VIEWS)
        counts = {view: len(odbc.execute(f"SELECT * FROM {view}").fetchall()) for view in VIEWS}
        (row,) = odbc.execute(PRICES.replace("leads.", "")).fetchall()
    assert (row.product_name, row.product_price_min) == ("Puma Süde", 79.95)
    assert (counts["price_history"], counts["page_part"], counts["keyword_mentions"]) == (2, 3, 1)


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM products",
        "WITH x AS (SELECT 1) UPDATE leads.offers SET price = 0",
        "DROP VIEW site",
        "CREATE TEMP TABLE t (a)",
        "PRAGMA query_only = OFF",
        "PRAGMA user_version = 9",
        "UPDATE sqlite_master SET sql = ''",
        "ATTACH '{folder}/other.db' AS other",
        "VACUUM INTO '{folder}/other.db'",
    ],
)
def test_nothing_can_be_written(project, store, tmp_path, statement):
    with pytest.raises(InputError, match="only read"):
        project.sql(statement.format(folder=tmp_path))
    assert store.count(ListedProduct) == 1
    assert not (tmp_path / "other.db").exists()


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * FROM nope", "price_history"),
        ("", "empty"),
        ("SELECT 1; SELECT 2", "one statement"),
    ],
)
def test_a_faulty_query_is_explained(project, query, message):
    with pytest.raises(InputError, match=message):
        project.sql(query)


def test_an_endless_query_is_refused(project, monkeypatch):
    monkeypatch.setattr(sql, "MAX_ROWS", 10)
    with pytest.raises(LimitError):
        project.sql("WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n) SELECT i FROM n")


def test_the_command_keeps_every_column(command):
    query = "SELECT product, 0.125 AS x, 1e999 AS x, x'00ff' AS raw FROM current_products"
    row = json.loads(command("sql", query, "-f", "jsonl").stdout)
    assert row == {"product": "p", "x": 0.125, "x_": None, "raw": "00ff"}
    assert command("sql", query).stdout.split()[-3:] == ["p", "0.125", "00ff"]
