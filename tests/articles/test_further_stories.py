import pytest

from leadscrawl.articles.reading import read_article
from tests.kinds.pages import bare

TITLE = "Ferry operator orders new uniforms"


def prose(subject, count):
    line = (
        "the {} was discussed at length on day {}, and nobody in the hall wanted to go home early."
    )
    return "".join(f"<p>In the end {line.format(subject, n)}</p>" for n in range(count))


def story(tag, heading, subject, count, day):
    return (
        f"<{tag}>{heading}<time>{day} March 2026</time><div>{prose(subject, count)}</div></{tag}>"
    )


@pytest.mark.parametrize(
    ("tag", "heading"),
    [
        ("article", "<h1><a href=/depot>The depot closes in May</a></h1>"),
        ("article", "<h2><a href=/depot>The depot closes in May</a></h2>"),
        ("article", "<h1>The depot closes in May</h1>"),
        ("div", "<p>Next story</p><h1>The depot closes in May</h1>"),
    ],
)
def test_an_appended_story_is_no_part_of_the_article(tag, heading):
    own = story(tag, f"<h1>{TITLE}</h1>", "uniform", 3, 9)
    article = read_article(bare(TITLE, f"<main>{own}{story(tag, heading, 'depot', 7, 7)}</main>"))
    assert (article.title, article.date) == (TITLE, "2026-03-09")
    assert (article.body.count("uniform"), article.body.count("depot")) == (3, 0)


@pytest.mark.parametrize("heading", ["<h1>The cloth</h1>", "<h2><a href=/cloth>The cloth</a></h2>"])
def test_a_chapter_is(heading):
    opening = f"<section><h1>{TITLE}</h1>{prose('uniform', 3)}</section>"
    page = bare(
        TITLE, f"<article>{opening}<section>{heading}{prose('wool', 4)}</section></article>"
    )
    assert read_article(page).body.count("wool") == 4
