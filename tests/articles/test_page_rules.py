import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from leadscrawl.articles import teachers
from leadscrawl.articles.reading import read_article
from leadscrawl.html.document import Document
from tests.articles.blog_themes import post

PARAGRAPHS = post(3).paragraphs
BODY = "\n".join(PARAGRAPHS)
TITLE = "Boots for a wet spring"
HEADLINE = '<a href="/news/zentavo">Zentavo accused of underpaying its staff</a>'


TEASER = f"<li>{HEADLINE} as a union complains</li>"


def document(head="", top="", under="", middle="", end="", after="", heading=f"<h1>{TITLE}</h1>"):
    texts = [f"<p>{text}</p>" for text in PARAGRAPHS]
    return Document.from_html(
        f"""<html lang="en"><head>{head}<title>{TITLE} | Kit Post</title></head><body>
        <header>{top}<nav><a href="/">Home</a> <a href="/news">News</a></nav></header>
        <article>{heading}{under}<div class="text">{"".join(texts[:2])}{middle}{"".join(texts[2:])}
        {end}</div></article>{after}<footer>© 2026 Kit Post</footer></body></html>""",
        "https://kitpost.example/news/boots",
    )


def read(**parts):
    return read_article(document(**parts))


def json_ld(**item):
    data = json.dumps({"@type": "NewsArticle", **item})
    return f'<script type="application/ld+json">{data}</script>'


@pytest.mark.parametrize(
    "parts",
    [
        {"top": '<h1><a href="/">Kit Post</a></h1>', "heading": f"<h2>{TITLE}</h2>"},
        {"top": "<h1>Kit Post</h1>", "heading": f'<div class="hed">{TITLE}</div>'},
        {"heading": f'<h1>{TITLE} <a class="comments-link" href="#c">30</a></h1>'},
        {"heading": f"<h1><span>Gear:</span> <span>{TITLE}</span></h1>"},
        {"heading": "<h1>Boots for a wet spr&shy;ing</h1>"},
        {"head": json_ld(headline="The 10 best boots you can buy")},
        {"heading": ""},
        {
            "head": json_ld(headline="Boots: our test"),
            "heading": f'<div class="breadcrumbs"><h1>Boots: our test</h1></div><h2>{TITLE}</h2>',
        },
        {"heading": f'<h2 class="blog-title">{TITLE}</h2>'},
        {"after": "<aside><h1>Most read</h1></aside>"},
    ],
)
def test_title(parts):
    assert read(**parts).title == TITLE


def test_a_kicker_is_not_glued_to_its_headline():
    heading = f"<h1><span>Our test</span><span>{TITLE}</span></h1>"
    title = f"Our test: {TITLE}"
    assert read(head=json_ld(headline=title), heading=heading).title == title


@pytest.mark.parametrize(
    ("kicker", "title"),
    [
        ('<span class="sr-only">Gear</span><span>:</span>', "Why they last"),
        ('<span>Gear<span class="sr-only">:</span></span> ', "Gear: Why they last"),
    ],
)
def test_the_colon_after_a_kicker_goes_or_stays_with_it(kicker, title):
    assert read(heading=f"<h1>{kicker}Why they last</h1>").title == title


def test_the_declared_headline_beats_a_heading_that_nothing_confirms():
    assert read(head=json_ld(headline=TITLE), heading="<h1>Try these boots</h1>").title == TITLE


@pytest.mark.parametrize(
    "parts",
    [
        {"top": '<span class="date">Friday, 4 March 2022</span>'},
        {"after": f'<aside>{HEADLINE} <time datetime="2022-03-04">4 March</time></aside>'},
        {"after": f"<h3>More news</h3><ul><li>{HEADLINE} <time>4 March 2022</time></li></ul>"},
        {"after": '<div id="comment-5"><cite>Jo</cite> <time>4 March 2022</time><p>Ha.</p></div>'},
        {"middle": "<p>The factory opened on 4 March 2022.</p>"},
        {"under": "<p>The factory in the old town opened on 4 March 2022.</p>"},
        {"under": "<figure><img src=a><figcaption>Leeds, 4 March 2022</figcaption></figure>"},
        {"under": "<time>3 hours ago</time>"},
        {"head": json_ld(datePublished="0001-01-01T00:00:00Z")},
        {"head": json_ld(itemListElement=[{"@type": "Article", "datePublished": "2022-03-04"}])},
    ],
)
def test_another_date_is_not_the_articles(parts):
    assert read(**parts).date is None


@pytest.mark.parametrize(
    ("under", "published"),
    [
        ("<p>Published 4 March 2022, updated 9 June 2023</p>", "2022-03-04"),
        (
            "<p>Updated: <time>9 June 2023</time> | Posted: <time>4 March 2022</time></p>",
            "2022-03-04",
        ),
        (
            '<time class="updated">9 June 2023</time> <time class="published">4 March 2022</time>',
            "2022-03-04",
        ),
        ("<p>Last updated on 9 June 2023</p>", None),
        ('<p>Aktualisiert am <time datetime="2023-06-09">Freitag</time></p>', None),
    ],
)
def test_published_and_updated_stay_apart(under, published):
    article = read(under=under)
    assert (article.date, article.updated) == (published, "2023-06-09")


@pytest.mark.parametrize(
    "parts",
    [
        {"heading": "<h1>A quick update</h1>", "under": "<time>4 March 2022</time>"},
        {"under": '<p><a href="/c/updates">Updates</a> <time>4 March 2022</time></p>'},
    ],
)
def test_a_title_or_category_called_update_is_no_label(parts):
    assert read(**parts).date == "2022-03-04"


def test_the_hatom_class_on_the_only_date_means_no_update():
    article = read(under='<time class="date updated">4 March 2022</time>')
    assert (article.date, article.updated) == ("2022-03-04", None)


def test_the_moment_of_publication_in_another_zone_is_no_update():
    head = json_ld(datePublished="2022-03-04T23:00:00-05:00", dateModified="2022-03-05T04:00:00Z")
    assert read(head=head).updated is None


@pytest.mark.parametrize(
    ("under", "author"),
    [
        ("<p>By Ann Lee. Updated 9 June 2023</p>", "Ann Lee"),
        ("<p>By Ann Lee and Bo Ek | 4 March 2022</p>", "Ann Lee, Bo Ek"),
        ("<p>By Ann Lee, Senior Editor</p>", "Ann Lee"),
        ("<p>Von Jörg Weiß, Leitender Redakteur</p>", "Jörg Weiß"),
        ("<p>Por Ana Ruiz, Enviada Especial</p>", "Ana Ruiz"),
        ("<p>Posted on March 4, 2022 by eric in Gear</p>", "eric"),
        ("<p>Posted by ann lee on 4 March 2022</p>", "ann lee"),
        ('<a rel="author" href="/us">De Niro</a>', "De Niro"),
        ("<p>By</p><p>Ann Lee</p>", "Ann Lee"),
        ("<p>Publié le 04/03/2022 par Anne de Vigny — Famille</p>", "Anne de Vigny"),
        ("<p>Von Jörg Weiß am 4. März 2022</p>", "Jörg Weiß"),
        ("<p>di Luca Neri</p>", "Luca Neri"),
        ("<p>Автор: Анна Белова</p>", "Анна Белова"),
        ("<p>作者：王小明 来源：新华网</p>", "王小明"),
        ('<a href="/author/al/">Ann Lee</a> <a href="/c/gear">Gear</a>', "Ann Lee"),
        ('<p class="meta">4 March 2022 · <a href="/c/gear">Wet Gear</a></p>', None),
        ("<p>Photo by Ann Lee</p>", None),
        ("<p>Author information</p>", None),
        ("<p>By March the boots had worn through.</p>", None),
    ],
)
def test_bylines(under, author):
    assert read(under=under).author == author


def test_a_byline_beats_markup_that_names_only_the_publisher():
    head = json_ld(author={"@type": "Person", "name": "Kit Post"})
    assert read(head=head).author == "Kit Post"
    assert read(head=head, under="<p>By Ann Lee</p>").author == "Ann Lee"


def test_an_address_is_no_author():
    assert read(head='<meta name="author" content="https://social.example/kit">').author is None


@pytest.mark.parametrize(
    "parts",
    [
        {"middle": f"<p>{HEADLINE}</p>"},
        {"middle": f"<p><b>Read more:</b> {HEADLINE}</p>"},
        {"middle": f"<p>SOMA PIA | {HEADLINE}</p>"},
        {"middle": f"<h3>Lesen Sie auch</h3><ul>{TEASER}</ul>"},
        {"middle": f"<h3>In other news</h3><ul>{TEASER * 2}</ul>"},
        {"middle": f'<div class="inlineRelated"><p>{post(9).paragraphs[0]}</p></div>'},
        {"middle": "<figure><img src=a><figcaption>Zentavo in the rain.</figcaption></figure>"},
        {"middle": "<p>Advertisement</p>"},
        {"middle": "<p>Photo: Ann Lee/Agency</p>"},
        {"end": "<p>Sign up for our newsletter to hear more.</p>"},
        {"end": "<h3>Related stories</h3><ul><li>Zentavo is accused</li><li>Ports ease</li></ul>"},
        {"end": '<p>Tags: <a href="/t/1">boots</a>, <a href="/t/2">rain</a></p>'},
        {"end": '<div class="share-bar"><p>Tell your friends about it on any network.</p></div>'},
        {"end": "<div><h3>Subscribe to read on</h3><p>All our stories for $1 a week.</p></div>"},
        {"end": "<p>Already a subscriber? <a href=/login>Sign in</a></p>"},
        {"end": "<p>Déjà abonnée ? <a href=/login>Connectez-vous</a></p>"},
        {"end": "<p>Para seguir leyendo, elige una de nuestras ofertas.</p>"},
        {"end": "<div><h4>About the author</h4><p>Ann Lee has tested boots for years.</p></div>"},
        {"end": "<p>Copyright 2024 Kit Press. This material may not be redistributed.</p>"},
        {"middle": "<div><p>Our best stories, each day.</p><form><input type=email></form></div>"},
        {"middle": "<p>To display this content, you must accept advertising cookies.</p>"},
        {"middle": f"<blockquote><p>“{PARAGRAPHS[0][:70]}”</p></blockquote>"},
        {"under": "<p>By Ann Lee</p><p>4 March 2022</p>"},
        {"after": f'<div id="comment-1"><p>{" ".join(post(7).paragraphs * 2)}</p></div>'},
    ],
)
def test_what_is_no_body(parts):
    assert read(**parts).body == BODY


@pytest.mark.parametrize(
    ("middle", "kept"),
    [
        (f"<p>We reported that {HEADLINE} last week.</p>", "Zentavo accused"),
        ("<h2>Sizes</h2><ul><li>Narrow</li><li>Wide</li></ul>", "Sizes\nNarrow\nWide"),
        ('<pre><span class="comment"># dry them</span></pre>', "# dry them"),
        ('<div id="related-work"><h2>Earlier boots</h2><p>They leaked.</p></div>', "They leaked."),
        ('<p id="7f3-ad5c1-3ad">The laces held.</p>', "The laces held."),
        ("<table><tr><td>Weight</td><td>410 g</td></tr></table>", "Weight\n410 g"),
    ],
)
def test_what_is_body(middle, kept):
    assert kept in read(middle=middle).body


def test_a_news_storys_summary_is_body_and_a_blogs_excerpt_is_not():
    summary = "A wet month showed which of the new boots keep their promise"
    heading = f'<header><h1>{TITLE}</h1><div class="excerpt">{summary}</div></header>'
    assert read(heading=heading, head=json_ld()).body == f"{summary}\n{BODY}"
    assert read(heading=heading).body == BODY


def test_a_text_that_is_streamed_in_hidden_parts_is_read():
    parts = "".join(
        f'<div hidden id="S:{n}"><p>{text}</p></div>' for n, text in enumerate(PARAGRAPHS)
    )
    assert read_article(Document.from_html(f"<h1>{TITLE}</h1><div>{parts}</div>")).body == BODY


def test_an_inline_wrapper_with_a_misleading_name_hides_nothing():
    html = f'<h1>{TITLE}</h1><div><span class="meta-field">{"<br>".join(PARAGRAPHS)}</span></div>'
    assert read_article(Document.from_html(html)).body == BODY


def test_who_liked_a_comment_did_not_write_it():
    after = """<div class="comment"><div class="info"><p>Jo Park</p><time>4 March 2022</time></div>
    <p class="text">Good boots.</p><div class="footer">1 reply by Ann Lee</div></div>"""
    assert [(c.author, c.text) for c in read(after=after).comments] == [("Jo Park", "Good boots.")]


def test_a_page_that_a_script_fills_is_read_from_its_markup():
    comment = {"@type": "Comment", "text": "Good boots.", "author": {"name": "Jo"}}
    html = json_ld(headline=TITLE, articleBody=PARAGRAPHS[0], comment=[comment]) + "<div></div>"
    article = read_article(Document.from_html(html))
    assert (article.title, article.body) == (TITLE, PARAGRAPHS[0])
    assert [(c.author, c.text) for c in article.comments] == [("Jo", "Good boots.")]


def test_every_value_has_evidence():
    page = document(under="<p>By Ann Lee, 4 March 2022, updated 9 June 2023</p>", end=HEADLINE)
    evidence = read_article(page).evidence
    assert set(evidence) == {"title", "date", "updated", "author", "body"}
    assert all(
        len(page.root.xpath(e.path)) == 1 and 0.5 <= e.confidence <= 1 for e in evidence.values()
    )
    assert evidence["date"].passed_over == ("2023-06-09 (page-rule): it is the day of an update",)
    assert any("Zentavo" in reason for reason in evidence["body"].passed_over)


def test_pins_win():
    pinned = {
        "title": "Boots\nagain",
        "date": "on 1 May 2020",
        "author": "By Bo Ek",
        "body": "A\nB",
    }
    article = read_article(document(under="<p>By Ann Lee, 4 March 2022</p>"), pinned=pinned)
    values = (article.title, article.date, article.author, article.body)
    assert values == ("Boots again", "2020-05-01", "Bo Ek", "A\nB")
    assert {e.method for e in article.evidence.values()} == {"pin"}


def test_a_pin_without_a_date_is_passed_over():
    article = read_article(document(under="<p>4 March 2022</p>"), pinned={"date": "today"})
    assert article.date == "2022-03-04"
    assert article.evidence["date"].passed_over == ("today (pin): it holds no date",)


def test_failing_teachers_leave_the_page_rules(monkeypatch):
    def fail(_):
        raise IndexError

    monkeypatch.setattr(teachers, "TEACHERS", dict.fromkeys(teachers.TEACHERS, fail))
    article = read()
    assert (article.body, article.evidence["body"].method) == (BODY, "page-rule")


def test_the_shared_tree_is_left_as_it_was():
    page = document(head="<script>1</script>", after='<div id="comment-1"><p>Hello.</p></div>')
    before = etree.tostring(page.root)
    assert read_article(page).comments
    assert etree.tostring(page.root) == before


PIECES = [
    *(
        "<h1>",
        "</h1>",
        "<h2>",
        "<p>",
        "</p>",
        "<br>",
        "</div>",
        "<dt id='comment-1'>",
        "<dd>",
        "<o:p>",
    ),
    *(
        "<li class='comment'>",
        "<div id='comments'>",
        "<time>",
        "<a href='/author/x'>",
        "</a>",
        " | ",
    ),
    *(
        "<div class='author date'>",
        "<title>x - </title>",
        "By ",
        "Ann Lee",
        "4 March 2022",
        "Related",
    ),
    *("<a href='http://['>", "<pre>", "2 comments", "\u00ad", ":", HEADLINE, PARAGRAPHS[0]),
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_page_is_read_and_each_value_has_evidence(html):
    article = read_article(Document.from_html(html))
    names = ("title", "date", "updated", "author", "body", "comments")
    assert set(article.evidence) == {name for name in names if getattr(article, name)}
