"""The kind of a page: from the page alone, or helped by what is known of its site."""

from leadscrawl.html.document import Document, per_document
from leadscrawl.records.readings import PageKind
from leadscrawl.sites.classifier import Scores, shipped_classifier
from leadscrawl.sites.clusters import nearest_cluster
from leadscrawl.sites.features import features
from leadscrawl.sites.model import Profile, Tally
from leadscrawl.sites.obstacles import obstacle
from leadscrawl.sites.patterns import url_pattern
from leadscrawl.sites.platforms import platform_kind
from leadscrawl.sites.rules import BYLINE, HINT, PROOF, SIGN, best, page_scores
from leadscrawl.wrappers.model import Match

__all__ = ["obstacle", "page_kind"]

CLEAR_MAJORITY = 0.75  # of a template's or URL pattern's pages; a mixed one tells nothing
FEW_PAGES = 3  # a group of this size counts half


def page_kind(
    document: Document, profile: Profile | None = None, match: Match | None = None
) -> PageKind:
    if kind := obstacle(document):
        return kind
    if document.capture.status >= 400:
        return "other"  # the server's own error page
    if profile is None:
        return best(own_scores(document))
    return _settled_kind(document, profile, match) or best(site_scores(document, profile, match))


@per_document
def own_scores(document: Document) -> Scores:
    return page_scores(shipped_classifier(), features(document))


def site_scores(document: Document, profile: Profile, match: Match | None) -> Scores:
    scores = dict(own_scores(document))
    measures = features(document).measures
    _follow(scores, profile.url_patterns.get(url_pattern(document.url)))
    _follow(scores, profile.templates.get(match.template.id) if match else None)
    if cluster := nearest_cluster(profile.clusters, document):
        # The clusters know only these two kinds, so they must not draw in any other page.
        loser: PageKind = "category" if cluster.kind == "product" else "product"
        scores[loser] -= SIGN * (2 * cluster.purity - 1)
    if platform_kind(document) == "static":
        scores["article"] -= PROOF
    elif profile.dates_articles and not is_dated(document):
        scores["article"] -= SIGN
    if measures.get("address:home"):
        scores["other" if profile.category == "shop" else "listing"] += _front(profile)
    return scores


def is_dated(document: Document) -> bool:
    measures = features(document).measures
    stated = ("address:dated", "markup:published", "markup:own_news", "platform:article")
    return measures["text:date_distance"] <= BYLINE or any(map(measures.get, stated))


def _front(profile: Profile) -> float:
    """A shop's front page shows products without being their page; a blog's lists whole posts."""
    return {"shop": PROOF + HINT, "other": 0}.get(profile.category, PROOF)


def _follow(scores: Scores, tally: Tally | None) -> None:
    pages = sum(tally.values()) if tally else 0
    for kind, count in (tally or {}).items():
        if count >= CLEAR_MAJORITY * pages > 0 and kind in scores:
            scores[kind] += SIGN * count / (pages + FEW_PAGES)


def _settled_kind(document: Document, profile: Profile, match: Match | None) -> PageKind | None:
    for settled in profile.settled if match else ():
        if match and (settled.template, settled.platform) == (
            match.template.id,
            platform_kind(document),
        ):
            if (
                settled.platform == settled.kind
                or url_pattern(document.url) in settled.url_patterns
            ):
                return settled.kind
    return None
