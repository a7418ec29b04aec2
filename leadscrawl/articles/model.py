"""What was learned about a site's articles."""

from functools import cached_property
from typing import Annotated

from cssselect import SelectorError
from lxml import etree
from pydantic import AfterValidator

from leadscrawl.articles.selectors import select
from leadscrawl.records.learned import Learned


def _checked(selector: str) -> str:
    try:
        select(etree.Element("html"), selector)
    except SelectorError as error:
        raise ValueError(f"'{selector}' is no CSS selector") from error
    return selector


Selector = Annotated[str, AfterValidator(_checked)]


class CommentModel(Learned):
    """Where each comment sits, and its parts within it. A missing part is left to the rules."""

    item: Selector
    text: Selector | None = None
    author: Selector | None = None
    date: Selector | None = None


class ArticleModel(Learned):
    """Where the parts of an article sit: a selector for each of the site's layouts."""

    pages: int = 0  # how many articles it was learned from
    title: tuple[Selector, ...] = ()
    date: tuple[Selector, ...] = ()
    author: tuple[Selector, ...] = ()
    lead: tuple[Selector, ...] = ()  # a standfirst outside the body's element
    body: tuple[Selector, ...] = ()
    not_body: tuple[Selector, ...] = ()  # the template's boxes inside the body's element
    not_date: tuple[Selector, ...] = ()  # the same day on every page, such as today's
    comments: CommentModel | None = None
    month_first: bool | None = None  # how the site's dates show that 03/04/2025 is to be read
    dates_declared: bool = True  # False if markup gives every article the same moment
    site_names: tuple[str, ...] = ()  # what every page has in its <title> or <h1>
    navigation: tuple[str, ...] = ()  # lines that repeat across bodies, with numbers as "0"
    # The paragraphs that most pages have outside the body. None: what a body misses is unknown.
    boilerplate: tuple[str, ...] | None = None

    @cached_property
    def repeated(self) -> frozenset[str]:
        return frozenset(self.navigation)

    def changed(self, **changes: object) -> "ArticleModel":
        return self.model_validate(self.model_dump() | changes)

    def without_selectors(self) -> "ArticleModel":
        """What still holds of the site on a page with another layout."""
        lasting = {"month_first", "dates_declared", "not_date", "site_names", "navigation"}
        return self.model_validate(self.model_dump(include=lasting))
