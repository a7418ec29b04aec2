import pytest
from openpyxl import Workbook

from leadscrawl.config import site_list
from leadscrawl.config.project import Config
from leadscrawl.config.site_list import read_site_list
from leadscrawl.errors import InputError, LimitError


@pytest.fixture
def read(tmp_path):
    def sites(text, name="sites.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_site_list(tmp_path / name)

    return sites


@pytest.mark.parametrize(
    "text",
    [
        "a.example\nb.example",
        "Our shops, 2026\n\n  A.example  # the big one\n# c.example\nhttps://www.b.example/de/\n\n",
        '"a.example", "b.example"',
        "- a.example\n- b.example",
        "Alpha\ta.example\nBeta\tb.example",
        "Domain\na.example\n#c.example\nb.example",
        "Shop;Website;Notes\nAlpha;a.example;see c.example\n;;\nBeta;b.example;",
        "Shop,Adresse\nAlpha,a.example\nBeta,b.example",
        "Who,Shop URL,Contact,Notes\nA,a.example,j.smith,a.xlsx\nB,b.example,x.li,c.example",
        "Logo URL,E-mail address,Web\nhttps://c.example/1,a@c.example,a.example\n,,b.example",
        "Händler;Auftritt;Wer\nAlpha;a.example;j.smith\nBeta;b.example;prices.xlsx",
        "Alpha,a.example,j.smith\nBeta,b.example,a.jones",
        "#,Site,Owner\n1,a.example,c.example\n2,b.example,c.example",
        "Dr.Martens a.example\nJ.Crew https://b.example",
        "https://a.example,https://b.example/",
    ],
)
def test_lists_as_people_write_them(read, text):
    assert [site.name for site in read(text)] == ["a.example", "b.example"]


@pytest.mark.parametrize("name", ["sites.txt", "sites.csv"])
@pytest.mark.parametrize("header", ["", "URL\n"])
def test_separators_inside_an_address_are_part_of_it(read, name, header):
    addresses = ["https://a.example/c/shoes,red", "https://b.example/?a=1;b=2"]
    assert [site.url for site in read(header + "\n".join(addresses), name)] == addresses


def test_every_visible_sheet_is_read_with_or_without_a_header(tmp_path):
    book = Workbook()
    sheets = {
        "DE": [["Our shops"], ["Shop URL", "Who"], ["a.example", "c.example"]],
        "FR": [["Beta", "b.example", "j.smith"]],
        "Notes": [["Ask c.example"], ["prices.xlsx"]],
        "Old": [["url"], ["c.example"]],
    }
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    assert [site.name for site in read_site_list(tmp_path / "a.xlsx")] == ["a.example", "b.example"]


def test_columns_say_who_a_site_is_and_how_it_is_asked(read, caplog):
    one, other = read(
        "Name,URL,Country,Currency,Paused,Headers,Cookies env\n"
        'Alpha,a.example,Deutschland,€,x,"Accept-Language: de,en;q=0.5; DNT=1",sid=A_SID\n'
        "Beta,b.example,all of Europe,gbp,no,,"
    )
    assert (one.display_name, one.country, one.currency, one.paused) == ("Alpha", "DE", "EUR", True)
    assert one.headers == {"Accept-Language": "de,en;q=0.5", "DNT": "1"}
    assert one.cookies_env == {"sid": "A_SID"}
    assert (other.country, other.currency, other.paused) == (None, "GBP", False)
    assert "line 3: 'all of Europe' is no country" in caplog.text


def test_further_addresses_of_a_site_become_its_pages(tmp_path):
    (tmp_path / "sites").write_text("a.example\na.example/sale\na.example")
    (tmp_path / "pages").write_text("a.example/1\nb.example/1\nb.example/2")
    sites = Config(site_list=str(tmp_path / "sites"), pages=str(tmp_path / "pages")).all_sites
    assert [(site.goal, site.pages) for site in sites.values()] == [
        (None, ("https://a.example/sale", "https://a.example/1")),
        ("pages", ("https://b.example/1", "https://b.example/2")),
    ]


def test_addresses_and_ports_are_sites(read):
    assert [site.name for site in read("192.0.2.7:8080\nlocalhost:8000")] == [
        "192.0.2.7:8080",
        "localhost:8000",
    ]


@pytest.mark.parametrize("header", ["", "url,delay\n"])
def test_an_accent_is_the_same_however_it_is_composed(read, header):
    assert read(f"{header}mu\u0308ller.example") == read(f"{header}müller.example")


def test_columns_give_a_site_its_own_settings(read):
    one, other = read("URL;Delay (s);Max pages;Render\na.example;2,5;10.000;Never\nb.example;;;")
    assert (one.delay, one.max_pages, one.render) == (2.5, 10_000, "never")
    assert other.model_fields_set == {"url"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "names no site"),
        ("a.example\nb example\n", "line 2: 'b example' is no site"),
        ("url,delay\na.example,1\nb.example,slow", "line 3: delay cannot be 'slow'"),
        ("url,delay\na.example,1\n,2", "line 3"),
        ("Who,Ours,Theirs\nA,a.example,c.example", "line 2: several columns"),
        ("a.example, owned by c.example\nb.example", "line 1: it is unclear"),
    ],
)
def test_a_mistake_names_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_too_many_sites_are_refused(read, monkeypatch):
    monkeypatch.setattr(site_list, "MAX_SITES", 2)
    with pytest.raises(LimitError):
        read("a.example\nb.example\nc.example")
