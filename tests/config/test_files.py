import csv
import io
import zipfile
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from leadscrawl import files
from leadscrawl.errors import InputError, LimitError
from leadscrawl.files import NoHeaderError, read_table, read_text

COLUMNS = {"name": ("product",), "price": ()}
ROWS = [{"name": "Crème brûlée", "price": "4.50"}, {"name": "Käse"}]


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "file").write_bytes(data if isinstance(data, bytes) else data.encode())
        return tmp_path / "file"

    return save


def cells(path):
    return [row.cells for row in read_table(path, COLUMNS, ["name"])]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((name, "Größe 雲") for name in ("utf-8", "utf-8-sig", "utf-16")),
        *(("cp1252", text) for text in ("Größe", "Boot,£99.90", "Stiefel;4,50 €")),
        ("cp1251", "Кроссовки для бега по пересечённой местности"),
        ("cp949", "가벼운 등산용 배낭과 텐트를 판매하고 있습니다"),
        ("gbk", "我们销售轻便的登山背包和帐篷，欢迎选购"),
        ("cp932", "軽量の登山用ザックとテントを販売しています"),
    ],
)
def test_text_in_any_encoding_and_with_any_line_ends(saved, encoding, text):
    assert read_text(saved(f"{text}\r\na\rb\n".encode(encoding))) == f"{text}\na\nb\n"


@pytest.mark.parametrize("encoding", ["cp1250", "mac_roman", "utf-8", "utf-16"])
def test_a_guessed_encoding_is_named_once_with_the_mend(saved, caplog, encoding):
    path = saved("Größe für Männer".encode(encoding))
    assert read_text(path) == read_text(path)
    remarks = [m for m in caplog.messages if "Windows-125" in m and "save it as UTF-8" in m]
    assert len(remarks) == (not encoding.startswith("utf"))


@pytest.mark.parametrize(
    "text",
    [
        "name,price\nCrème brûlée,4.50\nKäse,",
        "sep=;\nPRICE (EUR);Product\n4.50;Crème brûlée\n;Käse\n",
        "Prices, by shop, for May\n\nname\tprice\n\nCrème brûlée\t4.50\nname\tprice\nKäse\n",
        ',Name , note, Price,\n, Crème brûlée , "a, b", ="4.50",\n,,,,\n,Käse,,,',
    ],
)
def test_tables_as_people_save_them(saved, text):
    assert cells(saved(text)) == ROWS


def test_a_workbook_gives_the_sheet_with_the_columns_and_marks_its_numbers(tmp_path):
    book = Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in (["Title"], ["Product", "Price"], ["Tea", 0.1 + 0.2], [date(2026, 5, 1), "1.234"]):
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    rows = read_table(tmp_path / "book.xlsx", COLUMNS)
    assert [(row.line, *row.cells.values(), row.typed) for row in rows] == [
        (3, "Tea", "0.3", {"price"}),
        (4, "2026-05-01", "1.234", set()),
    ]


def test_a_workbooks_sheets_tell_what_is_hidden_and_how_numbers_are_shown(tmp_path):
    book = Workbook()
    for sheet, price in ((book.active, 1), (book.create_sheet("New"), 2)):
        sheet.append(["name", "price"])
        sheet.append(["Tea", price])
    book.active = 1
    book["Sheet"].sheet_state = "hidden"
    sheet["B2"].number_format = sheet["A1048576"].number_format = '"£"0.00'
    book.save(path := tmp_path / "book.xlsx")
    old, new = files.read_sheets("book", path.read_bytes())
    assert (old.hidden, new.hidden, new.name) == (True, False, "New")
    assert list(new.rows)[-1][1][1] == files.Cell("2", True, '"£"0.00')
    assert cells(path) == [{"name": "Tea", "price": "2"}]


def test_valid_utf8_is_no_guess_though_it_was_damaged_before():
    assert files.decode("f", "Gr\ufffde".encode())[1] is None


def test_a_given_encoding_is_no_guess():
    assert files.decode("f", "Größe".encode("mac_roman"), "macintosh") == ("Größe", None)


CELL = st.text('ab ,;|\t"\né', min_size=1).map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(CELL, CELL), max_size=5), st.sampled_from(",;\t|"))
def test_whatever_is_written_as_csv_is_read_back(saved, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("name", "price"), *rows])
    assert [tuple(row.values()) for row in cells(saved(text.getvalue()))] == rows


@pytest.mark.parametrize(
    ("data", "failure", "message"),
    [
        ("title,cost\na,1", NoHeaderError, "no header row with name"),
        ("name,price\nTea,4,50", InputError, "line 2, has more cells"),
        ('name,price\n"Tea,4\nMilk,2\n', InputError, "quote that is not closed"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), InputError, "is not text"),
        ("name\nTea".encode("utf-32"), InputError, "Save it as UTF-8"),
        (b"PK\3\4 torn", InputError, "no XLSX workbook"),
    ],
)
def test_what_cannot_be_read_says_why(saved, data, failure, message):
    with pytest.raises(failure, match=message):
        cells(saved(data))


def test_a_missing_file_and_files_past_the_limits(saved, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="Check the path"):
        read_text(tmp_path / "absent")
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1000)
    monkeypatch.setattr(files, "MAX_ROWS", 3)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 9000)
    for data in ("x" * 1001, "name\na\nb\nc\n", packed.getvalue()):
        with pytest.raises(LimitError):
            cells(saved(data))
