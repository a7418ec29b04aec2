import pytest

from leadscrawl.articles.learning import learn_articles
from leadscrawl.articles.reading import read_article
from leadscrawl.wrappers.model import Sample
from tests.articles.blog_themes import THEMES, WITH_COMMENTS, page, post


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
