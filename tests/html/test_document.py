import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl import lexicons
from leadscrawl.errors import LimitError
from leadscrawl.html.document import Document, join
from leadscrawl.html.links import MAX_LINKS, anchors
from leadscrawl.html.parsing import MAX_ATTRIBUTES, MAX_BODY_BYTES, MAX_TAGS
from leadscrawl.html.texts import MAX_DEPTH
from leadscrawl.records.facts import Capture
from leadscrawl.text import fold, printable, words


def text(html):
    return join(Document.from_html(html).texts)


def test_text_reads_as_a_browser_shows_it():
    html = "<p>74<sup>95</sup> €<br>a  <b>b</b></p><script>x</script>"
    html += "<style>y</style><div>c<!-- d -->e</div>"
    assert text(html) == "7495 €\na b\nce"


def test_content_after_a_stray_end_tag_or_inside_head_is_kept():
    assert text("<body><p>a</p></body></html><p>b</p>") == "a\nb"
    assert text("<head><my-tag>a</my-tag></head><p>b</p>") == "a\nb"


def test_texts_know_whether_they_are_hidden_linked_or_navigation():
    document = Document.from_html(
        '<body style="display:none"><header><a href="/">menu</a></header><p hidden><b>gone</b></p>'
        "<article><header>headline</header></article>"
    )
    assert [(t.value, t.hidden, t.link is not None, t.navigation) for t in document.texts] == [
        ("menu", False, True, True),
        ("gone", True, False, False),
        ("headline", False, False, False),
    ]


def test_a_canonical_on_another_site_is_ignored():
    link = '<link rel="Canonical" href="{}">'
    assert Document.from_html(link.format("/a?utm_source=x")).canonical == "https://site.example/a"
    assert Document.from_html(link.format("https://other.example/a")).canonical is None


@pytest.mark.parametrize(
    "body",
    [
        b"x" * (MAX_BODY_BYTES + 1),
        b"<i>" * (MAX_TAGS + 1),
        b"<div>" * (MAX_DEPTH + 1),
        b"<p " + b" ".join(b"a%d" % n for n in range(MAX_ATTRIBUTES + 1)) + b">",
        b"<p " + b"".join(b'a%d=">"' % n for n in range(MAX_ATTRIBUTES + 1)) + b">",
        b"<b>x</b>" * 999 + b"<p " + b" ab" * (MAX_ATTRIBUTES + 1),
    ],
    ids=["bytes", "tags", "depth", "attributes", "attributes with >", "a last, unclosed tag"],
)
def test_a_page_past_a_limit_is_refused(body):
    with pytest.raises(LimitError):
        Document(Capture(url="https://site.example/", body=body))


def test_a_page_just_inside_the_depth_limit_is_read():
    assert text("<div>" * (MAX_DEPTH - 5) + "deep") == "deep"


def test_long_values_and_scripts_are_no_crowded_tags():
    many = "a b " * MAX_ATTRIBUTES
    assert text(f'<p title="{many}">kept</p><script>if (a<b {many}) {{}}</script>') == "kept"


PIECES = [
    "<p>",
    "</p>",
    "<b>",
    "<table>",
    "<td>",
    "</div>",
    "<a href='/'>",
    "<br>",
    "<svg>",
    "a",
    " ",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30))
def test_each_text_lies_in_the_span_of_its_parent_and_block(pieces):
    document = Document.from_html("".join(pieces))
    for place, node in enumerate(document.texts):
        assert node.index == place
        assert node in document.texts_in(node.parent)
        assert node in document.texts_in(node.block)


def test_links_are_resolved_cleaned_and_taken_from_the_content_first():
    document = Document.from_html(
        '<base href="/shop/"><nav><a href="a">Menu</a></nav><a href="a#top">Boots</a>'
        '<a href="mailto:x@y.example">m</a><a href="http://[">bad</a>'
        '<a rel="nofollow" href="//other.example/?gclid=1"><img alt="Logo"></a>'
    )
    assert [(a.url, a.text, a.navigation, a.nofollow) for a in anchors(document)] == [
        ("https://site.example/shop/a", "Boots", False, False),
        ("https://other.example/", "Logo", False, True),
    ]


def test_links_past_the_limit_are_left_out():
    html = "".join(f'<a href="/{n}">x</a>' for n in range(MAX_LINKS + 5))
    assert len(anchors(Document.from_html(html))) == MAX_LINKS


def test_words_are_folded_and_unspaced_scripts_split():
    assert words("Größe: ŁÓDŹ_ＡＢ 登山") == ["grosse", "lodz", "ab", "登", "山"]
    assert printable("a\x1b[2Jb\u202ec\n") == "a[2Jbc\n"


@pytest.mark.parametrize("language", "en de fr es it pt nl pl cs sv ru tr ja zh".split())  # noqa: SIM905
def test_each_lexicon_finds_its_own_phrases_as_whole_words(language):
    pattern = lexicons.pattern("shop.add_to_cart", language)
    phrases = [
        fold(phrase.rstrip("*")) for phrase in lexicons.phrases("shop.add_to_cart", language)
    ]
    assert phrases
    assert all(pattern.search(f"({phrase})") for phrase in phrases)
    assert bool(pattern.search(f"x{phrases[0].replace(' ', ' x')}")) == (language in ("ja", "zh"))
