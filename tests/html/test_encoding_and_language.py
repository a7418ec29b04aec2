import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl.html import language as detection
from leadscrawl.html.document import Document
from leadscrawl.html.encoding import decode
from leadscrawl.html.language import language_of
from tests.kinds.pages import BANNER, PROSE

LEGACY = [
    ("de", "cp1252"),
    ("fr", "cp1252"),
    ("pl", "cp1250"),
    ("pl", "iso-8859-2"),
    ("cs", "cp1250"),
    ("cs", "iso-8859-2"),
    ("tr", "cp1254"),
    ("ru", "cp1251"),
    ("ru", "koi8-r"),
    ("el", "cp1253"),
    ("ja", "shift_jis"),
    ("ja", "euc-jp"),
    ("zh", "gbk"),
    ("ko", "euc-kr"),
]


def html(text, head=""):
    return f"<html><head>{head}<title>Fellgate</title></head><body><p>{text}</p></body></html>"


@pytest.mark.parametrize("header", ["", "charset=nonsense"])
@pytest.mark.parametrize(("language", "encoding"), LEGACY)
def test_undeclared_legacy_text(language, encoding, header):
    page = html(PROSE[language])
    assert decode(page.encode(encoding), f"text/html; {header}") == page


@pytest.mark.parametrize(("language", "encoding"), LEGACY)
def test_the_page_or_the_server_declares_its_encoding(language, encoding):
    page = html(PROSE[language], f"<meta charset='{encoding}'>")
    assert decode(page.encode(encoding), "text/html") == page
    page = html(PROSE[language], "<meta charset='utf-8'>")
    assert decode(page.encode(encoding), f"text/html; charset={encoding}") == page


@pytest.mark.parametrize(
    ("text", "encoding", "header"),
    [
        ("Wanderschuh für 42,00 €", "cp1252", "charset=iso-8859-1"),
        ("Wanderschuh für 42,00 €", "iso-8859-15", "charset=iso-8859-15"),
        ("登山靴 4,200円 カートに入れる", "shift_jis", ""),
        ("①番の登山靴", "cp932", "charset=Shift_JIS"),
        (PROSE["de"], "cp1252", "charset=hex"),
    ],
)
def test_short_texts_and_loose_labels(text, encoding, header):
    assert decode(html(text).encode(encoding), f"text/html; {header}") == html(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_outranks_the_header(encoding):
    page = html(PROSE["ru"])
    assert decode(page.encode(encoding), "text/html; charset=windows-1251") == page


def test_damaged_utf8_keeps_its_text():
    page = f"<p>{PROSE['fr']}</p>"
    assert decode(page.encode() + b"\xa9!", "text/html; charset=utf-8") == page + "\ufffd!"


@given(st.binary(max_size=60), st.text(max_size=12))
def test_any_bytes_and_any_label_give_text(noise, label):
    assert decode(html("").encode() + noise, f"text/html; charset={label}")


@pytest.mark.parametrize("language", PROSE)
def test_the_content_outranks_the_theme(language):
    menu = "<a href='/x'>Browse all of our latest products and special offers</a>" * 30
    page = f"<html lang='en'><nav>{menu}</nav>{BANNER}<main><p>{PROSE[language]}</p></main>"
    assert language_of(Document.from_html(page)) == language


def test_a_doubtful_text_gets_the_same_answer_every_time():
    assert len({tuple(detection.detect("Hotel Central Marina")) for _ in range(20)}) == 1


def test_chinese_is_not_korean():
    assert detection.detect("登山鞋現貨供應，歡迎選購我們的產品")[0] == "zh"


def test_a_script_without_a_table_has_no_language():
    assert detection.detect("ქართული ენა ძალიან ძველია") == []


def test_capitals_are_not_german():
    assert language_of(Document.from_html(html(PROSE["en"].upper()))) == "en"


@pytest.mark.parametrize(
    ("declared", "expected"), [("de-CH", "de"), ("{{lang}}", None), ("", None)]
)
def test_a_page_without_words_has_the_declared_language(declared, expected):
    assert language_of(Document.from_html(f"<html lang='{declared}'><p>42 - 17</p>")) == expected
