"""Learn where a site puts the parts of its articles."""

from collections.abc import Sequence

from leadscrawl.articles.model import ArticleModel
from leadscrawl.wrappers.model import Sample


def learn_articles(articles: Sequence[Sample], others: Sequence[Sample]) -> ArticleModel:
    return ArticleModel()
