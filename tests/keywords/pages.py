"""Readings of small pages, with their articles given."""

from leadscrawl.articles.article import Article, Comment
from leadscrawl.config.analysis import Keyword
from leadscrawl.config.project import Config
from leadscrawl.extraction.analysis import Analyser
from leadscrawl.extraction.reading import Reading
from leadscrawl.html.document import Document


def article(title, body, comments=(), url="https://blog.example/post", html=None):
    markup = html or "".join(f"<p>{line}</p>" for line in [title, *body.split("\n")])
    found = Article(
        title=title, body=body, date="2025-03-01", comments=[Comment(text=c) for c in comments]
    )
    document = Document.from_html(f"<html lang=en>{markup}", url)
    return Reading(document, None, None, "article", article=found)


def analyse(reading, *keywords, **settings):
    watched = [Keyword.model_validate(keyword) for keyword in keywords]
    return Analyser(Config.model_validate(settings), watched).page(reading)
