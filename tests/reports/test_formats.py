import csv
import io
import json
import re
from decimal import Decimal
from pathlib import Path

import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from leadscrawl import api
from leadscrawl.config.comparing import CompareSettings
from leadscrawl.errors import InputError
from leadscrawl.matching.catalogue import import_catalogue
from leadscrawl.matching.catalogue_file import read_catalogue
from leadscrawl.reports import workbook
from leadscrawl.reports.exports import EXPORTS
from leadscrawl.reports.result import Result, Streamed
from tests.reports.records import change, day, link, mention, of_offer, page, product

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@SUM(A1)", "\t=1+1", " =1+1", "\x00=1+1", "＝1+1"]
FIELDS = [{"id": "f1", "label": "Material", "name": None, "value": "Leather"}]


def written(result, format):
    stream = io.BytesIO()
    api.write(result, format, stream)
    return io.BytesIO(stream.getvalue())


def texts(values):
    return Result({"n": "integer", "name": "text"}, [{"n": -1, "name": v} for v in values])


def csv_rows(result, **dialect):
    return list(
        csv.reader(io.TextIOWrapper(written(result, "csv"), "utf-8", newline=""), **dialect)
    )


@pytest.fixture
def _filled(store):
    listed, offer = product("p", "Żółty \x1b[2Jbut", {1: "1299.9"})
    sheet = page(offer.url, offer.name, fields=FIELDS)
    offer.page = sheet.id
    store.put([listed, offer, sheet, change("p", "appeared", 1), mention(offer.url, "but", 1)])
    mine = read_catalogue("mine.csv", b"name,RRP,currency\nBut,99,EUR\n", CompareSettings())
    import_catalogue(store, mine)
    store.put([*of_offer(listed, offer), link("https://n.example/", offer.url)])


def test_csv_text_is_no_formula_and_numbers_stay_numbers():
    rows = csv_rows(texts([*FORMULAS, "a - b; c", "Fine:\n- a list"]))[1:]
    assert {row[0] for row in rows} == {"-1"}
    assert all(row[1].startswith("'") for row in rows[:-2])
    assert [row[1] for row in rows[-2:]] == ["a - b; c", "Fine:\n- a list"]


@given(st.text(alphabet='=;,"\n\r\t a\x00'), st.sampled_from(",;\t"))
def test_no_separator_makes_a_cell_start_with_an_equals_sign(text, separator):
    rows = csv_rows(texts([text]), delimiter=separator)
    assert not [cell for row in rows for cell in row if cell.startswith("=")]


def test_xlsx_text_is_text():
    sheet = load_workbook(
        written(texts([*FORMULAS, "#N/A", "\uffff" + "x" * 40_000]), "xlsx")
    ).active
    assert {cell.data_type for cell in sheet["B"]} == {"s"}
    assert sheet["B2"].value == "=1+1"
    assert len(sheet["B"][-1].value) == workbook.CELL_CHARACTERS


def test_a_full_sheet_continues_on_the_next(monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 3)
    book = load_workbook(written(texts("abc"), "xlsx"))
    assert [[cell.value for cell in sheet["B"]] for sheet in book] == [
        ["Name", "a", "b"],
        ["Name", "c"],
    ]


def test_a_sheet_is_for_people(monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_LINKS", 2)
    columns = {"gtin": "keyword", "old_price": "money", "fetched_at": "time", "url": "keyword"}
    columns |= {"a.example": "money", "Old price": "keyword"}
    urls = ["https://a.example/1", "file:///etc/passwd", "https://a.example/2", "https://a.example"]
    rows = [
        dict(zip(columns, ("007", Decimal(1299), day(1), u, None, ""), strict=True)) for u in urls
    ]
    sheet = load_workbook(written(Result(columns, rows), "xlsx")).active
    assert next(sheet.values) == (
        *("GTIN", "old_price", "Fetched (UTC)", "Link", "a.example", "Old price"),
    )
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:F5")
    assert [sheet[c].number_format for c in ("B2", "C2")] == ["#,##0.00##", "yyyy-mm-dd hh:mm"]
    links = [cell.hyperlink and cell.hyperlink.target for cell in sheet["D"][1:]]
    assert links == [urls[0], None, urls[2], None]


@pytest.mark.usefixtures("_filled")
class TestExport:
    def test_offers_and_pages_show_the_wrappers_fields(self, command):
        offer = json.loads(command("export", "offers", "--format", "jsonl").stdout)
        assert (offer["url"], offer["price"]) == ("https://a.example/p", "1299.90")
        assert offer["fields"] == json.loads(command("export", "pages").stdout)["fields"] == FIELDS

    @pytest.mark.parametrize("what", EXPORTS)
    def test_each_format_holds_the_record(self, project, what):
        result = project.export(what)
        (url,) = [row["url"] for row in result]
        place = list(result.columns).index("url")
        assert json.load(written(result, "json"))[0]["url"] == url
        assert csv_rows(result)[1][place] == url
        assert list(load_workbook(written(result, "xlsx")).active.values)[1][place] == url
        assert pyarrow.parquet.read_table(written(result, "parquet"))["url"].to_pylist() == [url]

    def test_parquet_keeps_money_exact_and_times_in_utc(self, command):
        command("export", "offers", "-o", "offers.parquet")
        (row,) = pyarrow.parquet.read_table("offers.parquet").to_pylist()
        assert (row["price"], row["fetched_at"]) == (Decimal("1299.90"), day(1, 9))

    @pytest.mark.parametrize("format", ["table", "csv", "json"])
    def test_crawled_text_cannot_steer_the_terminal(self, command, format):
        output = command("report", "prices", "--format", format).stdout
        assert "1299.90" in output
        assert "\x1b" not in output

    def test_the_store_is_not_overwritten(self, command, store, project):
        with pytest.raises(InputError, match="is a database"):
            command("export", "offers", "--format", "csv", "-o", store.location)

    @pytest.mark.parametrize("name", api.REPORTS)
    def test_each_report_has_a_command_and_rows_that_fit_its_columns(self, command, project, name):
        words = ["but"] if name in ("paths", "search") else []
        output = command(*(["report"] * (name != "search")), name, *words, "-f", "json").stdout
        for by in api.REPORTS[name].by or [None]:
            result = project.report(name, target="but", by=by)
            assert all(list(row) == list(result.columns) for row in result)
            assert pyarrow.parquet.read_table(written(result, "parquet")).num_rows == len(
                result.rows
            )
            for sort in result.sortable:
                assert project.report(name, target="but", by=by, sort=sort).total == result.total
        assert json.loads(output) == json.load(written(project.report(name, target="but"), "json"))


def test_a_failure_leaves_the_older_file_whole(tmp_path):
    def rows():
        yield {"name": "new"}
        raise OSError(28, "No space left on device")

    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(InputError, match="No space left"):
        api.save(Result({"name": "text"}, Streamed(rows)), path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_a_cut_table_says_how_to_see_more(command, store):
    store.put([*product("a", "A", {1: "1"}), *product("b", "B", {1: "1"})])
    assert "1 of 2 products" in command("report", "prices", "--limit", 1).stderr


def test_the_examples_of_the_api_run(store, tmp_path, monkeypatch, capsys):
    store.put(product("p", "Velmora Ridge 2", {1: "139.90"}))
    store.put([mention("https://n.example/1", "Velmora", 1, 0.5, snippet="So light")])
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    examples = "".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LEADSCRAWL_STORE", store.location)
    exec(examples.replace("leadscrawl.db", "store.db").replace("30d", "2025-09-01"), {})
    printed = capsys.readouterr().out
    assert "a.example 139.90 EUR" in printed
    assert "positive So light" in printed
    assert load_workbook("prices.xlsx").active["B2"].value == "Velmora Ridge 2"
