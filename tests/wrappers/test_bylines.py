import pytest

from leadscrawl.wrappers.induction import learn_templates
from leadscrawl.wrappers.matching import match_template
from tests.articles.blog_themes import english, page, post


def fields(byline):
    def theme(p):
        line = byline.format(day=english(p.day), name=p.author, n=p.number)
        return f"<title>{p.title}</title><h1>{p.title}</h1><div>{line}<div>{p.html}</div></div>"

    pages = [page(theme, post(n)) for n in range(1, 9)]
    return match_template(pages[0], learn_templates(pages)).fields


@pytest.mark.parametrize(
    "byline",
    [
        "<b>Author:</b> <span>Ann Lee</span>",
        "<p>Posted by</p>",
        "<span>By Notes</span> <span class=notes-theme>{day}</span>",
        "<p><span>by</span> <span class=notes-theme>{day}</span></p>",
    ],
)
def test_on_a_blog_of_one_author_by_names_neither_the_text_nor_the_date(byline):
    found = fields(byline)
    assert {f.value for f in found if "author" in f.id or f.name == "author"} <= {"Ann Lee"}
    assert [f.id for f in found if f.value == english(post(1).day)] == ["date"] * ("{" in byline)


def test_the_links_after_a_bylines_date_are_no_authors():
    links = "<a href=/c>Topic {n}</a>, <a href=/d>Place {n}</a>"
    found = fields("<p>Posted by <a href=/a>{name}</a> on {day} in " + links + "</p>")
    assert [f.value for f in found if f.name == "author"] == [post(1).author]
