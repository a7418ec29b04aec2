import pytest

from leadscrawl.articles.learning import learn_articles
from leadscrawl.articles.reading import read_article
from leadscrawl.wrappers.model import Match, Sample, Template
from tests.articles.blog_themes import THEMES, WITH_COMMENTS, page, post
from tests.articles.odd_themes import ODD_THEMES


def parts(article):
    comments = [(c.author, (c.date or "")[:10], c.text) for c in article.comments]
    return article.title, (article.date or "")[:10], article.author, article.body, comments


def expected(theme, p):
    replies = [(r.author, str(r.day), r.text) for r in p.replies if theme in WITH_COMMENTS]
    return p.title, str(p.day), p.author, "\n".join(p.paragraphs), replies


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("number", [1, 3, 8])
def test_a_post_is_read_without_a_model(theme, number):
    assert parts(read_article(page(theme, post(number)))) == expected(theme, post(number))


@pytest.mark.parametrize("theme", THEMES)
def test_a_learned_site_reads_posts_that_it_has_not_seen(theme):
    model = learn_articles([Sample(page(theme, post(n)), None) for n in range(1, 11)], [])
    for unseen in (post(23), post(26), post(31, paragraphs=1)):
        article = read_article(page(theme, unseen), model)
        assert parts(article) == expected(theme, unseen)
        assert {article.evidence[name].method for name in ("title", "body")} == {"wrapper"}


@pytest.mark.parametrize("theme", ODD_THEMES)
def test_a_misleading_theme_costs_a_learned_site_no_date_author_or_text(theme):
    model = learn_articles([Sample(page(theme, post(n)), None) for n in range(1, 7)], [])
    known = Match(Template(id="post", pages=6), 1.0, [])
    for unseen in (post(23), post(26)):
        article = read_article(page(theme, unseen), model, known)
        assert (article.date[:10], article.author) == (str(unseen.day), unseen.author)
        assert article.body.split() == " ".join(unseen.paragraphs).split()


def test_a_sidebars_one_name_and_the_themes_designer_are_no_authors():
    def theme(p):
        side = "<div class=sidebar><span class=author>Ann Lee</span></div>"
        credit = "<p>Theme: <a rel=author href=https://themes.example/>Bo Ek</a></p>"
        menu = "<a href=/t>Topic</a><br>" * 50
        return f"<title>{p.title}</title><div><h1>{p.title}</h1>{p.html}</div>{menu}{side}{credit}"

    model = learn_articles([Sample(page(theme, post(n)), None) for n in range(1, 7)], [])
    assert read_article(page(theme, post(23)), model).author is None
