"""What is marked on a stored page."""

from decimal import Decimal

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl.html.document import Document
from leadscrawl.web.harmless_copy import harmless_copy
from leadscrawl.web.marking import mark_quote, mark_value

SHOP = """<head><meta property="product:price:amount" content="19,90">
<script type="application/ld+json">{"sku": "1990-A", "weight": 19.9,
"colour": "a name that parts the two of them well",
"offers": {"price": 19.9, "availability": "https://schema.org/OutOfStock"}}</script></head>
<body><div itemscope><span itemprop="price">19,90 €</span>
<link itemprop="availability" href="https://schema.org/InStock"><b itemprop="sku">K-7</b></div>
<form data-variants='[{"price": 1990}]'>Choose a size</form>"""


def marked(document, marks):
    copy = lxml.html.document_fromstring(harmless_copy(document, marks))
    return copy.xpath("//*[@data-leadscrawl='marked']")


@pytest.mark.parametrize(
    ("field", "value", "method", "path", "shown"),
    [
        ("price", Decimal("19.90"), "microdata", "//span", "19,90 €"),
        ("availability", "InStock", "microdata", "//span", "InStock"),
        ("sku", "K-7", "microdata", "//span", "K-7"),
        ("availability", "OutOfStock", "json-ld", "//script", "OutOfStock"),
        ("price", Decimal("19.90"), "json-ld", "//script", "19.9"),
        ("price", Decimal("19.90"), "opengraph", None, "19,90"),
        ("price", Decimal("19.90"), "script", "//form", "1990"),
    ],
)
def test_a_value_is_marked_where_it_was_read(field, value, method, path, shown):
    document = Document.from_html(SHOP)
    marks = mark_value(document, field, value, {"method": method, "path": path})
    assert [mark.text for mark in marked(document, marks)] == [shown]
    assert not marks.markup or "weight" not in marks.markup[0][-12:]


def test_a_sentence_is_marked_in_its_part_and_not_in_a_teaser():
    document = Document.from_html(
        "<article>Long. It le\xadaks.<br>Longer.</article><aside>It leaks.</aside>"
    )
    marks = mark_quote(document, "It leaks.", document.root.find(".//article"))
    assert [mark.text for mark in marked(document, marks)] == ["It le\xadaks."]
    assert mark_quote(document, "Never said.") is None


_PIECES = ["one ", "two", " ", "<b>", "</b>", "<br>", "<p>", "ä.", "&lt;", "<script>one</script>"]


@given(st.lists(st.sampled_from(_PIECES), max_size=12), st.integers(0, 9), st.integers(1, 9))
def test_exactly_the_quoted_characters_are_marked(pieces, start, length):
    document = Document.from_html("<body>" + "".join(pieces))
    if quote := document.text_of(document.root)[start : start + length].strip():
        marks = marked(document, mark_quote(document, quote))
        assert "".join("".join(mark.text for mark in marks).split()) == "".join(quote.split())
