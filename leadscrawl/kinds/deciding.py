"""The kind of a page: from the page alone, or helped by what is known of its site."""

import math
from collections import Counter

from leadscrawl.html.document import Document, Text, per_document
from leadscrawl.kinds.classifier import Scores, shipped_classifier
from leadscrawl.kinds.clusters import nearest_cluster
from leadscrawl.kinds.declared_kind import address_claims, markup_claims
from leadscrawl.kinds.features import features
from leadscrawl.kinds.model import Cluster, Profile, Tally
from leadscrawl.kinds.obstacles import obstacle
from leadscrawl.kinds.outline import card_of, leads_away, length_of
from leadscrawl.kinds.own_prices import PRICE_TEXT_LENGTH, named_link, page_prices
from leadscrawl.kinds.patterns import url_pattern
from leadscrawl.kinds.platforms import platform_kind
from leadscrawl.kinds.rules import BYLINE, CAROUSEL, HINT, PROOF, SIGN, best, page_scores
from leadscrawl.records.readings import PageKind
from leadscrawl.shops.lists.finding import find_tiles
from leadscrawl.shops.lists.price_lists import is_price_list
from leadscrawl.shops.money.amounts import Amount, amounts
from leadscrawl.urls import site_of, url_key
from leadscrawl.wrappers.model import Match

__all__ = ["obstacle", "page_kind"]

# The log of a kind's count among like pages is a prior. A page's template, URL pattern and cluster
# tell much the same, so each gives a part of it.
PRIOR_SHARE = 0.5
MAX_MISTAKEN = 3  # pages of one template; more of a kind show that it serves that kind


def page_kind(
    document: Document, profile: Profile | None = None, match: Match | None = None
) -> PageKind:
    """What the page is. `profile` is its site's, and `match` the template that fits it."""
    if wall := obstacle(document):
        return wall
    if document.capture.status >= 400:
        return "other"  # the server's own error page
    if profile is None:
        kind = best(own_scores(document))
    else:
        kind = _settled_kind(document, profile, match) or best(
            site_scores(document, profile, match)
        )
    return "category" if kind == "product" and _lists_products(document) else kind


def _lists_products(document: Document) -> bool:
    """Whether it is a search with one result, or the list of a shop without product pages."""
    if platform_kind(document) == "product" or markup_claims(document).get("own_product"):
        return False
    measures, own = features(document).measures, page_prices(document)
    if measures.get("address:search") and own.prices:
        linked = [price for tile in find_tiles(document) if tile.url for price in tile.amounts]
        return all(price in linked for price in own.prices)
    signs = ("markup:og_product", "address:product_id", "cue:details", "cue:related")
    return not any(map(measures.get, signs)) and is_price_list(document, own.prices)


@per_document
def own_scores(document: Document) -> Scores:
    """The log-odds of each kind from the page alone. The result is shared: do not change it."""
    return page_scores(shipped_classifier(), features(document))


def site_scores(document: Document, profile: Profile, match: Match | None) -> Scores:
    """The page's own scores, moved by what the site's like pages were."""
    scores = _with_priors(document, profile, match)
    if match and _has_price_field(document, match):
        scores["product"] += SIGN
    if _is_a_list_of_one(document, profile, match):
        scores["category"] = max(scores["category"], scores["product"]) + HINT
    if platform_kind(document) == "static":
        scores["article"] -= PROOF
    elif profile.dates_articles and not is_dated(document):
        scores["article"] -= SIGN
    if features(document).measures.get("address:home") and profile.category != "other":
        # A shop's front page shows products without being their page; a blog's has whole posts.
        scores["other" if profile.category == "shop" else "listing"] += 2 * PROOF
    return scores


def _with_priors(document: Document, profile: Profile, match: Match | None) -> Scores:
    """A sample may hold few of the site's products or articles, so it counts only so much against
    a page that looks like one, and not at all against a page that makes an offer of its own.
    """
    own = own_scores(document)
    scores = dict(own)
    for tally in (
        profile.url_patterns.get(url_pattern(document.url)),
        profile.templates.get(match.template.id if match else ""),
    ):
        for kind in scores:
            scores[kind] += PRIOR_SHARE * math.log1p((tally or {}).get(kind, 0))
    if cluster := nearest_cluster(profile.clusters, document):
        _part(scores, cluster)
    if (alone := best(own)) not in ("product", "article"):
        return scores
    most = scores[alone] - own[alone] + (0 if alone == "product" and _sells(document) else SIGN)
    return {kind: min(score, own[kind] + most) for kind, score in scores.items()}


def _sells(document: Document) -> bool:
    """Whether a price and a buy button stand outside any tile, or markup offers what it names."""
    found, measures = page_prices(document), features(document).measures
    is_stated = measures.get("markup:own_product") and measures.get("markup:offer")
    return bool(found.prices and (found.buttons or is_stated))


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


def _is_a_list_of_one(document: Document, profile: Profile, match: Match | None) -> bool:
    """Whether each price follows a link to a product's page, and the page is not built like one.

    Where all addresses look alike, that link may as well be a brand's.
    """
    prices, measures = page_prices(document).prices, features(document).measures
    built_like = profile.templates.get(match.template.id if match else "", {})
    is_named = platform_kind(document) == "product" or measures.get("markup:own_product")
    is_like_products = built_like.get("product", 0) > MAX_MISTAKEN or _is_mostly_products(
        built_like
    )
    if not prices or is_named or is_like_products:
        return False
    is_list_template = built_like.get("category", 0) > MAX_MISTAKEN
    return all(
        url is not None
        and site_of(url) == document.site
        and url_key(url) != url_key(document.url)
        and (is_list_template or url_pattern(url) != url_pattern(document.url))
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
    if settled is None:
        return None
    # A first crawl meets a site's lists first, and they may share their template with its products.
    is_archive = settled.kind == "listing" and address_claims(document.url).get(
        "just_under_listing"
    )
    is_alike = (is_archive or settled.kind in ("product", "article")) and url_pattern(
        document.url
    ) in settled.url_patterns
    return settled.kind if is_alike or settled.platform == settled.kind else None
