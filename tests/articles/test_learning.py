import subprocess
import sys

import pytest
from pydantic import ValidationError

from leadscrawl.articles import teachers
from leadscrawl.articles.learning import learn_articles
from leadscrawl.articles.model import ArticleModel
from leadscrawl.articles.reading import read_article
from leadscrawl.html.document import Document
from leadscrawl.wrappers.model import Sample
from tests.articles.blog_themes import english, ghost, kubrick, page, post

UNSEEN = post(40)
BODY = "\n".join(UNSEEN.paragraphs)


def learn(theme, others=(), count=10):
    samples = [Sample(page(theme, post(n)), None) for n in range(1, count + 1)]
    return learn_articles(samples, [Sample(Document.from_html(html), None) for html in others])


def read_unseen(theme, **options):
    return read_article(page(theme, UNSEEN), learn(theme, **options))


def plain(p, head="", top="", under="", end="", after=""):
    return f"""<head>{head}<title>{p.title}</title></head><div id="main">{top}<h1>{p.title}</h1>
    {under}<div class="words">{p.html}{end}</div></div>{after}"""


def test_a_learned_site_imports_neither_teacher(tmp_path):
    (tmp_path / "model.json").write_text(learn(kubrick).model_dump_json())
    (tmp_path / "page.html").write_text(kubrick(UNSEEN), encoding="utf-8")
    script = """
import pathlib, sys
from leadscrawl.articles.model import ArticleModel
from leadscrawl.articles.reading import read_article
from leadscrawl.html.document import Document
model, page = (pathlib.Path(name).read_text("utf-8") for name in sys.argv[1:])
print(read_article(Document.from_html(page), ArticleModel.model_validate_json(model)).body)
print(*{"trafilatura", "boilerpy3"} & set(sys.modules), end="")
"""
    command = [sys.executable, "-c", script, tmp_path / "model.json", tmp_path / "page.html"]
    assert subprocess.check_output(command, text=True) == BODY + "\n"


def test_the_teachers_read_only_a_few_pages(monkeypatch):
    asked, teach = [], teachers.TEACHERS["trafilatura"]
    monkeypatch.setitem(teachers.TEACHERS, "trafilatura", lambda h: asked.append(h) or teach(h))
    assert learn(kubrick, count=40).body
    assert len(asked) == 6


def test_a_redesigned_page_falls_back():
    article = read_article(page(ghost, UNSEEN), learn(kubrick))
    assert (article.title, article.body) == (UNSEEN.title, BODY)
    assert article.evidence["body"].method != "wrapper"


def test_an_old_selector_that_finds_only_a_teaser_falls_back():
    long_post = post(40, paragraphs=8)
    html = f"""<div id="main"><div class="words">Our offer of the week</div></div>
    <article><h1>{long_post.title}</h1>{long_post.html}</article>"""
    article = read_article(Document.from_html(html), learn(plain))
    assert article.body == "\n".join(long_post.paragraphs)


def test_two_layouts_get_a_selector_each():
    def mixed(p):
        return ghost(p) if p.number % 3 else kubrick(p)

    model = learn(mixed, count=15)
    for unseen in (post(40), post(42)):
        article = read_article(page(mixed, unseen), model)
        assert (article.title, article.body) == (unseen.title, "\n".join(unseen.paragraphs))
        assert article.evidence["body"].method == "wrapper"


def test_text_that_repeats_across_pages_is_navigation():
    def theme(p):
        return plain(p, end=f"<p>Zentavo pays for this site, which {p.number}7 people read.</p>")

    assert "Zentavo" in read_article(page(theme, UNSEEN)).body
    assert read_unseen(theme).body == BODY


def test_a_heading_that_every_post_has_stays_with_its_text():
    def theme(p):
        return plain(p, end=f"<h2>Summary</h2><p>{post(p.number + 99).paragraphs[0]}</p>")

    assert "\nSummary\n" in read_unseen(theme).body


def test_one_article_at_many_addresses_is_not_navigation():
    samples = [Sample(page(plain, p), None) for p in [UNSEEN] * 8 + [post(n) for n in (1, 2, 3)]]
    assert read_article(page(plain, UNSEEN), learn_articles(samples, [])).body == BODY


def test_a_title_tag_that_every_page_has_is_the_sites_name():
    def theme(p):
        return f'<title>Field Notes</title><h2>{p.title}</h2><div class="words">{p.html}</div>'

    assert read_unseen(theme).title == UNSEEN.title


def test_the_site_shows_whether_the_day_comes_first():
    def theme(p):
        return plain(p, under=f'<p class="when">{p.day:%d/%m/%Y}</p>')

    ambiguous = post(2)
    assert ambiguous.day.day <= 12
    assert read_article(page(theme, ambiguous), learn(theme)).date == str(ambiguous.day)


def test_todays_date_on_every_page_is_no_publication_date():
    today = '<p class="today">4 March 2022</p>'

    def theme(p):
        return plain(p, top=today)

    assert read_unseen(theme, others=[f'<div id="main">{today}<h1>Contact</h1></div>']).date is None
    assert read_unseen(theme, others=["<h1>Contact</h1>"]).date == "2022-03-04"


def test_a_build_time_in_markup_loses_to_the_shown_date():
    def theme(p):
        head = '<meta property="article:published_time" content="2023-05-06T07:08:09Z">'
        return plain(p, head=head, under=f"<time>{english(p.day)}</time>")

    assert read_unseen(theme).date == str(UNSEEN.day)


def test_an_evening_post_keeps_its_own_day_though_markup_is_in_utc():
    model = learn(lambda p: plain(p, under=f"<time>{english(p.day)}</time>"))
    head = '<meta property="article:published_time" content="2022-03-05T02:47:00Z">'
    html = plain(UNSEEN, head=head, under="<time>March 4, 2022</time>")
    document = Document.from_html(html, "https://notes.example/2022/03/04/boots")
    assert read_article(document, model).date == "2022-03-04"


def test_a_date_far_from_the_title_is_trusted_once_it_differs_by_page():
    def theme(p):
        links = "".join(f'<li><a href="/t/{n}">Topic {n}</a></li>' for n in range(12))
        return plain(p, after=f'<ul>{links}</ul><p class="stamp">{english(p.day)}</p>')

    assert read_article(page(theme, UNSEEN)).date is None
    assert read_unseen(theme).date == str(UNSEEN.day)


def test_the_latest_comments_on_every_page_are_not_the_posts():
    def theme(p):
        box = '<div class="comment"><b class="name">Jo</b><p>A fine post, thank you.</p></div>'
        return plain(p, after=box)

    assert read_article(page(theme, UNSEEN)).comments
    assert read_unseen(theme).comments == []


def test_posts_too_short_for_the_teachers_are_found_by_their_elements_name():
    def theme(p):
        about = post(77).html
        return f"""<title>{p.title}</title><h2>{p.title}</h2><div class="entry-content">
        <img src="a.jpg">{p.paragraphs[0][:25]}</div><div id="about">{about}</div>"""

    assert read_unseen(theme).body == UNSEEN.paragraphs[0][:25].strip()


def test_too_few_pages_teach_nothing():
    assert learn(kubrick, count=2) == ArticleModel()


def test_a_damaged_selector_is_refused():
    with pytest.raises(ValidationError, match="is no CSS selector"):
        ArticleModel(body=("div >> [",))


@pytest.mark.parametrize("tag", ["div", "aside"])
def test_the_first_comment_is_found_on_a_site_that_had_none(tag):
    said = "I bought one last spring and it has held up well."
    after = f"""<{tag} id="comments"><div id="c7"><cite>Ann Lee</cite>
    <time>4 May 2024</time><p>{said}</p></div></{tag}>"""
    article = read_article(Document.from_html(plain(UNSEEN, after=after)), learn(plain))
    assert [(c.author, c.text) for c in article.comments] == [("Ann Lee", said)]


@pytest.mark.parametrize(("kind", "author"), [("Person", "Bo Ek"), ("Organization", "Ann Lee")])
def test_a_guests_byline_is_sought_unless_markup_names_a_person(kind, author):
    head = f"""<script type="application/ld+json">
    {{"@type": "Article", "author": {{"@type": "{kind}", "name": "Bo Ek"}}}}</script>"""
    html = plain(UNSEEN, head=head, under='<p class="byline">By Ann Lee</p>')
    article = read_article(Document.from_html(html), learn(plain))
    assert article.author == author
    assert bool(article.evidence["author"].passed_over) == (kind != "Person")
