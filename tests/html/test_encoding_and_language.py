import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl.html import language as detection
from leadscrawl.html.document import Document
from leadscrawl.html.encoding import decode
from leadscrawl.html.language import language_of
from leadscrawl.html.trigrams import contenders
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
    ("ja", "iso-2022-jp"),
    ("zh", "gbk"),
    ("ko", "euc-kr"),
]


def html(text, head=""):
    return f"<html><head>{head}<title>Fellgate</title></head><body><p>{text}</p></body></html>"


@pytest.mark.parametrize("header", ["", "charset=utf-8", "charset=ISO-8859-1", "charset=nonsense"])
@pytest.mark.parametrize(("language", "encoding"), LEGACY)
def test_undeclared_or_misdeclared_legacy_text(language, encoding, header):
    page = html(PROSE[language])
    assert decode(page.encode(encoding), f"text/html; {header}") == page


@pytest.mark.parametrize(("language", "encoding"), LEGACY)
def test_the_page_is_right_and_the_server_wrong(language, encoding):
    page = html(PROSE[language], f"<meta charset='{encoding}'>")
    assert decode(page.encode(encoding), "text/html; charset=ISO-8859-1") == page


@pytest.mark.parametrize(
    ("text", "encoding", "header"),
    [
        ("Trail shoe, only £42 while stocks last", "cp1252", ""),
        ("Wanderschuh für 42,00 €", "cp1252", "charset=iso-8859-1"),
        ("Wanderschuh für 42,00 €", "iso-8859-15", "charset=iso-8859-15"),
        ("Čepice 249 Kč", "cp1250", ""),
        ("Чайник 2 490 руб.", "cp1251", ""),
        ("登山靴 4,200円 カートに入れる", "shift_jis", ""),
        ("①番の登山靴", "cp932", "charset=Shift_JIS"),
        ("登山鞋現貨供應，歡迎選購我們的產品", "big5", ""),
        (PROSE["ja"], "euc-jp", "charset=shift_jis"),
        (PROSE["ja"], "shift_jis", "charset=gb2312"),
        (PROSE["de"], "cp1252", "charset=utf-16"),
        (PROSE["de"], "cp1252", "charset=hex"),
    ],
)
def test_short_texts_and_loose_labels(text, encoding, header):
    assert decode(html(text).encode(encoding), header) == html(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_with_and_without_a_mark(encoding):
    page = html(PROSE["ru"])
    assert decode(page.encode(encoding), "text/html; charset=windows-1251") == page


def test_damaged_utf8_keeps_its_text():
    page = f"<p>{PROSE['fr']}</p>"
    assert decode(page.encode() + "© Café".encode("cp1252") + b"!") == page + "© Café!"
    assert decode(codecs.BOM_UTF8 + "<p>42 €".encode()[:-1]) == "<p>42 "


@given(st.text(st.characters(min_codepoint=32, max_codepoint=0xD7FF)))
def test_utf8_outranks_any_declaration(text):
    page = html(text, "<meta charset='shift_jis'>")
    assert decode(page.encode(), "text/html; charset=latin1") == page


@given(st.binary(max_size=60), st.text(max_size=12))
def test_any_bytes_keep_their_markup(noise, label):
    assert decode(html("").encode() * 3 + noise, f"charset={label}").startswith(html(""))


@pytest.mark.parametrize("language", PROSE)
def test_the_content_outranks_the_theme(language):
    menu = "<a href='/x'>Browse all of our latest products and special offers</a>" * 30
    page = f"<html lang='en'><nav>{menu}</nav>{BANNER}<main><p>{PROSE[language]}</p></main>"
    assert language_of(Document.from_html(page)) == language


@pytest.mark.parametrize("language", PROSE)
def test_plain_prose_needs_no_random_walk(language, monkeypatch):
    monkeypatch.delattr(detection, "_walk")
    assert detection.detect(PROSE[language], language) == [language]


@pytest.mark.parametrize("expected", PROSE)
def test_an_expected_language_is_not_confirmed_by_another(expected):
    assert [detection.detect(text, expected)[0] for text in PROSE.values()] == list(PROSE)


@pytest.mark.parametrize(
    ("text", "possible"),
    [(PROSE["en"] + PROSE["ru"], {"en", "ru"}), ("Hotel Central", {"en", "es", "fr"})],
)
def test_mixed_and_short_texts_are_left_to_the_walks(text, possible):
    assert possible <= set(contenders(text))


def test_han_alone_may_be_japanese_where_that_is_expected():
    assert "ja" in contenders("東京都渋谷区限定販売", "ja")
    assert "ja" not in contenders("東京都渋谷区限定販売")


def test_a_script_without_a_table_has_no_language():
    assert detection.detect("ქართული ენა ძალიან ძველია") == []


def test_capitals_are_not_german():
    assert language_of(Document.from_html(html(PROSE["en"].upper()))) == "en"


@pytest.mark.parametrize(
    ("declared", "expected"), [("de-CH", "de"), ("{{lang}}", None), ("", None)]
)
def test_a_page_without_words_has_the_declared_language(declared, expected):
    assert language_of(Document.from_html(f"<html lang='{declared}'><p>42 - 17</p>")) == expected
