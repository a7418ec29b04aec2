"""The kind of a page: from the page alone, or helped by what is known of its site."""

import math
from collections import Counter

from leadscrawl.html.document import Document, Text, per_document
from leadscrawl.kinds.classifier import Scores, shipped_classifier
from leadscrawl.kinds.clusters import nearest_cluster
from leadscrawl.kinds.features import features
from leadscrawl.kinds.model import Cluster, Profile, Tally
from leadscrawl.kinds.obstacles import obstacle
from leadscrawl.kinds.outline import card_of, leads_away, length_of
from leadscrawl.kinds.own_prices import PRICE_TEXT_LENGTH, named_link, page_prices
from leadscrawl.kinds.patterns import url_pattern
from leadscrawl.kinds.platforms import platform_kind
from leadscrawl.kinds.rules import BYLINE, CAROUSEL, HINT, PROOF, SIGN, best, page_scores
from leadscrawl.records.readings import PageKind
from leadscrawl.shops.money.amounts import Amount, amounts
from leadscrawl.urls import site_of, url_key
from leadscrawl.wrappers.model import Match

__all__ = ["obstacle", "page_kind"]

# The log of a kind's count among like pages is a prior. A page's template, URL pattern and cluster
# tell much the same, so each gives a part of it.
PRIOR_SHARE = 0.5


def page_kind(
    document: Document, profile: Profile | None = None, match: Match | None = None
) -> PageKind:
    """What the page is. `profile` is its site's, and `match` the template that fits it."""
    if kind := obstacle(document):
        return kind
    if document.capture.status >= 400:
        return "other"  # the server's own error page
    if profile is None:
        return best(own_scores(document))
    return _settled_kind(document, profile, match) or best(site_scores(document, profile, match))


@per_document
def own_scores(document: Document) -> Scores:
    """The log-odds of each kind from the page alone. The result is shared: do not change it."""
    return page_scores(shipped_classifier(), features(document))


def site_scores(document: Document, profile: Profile, match: Match | None) -> Scores:
    """The page's own scores, moved by what the site's like pages were."""
    scores = dict(own_scores(document))
    template = match.template.id if match else ""
    for tally in (
        profile.url_patterns.get(url_pattern(document.url)),
        profile.templates.get(template),
    ):
        for kind in scores:
            scores[kind] += PRIOR_SHARE * math.log1p((tally or {}).get(kind, 0))
    if match and _has_price_field(document, match):
        scores["product"] += SIGN
    if cluster := nearest_cluster(profile.clusters, document):
        _part(scores, cluster)
    if not _is_mostly_products(profile.templates.get(template)) and _quotes_products(
        document, profile
    ):
        scores["category"] = max(scores["category"], scores["product"]) + HINT
    if platform_kind(document) == "static":
        scores["article"] -= PROOF
    elif profile.dates_articles and not is_dated(document):
        scores["article"] -= SIGN
    if features(document).measures.get("address:home") and profile.category != "other":
        # A shop's front page shows products without being their page; a blog's has whole posts.
        scores["other" if profile.category == "shop" else "listing"] += 2 * PROOF
    return scores


def _has_price_field(document: Document, match: Match) -> bool:
    """Whether a price that changes from page to page stands outside any list and after no link.

    This needs no headline, which old shops often lack.
    """
    measures = features(document).measures
    is_shop = measures["commerce:bag"] or measures["offer:tiles"]
    if not is_shop or measures["tag:ordering"] or measures["cue:near_sorting"]:
        return False
    prices = [a for a in amounts(document) if length_of(a.texts[0].value) <= PRICE_TEXT_LENGTH]
    fields = {text: field for field in match.fields for text in field.texts}
    varying = [(price, fields[price.texts[0]]) for price in prices if price.texts[0] in fields]
    counts = Counter(field.id for _, field in varying)
    priced = {text for price in prices for text in price.texts}
    # Nested layout tables pass for a list too, but there a labelled price stands once.
    return sum(field.in_list for _, field in varying) <= 2 * CAROUSEL and any(
        (not field.in_list or (field.label and counts[field.id] == 1))
        and _stands_alone(document, price, priced)
        for price, field in varying
    )


def _stands_alone(document: Document, price: Amount, priced: set[Text]) -> bool:
    """A teaser's price is a link, or follows one: a name or a picture."""
    first, card = price.texts[0], card_of(document, price.element)
    for link in [] if card is None else card.iterfind(".//a[img]"):
        if leads_away(link) and document.span(link)[0] < first.index:
            return False
    before = document.texts[max(first.index - BYLINE, 0) : first.index]
    near = [first, *[text for text in before if text not in priced][-1:]]
    return not (first.hidden or first.navigation) and not any(
        text.link is not None and leads_away(text.link) for text in near
    )


def _quotes_products(document: Document, profile: Profile) -> bool:
    """Whether each price follows a link to another product page, as in a category of one."""
    prices = page_prices(document).prices
    if not prices or platform_kind(document) == "product":
        return False
    return all(
        url is not None
        and site_of(url) == document.site
        and url_key(url) != url_key(document.url)
        and _is_mostly_products(profile.url_patterns.get(url_pattern(url)))
        for url in (named_link(document, price) for price in prices)
    )


def _is_mostly_products(tally: Tally | None) -> bool:
    return tally is not None and 2 * tally.get("product", 0) > sum(tally.values())


def _part(scores: Scores, cluster: Cluster) -> None:
    """Clusters know only products and categories, so they leave other kinds' chances alone."""
    goods: tuple[PageKind, ...] = ("product", "category")
    helped = {k: scores[k] + PRIOR_SHARE * math.log1p(cluster.pages.get(k, 0)) for k in goods}
    gain = max(helped.values()) - max(scores[kind] for kind in goods)
    scores.update({kind: score - gain for kind, score in helped.items()})


def is_dated(document: Document) -> bool:
    """Whether the page has a date of its own: at its headline, in its address or in its markup."""
    if platform_kind(document) == "article":
        return True
    measures = features(document).measures
    stated = ("address:dated", "markup:published", "markup:own_news")
    return measures["text:date_distance"] <= BYLINE or any(map(measures.get, stated))


def _settled_kind(document: Document, profile: Profile, match: Match | None) -> PageKind | None:
    if match is None:
        return None
    key = (match.template.id, platform_kind(document))
    settled = next((s for s in profile.settled if (s.template, s.platform) == key), None)
    if settled and (
        settled.platform == settled.kind or url_pattern(document.url) in settled.url_patterns
    ):
        return settled.kind
    return None
