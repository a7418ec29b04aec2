"""What views say when the store lacks what they show."""

from leadscrawl.records.mentions import OPINIONS, Mention
from leadscrawl.records.offers import ListedProduct
from leadscrawl.web.panels import NO_MATCH, EmptyState, ViewLink
from leadscrawl.web.view_request import LISTING_PARTS, ViewRequest

ADD_SITES = ViewLink("Add sites", "/setup/sites")
_ADD_KEYWORDS = ViewLink("Add keywords", "/setup/keywords")

NO_CRAWL = EmptyState(
    "Nothing has been crawled yet",
    "Add a shop, a news site or a blog by its domain, and crawl it.",
    "leadscrawl crawl shop.example --keyword YourBrand",
    set_up=ADD_SITES,
)


def no_products(ask: ViewRequest) -> EmptyState | None:
    """What to say if the store has no product at all."""
    if ask.store.first(ListedProduct):
        return None
    return EmptyState(
        "No products yet",
        "Products appear here after the first crawl of a shop.",
        "leadscrawl crawl shop.example",
        ViewLink("See how the sites are doing", "/sites") if ask.sites else None,
        set_up=ADD_SITES,
    )


def no_mentions(ask: ViewRequest) -> EmptyState | None:
    """Why the filters let no mention through, if they do not."""
    if ask.store.first(Mention, ask.scope.where(Mention)):
        return None
    watched = ask.whole.watched
    if unwatched := [keyword.name for keyword in ask.scope.keywords if keyword.name not in watched]:
        return EmptyState(
            f"“{unwatched[0]}” is not watched",
            "Mentions are kept only for watched keywords. Add it, or search the stored pages.",
            "leadscrawl keywords add KEYWORD",
            ViewLink("Search the stored pages", ask.to("/search", q=unwatched[0], keyword=None)),
            set_up=_ADD_KEYWORDS,
            holds_under_filters=True,
        )
    if ask.store.first(Mention, ask.scope.changed(parts=LISTING_PARTS).where(Mention)):
        anywhere = ask.whole.changed(keywords=ask.scope.filters.keywords, parts=OPINIONS)
        filtered = ask.store.first(Mention, anywhere.where(Mention)) is not None
        return EmptyState(
            "Only shop listings match" if filtered else "Only shop listings name it",
            "Articles, comments or reviews name it too, but the filters leave them out."
            if filtered
            else "No crawled article, comment or review does. Add sites that write about it.",
            link=ViewLink("Count the listings too", ask.here(listings="yes", part=None)),
            holds_under_filters=True,
        )
    if ask.store.first(Mention):
        return NO_MATCH
    if watched:
        advice = "No crawled page names a watched keyword. Add sites that write about them."
        return EmptyState(
            "No mentions yet", advice, "leadscrawl crawl news.example", set_up=ADD_SITES
        )
    advice = "Watch your brand and its rivals, to see who writes about them and how kindly."
    command = "leadscrawl keywords add YourBrand"
    return EmptyState("No keyword is watched yet", advice, command, set_up=_ADD_KEYWORDS)
