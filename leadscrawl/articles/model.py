"""What was learned about a site's articles."""

from leadscrawl.records.learned import Learned


class ArticleModel(Learned):
    """Where the parts of an article sit."""
