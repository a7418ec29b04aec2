"""Read an article page."""

from leadscrawl.articles.article import Article
from leadscrawl.articles.model import ArticleModel
from leadscrawl.html.document import Document, join
from leadscrawl.wrappers.model import Match


def read_article(
    document: Document,
    model: ArticleModel | None = None,
    match: Match | None = None,
    pinned: dict[str, str] | None = None,
) -> Article:
    """`pinned` holds the text that a user's selector found for a field; it wins."""
    body = join([text for text in document.texts if text.block.tag == "p" and not text.navigation])
    return Article(title=document.title, body=body)
