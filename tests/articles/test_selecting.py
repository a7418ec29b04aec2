import pytest
from cssselect import HTMLTranslator

from leadscrawl.articles.selecting import select
from leadscrawl.html.document import Document

PAGE = Document.from_html("""<div id="main" class="post wide">
<p class="lead">a</p><b>b</b><p class="leader">c</p>
<div id="post-1" class="post"><p class="x\tlead"><a rel="me author">d</a><a rel="authors">e</a></p>
<div class="wide"><p>f</p></div></div></div>""")


@pytest.mark.parametrize(
    "selector",
    [
        "p.lead",
        "div.wide.post > p",
        "div#main > div > p",
        'div[id^="post-"].post > p > a[rel~="author"]',
        "div > p:nth-of-type(2)",
        "*.wide > *",
        "html > body > div",
        "div#other",
        # These are beyond the plain ones.
        "div.post p",
        ".lead, b",
        "DIV>p:not(.lead)",
    ],
)
def test_a_selector_finds_what_xpath_finds_from_any_element(selector):
    path = HTMLTranslator().css_to_xpath(selector)
    for root in PAGE.root.iter():
        assert select(root, selector) == root.xpath(path)
        assert select(root, selector, 1) == root.xpath(path)[:1]
