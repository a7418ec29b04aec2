"""Every view, with its address and its place in the menu, and every action."""

from collections.abc import Callable
from dataclasses import dataclass

from leadscrawl.matching.catalogue import has_catalogue
from leadscrawl.records.facts import Run
from leadscrawl.web.controls import Done, Posted
from leadscrawl.web.panels import View
from leadscrawl.web.review import corrections, holds, matches, mentions
from leadscrawl.web.view_request import ViewRequest
from leadscrawl.web.views import (
    alerts,
    brief_setup,
    catalogue_setup,
    changes,
    crawling,
    dissemination,
    evidence,
    keyword_setup,
    overview,
    own_product,
    paths,
    position,
    prices,
    product,
    rate_setup,
    reception,
    review,
    rule_setup,
    search,
    site_setup,
    sites,
)


@dataclass(frozen=True)
class Route:
    """A view, with its address and its place in the menu."""

    path: str  # its JSON is at /api followed by this
    view: Callable[..., View]
    section: str | None = None
    tab: str | None = None
    form: str = ""  # the fields in `templates/form.html`
    changes: bool = False  # it is only for making changes, and has no JSON


_SHOPS = "keyword shop country tag span"
_OWN = "keyword shop country tag day"
_MENTIONS = "keyword site country language tag span min_relevance listings"
OVERVIEW = Route("/overview", overview.overview, "Overview", form="keyword site country tag")
SITE_SETUP = Route(site_setup.PATH, site_setup.site_list, "Set up", "1 Sites", changes=True)
CRAWLING = Route(crawling.PATH, crawling.progress, "Set up", "4 Crawl", changes=True)
POSITION = Route(position.PATH, position.by_product, "Position", "By product", _OWN)
ROUTES = (
    POSITION,
    Route("/position/shops", position.by_shop, "Position", "By shop", _OWN),
    Route("/position/coverage", position.coverage, "Position", "Coverage", _OWN),
    Route("/catalogue/<name>", own_product.own_product, "Position", form="day"),
    OVERVIEW,
    Route(review.PATH, review.queue, "Review", "Queue", "site"),
    Route("/review/decisions", review.decided, "Review", "Decisions", "site"),
    Route("/prices", prices.by_product, "Prices", "By product", _SHOPS),
    Route("/prices/shops", prices.by_shop, "Prices", "By shop", _SHOPS),
    Route("/prices/compare", prices.comparison, "Prices", "Comparison", _SHOPS),
    Route("/dissemination", dissemination.dissemination, "Dissemination", form=_SHOPS),
    Route("/reception", reception.trend, "Reception", "Trend", _MENTIONS),
    Route("/reception/words", reception.words, "Reception", "Words", _MENTIONS),
    Route("/reception/stories", reception.stories, "Reception", "Stories", _MENTIONS),
    Route(
        "/reception/snippets",
        reception.snippets,
        "Reception",
        "Snippets",
        f"{_MENTIONS} polarity word",
    ),
    Route(
        "/paths",
        paths.flow,
        "Access paths",
        "Flow",
        "target site country language depth navigation",
    ),
    Route("/paths/ranks", paths.ranks, "Access paths", "Most linked", "site country language tag"),
    Route("/changes", changes.changes, "Changes", form=f"{_SHOPS} change"),
    Route("/alerts", alerts.alerts, "Alerts", form="site span"),
    Route("/sites", sites.sites, "Sites"),
    Route("/sites/<name>", sites.site, "Sites"),
    Route("/products/<name>", product.product, "Prices", form="day"),
    Route("/evidence/<name>", evidence.evidence),
    Route("/search", search.search, form="words site country language span"),
    SITE_SETUP,
    Route("/setup/keywords", keyword_setup.keyword_list, "Set up", "2 Keywords", changes=True),
    Route(
        catalogue_setup.PATH, catalogue_setup.catalogue_page, "Set up", "3 Catalogue", changes=True
    ),
    CRAWLING,
    Route(rule_setup.PATH, rule_setup.rule_list, "Set up", "Rules", changes=True),
    Route(brief_setup.PATH, brief_setup.brief_page, "Set up", "Brief", changes=True),
    Route(f"{site_setup.PATH}/<name>", site_setup.site_settings, "Set up", changes=True),
)
# Each is posted to /do/NAME. Only those that start with "upload-" may be sent a file.
ACTIONS: dict[str, Callable[[ViewRequest, Posted], Done]] = {
    "add-sites": site_setup.add_sites,
    "schedule-site": site_setup.schedule_site,
    "pause-site": site_setup.pause_site,
    "resume-site": site_setup.resume_site,
    "remove-site": site_setup.remove_site,
    "add-keywords": keyword_setup.add_keywords,
    "remove-keyword": keyword_setup.remove_keyword,
    "upload-catalogue": catalogue_setup.upload,
    "reread-catalogue": catalogue_setup.reread,
    "store-catalogue": catalogue_setup.store_upload,
    "remove-catalogue": catalogue_setup.remove,
    "upload-rates": rate_setup.upload,
    "fetch-rates": rate_setup.fetch,
    "start-crawling": crawling.start_crawling,
    "stop-crawling": crawling.stop_crawling,
    "try-rule": rule_setup.try_posted_rule,
    "save-rule": rule_setup.save_rule,
    "remove-rule": rule_setup.remove_rule,
    "save-brief": brief_setup.save_brief_schedule,
    "mail-brief": brief_setup.mail_brief_now,
    "decide-match": matches.decide,
    "undo-match": matches.undo,
    "preview-correction": corrections.preview,
    "apply-correction": corrections.apply,
    "hide-value": corrections.hide,
    "undo-correction": corrections.undo,
    "decide-hold": holds.decide,
    "undo-hold": holds.undo,
    "judge-mention": mentions.judge,
    "undo-mention": mentions.undo,
}


def home_route(ask: ViewRequest) -> Route:
    """What the dashboard opens with: the next step of setting up, or else the results."""
    if ask.workspace and not ask.store.first(Run):
        return CRAWLING if ask.workspace.scheduler.is_running else SITE_SETUP
    return POSITION if has_catalogue(ask.store, ask.config) else OVERVIEW
