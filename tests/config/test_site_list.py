import pytest

from leadscrawl.config import site_list
from leadscrawl.config.site_list import read_site_list
from leadscrawl.errors import InputError, LimitError


@pytest.fixture
def read(tmp_path):
    def sites(text):
        (tmp_path / "sites.csv").write_text(text, encoding="utf-8")
        return read_site_list(tmp_path / "sites.csv")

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
    ],
)
def test_lists_as_people_write_them(read, text):
    assert [site.name for site in read(text)] == ["a.example", "b.example"]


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
    ],
)
def test_a_mistake_names_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_too_many_sites_are_refused(read, monkeypatch):
    monkeypatch.setattr(site_list, "MAX_SITES", 2)
    with pytest.raises(LimitError):
        read("a.example\nb.example\nc.example")
