"""Evidence that the shipped model has seen too little of, added to its log-odds.

It learned from English pages, and few of them were product pages, archives or shopping carts.
These rules rest on markup, build and word lists, so they hold in any language.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from leadscrawl.kinds.classifier import Classifier, Scores
from leadscrawl.kinds.features import Features
from leadscrawl.records.readings import PageKind

# In log-odds. The model is rarely surer than 6, so PROOF settles nearly any page.
HINT, SIGN, PROOF = 1.5, 3.5, 8.0
BESIDE = 40  # texts between the headline and what belongs to it
BYLINE = 15
SMALL_BOX = 150  # texts in the box that holds a product's name and price
TIGHT_BOX = 20  # the same, where little else fits between them
AT_ONCE = 3
NOTICE_LENGTH = 300  # characters
CAROUSEL = 5  # tiles that a product page commonly shows
MOST, NEARLY_ALL = 0.6, 0.85
FAMILIAR = 0.35  # of a page's words; English pages have about twice that
SHORT_NAME = 3  # words of a tag, category or author
_SIGNS_OF_TRADE = ("button:own", "offer:prices", "offer:tiles", "markup:product")

Measures = Mapping[str, float]  # what a page lacks reads as 0


class Rule(NamedTuple):
    kind: PageKind
    weight: float
    holds: Callable[[Measures], object]


def _is_marked_article(m: Measures) -> bool:
    return any(m[f"markup:own_{family}"] for family in ("article", "news", "post"))


def _is_review(m: Measures) -> bool:
    """It may have Product markup, a price and a link to buy, but the site has no cart."""
    return not m["commerce:bag"] and (_is_marked_article(m) or _is_dated_story(m))


def _may_be_product(m: Measures) -> bool:
    """Categories that want stars in search results are marked up as one Product too."""
    if m["address:home"] or _is_review(m):
        return False
    if m["offer:price_first"] and (m["button:first"] or m["offer:price_box"] <= TIGHT_BOX):
        return True
    is_sortable = m["cue:near_sorting"] or m["tag:ordering"]
    is_filed = m["address:just_under_category"] and m["offer:tile_distance"] <= BYLINE
    is_led_by_tiles = m["offer:tiles"] >= 2 * CAROUSEL and m["offer:tile_distance"] <= AT_ONCE
    is_grid = m["offer:tiles"] > CAROUSEL and (is_sortable or is_filed or is_led_by_tiles)
    # A product's reviews are marked up as articles of its name.
    is_article = _is_marked_article(m) and not (m["markup:own_product"] and m["markup:offer"])
    return not (is_grid or is_article or _is_only_tiles(m))


def _is_only_tiles(m: Measures) -> bool:
    """Tiles follow the headline at once, and nothing outside them tells of one product."""
    own = ("offer:prices", "button:own", "cue:near_code", "cue:near_stock", "cue:details")
    is_counted = m["cue:near_sorting"] or m["cue:results"]
    if m["markup:own_product"] and not is_counted:
        return False  # a script may have yet to fill in the offer
    return (
        m["offer:tile_distance"] <= AT_ONCE
        and m["offer:tile_share"] >= (MOST / 2 if is_counted else NEARLY_ALL)
        and not (m["cue:related"] or any(m[name] for name in own))
    )


def _is_notice(m: Measures) -> bool:
    """A line or two, which only its address would make a product's page."""
    if m["text:length"] >= NOTICE_LENGTH or m["platform:product"] or m["markup:og_product"]:
        return False
    if m["headline:found"]:
        return not (_has_trade(m) or m["commerce:bag"] or m["tag:img"])
    return bool(m["text:length"]) and not any(m[name] for name in _SIGNS_OF_TRADE)


def _has_own_price(m: Measures) -> bool:
    is_boxed = m["offer:price_box"] <= SMALL_BOX and m["commerce:bag"]
    is_near = m["offer:price_distance"] <= BESIDE or is_boxed
    return bool(is_near and m["offer:price_first"]) and not (m["address:home"] or _is_review(m))


def _is_archive_address(m: Measures) -> bool:
    """As in /2018/06/, /page/3/ and /tag/shoes/. Some sites file posts under /category/ too."""
    is_tag = m["address:just_under_listing"] and m["address:last_words"] <= SHORT_NAME
    is_paged = m["address:paged"] and m["address:slug_words"] <= SHORT_NAME
    is_numbered = m["address:number"] and not m["address:archive"]
    return bool(m["address:archive"] or is_tag or is_paged) and not is_numbered


def _is_without_goods(m: Measures) -> bool:
    return m["offer:tiles"] < 3 and not (
        m["platform:category"]
        or m["button:own"]
        or m["button:in_tiles"]
        or m["address:under_category"]
    )


def _is_unfamiliar(m: Measures) -> bool:
    return m["familiarity"] < FAMILIAR


def _has_trade(m: Measures) -> bool:
    return _is_sales_page(m) or any(m[name] for name in _SIGNS_OF_TRADE)


def _is_sales_page(m: Measures) -> bool:
    is_dated = m["text:date_distance"] <= BYLINE or m["address:dated"] or _is_marked_article(m)
    return bool(m["headline:selling"] or m["commerce:bag"]) and not is_dated


def _is_one_offer(m: Measures) -> bool:
    """A firm's service pages are marked up as a Product too, but for a rating and with no offer."""
    return m["markup:product"] == 1 and bool(m["markup:offer"] or _is_unfamiliar(m))


def _is_grid(m: Measures) -> bool:
    is_list = m["offer:tiles"] >= 3 or (m["offer:tiles"] and m["cue:results"])
    signs = ("button:own", "markup:own_product", "cue:related", "cue:details", "cue:near_code")
    has_subject = any(m[name] for name in signs) and not _is_only_tiles(m)
    return (
        bool(is_list) and m["offer:tile_share"] >= MOST and not (has_subject or _has_own_price(m))
    )


def _is_teaser_list(m: Measures) -> bool:
    is_list = m["records:count"] >= 3 and min(m["records:titled"], m["records:share"]) >= MOST
    has_whole_posts = m["records:dated"] >= MOST and m["text:story_of_prose"] < 1 - MOST
    is_told = m["text:story_paragraphs"] > 2 and m["text:teasers_before_story"] < 2
    has_story = is_told and not has_whole_posts
    return is_list and m["records:distance"] <= BYLINE and not has_story and _is_without_goods(m)


def _is_dated_story(m: Measures) -> bool:
    is_first = m["text:story_distance"] <= BESIDE and not m["text:teasers_before_story"]
    return is_first and m["text:date_distance"] <= BYLINE and m["text:story_of_prose"] >= MOST


RULES = (
    # A missed product or article is lost, whereas a false one seldom yields any value.
    Rule("product", HINT, lambda m: _is_unfamiliar(m) and _has_trade(m)),
    Rule(
        "article", HINT, lambda m: _is_unfamiliar(m) and m["text:story"] and not _is_sales_page(m)
    ),
    Rule("article", HINT / 2, lambda m: m["text:story_share"] >= MOST and not m["tag:pre"]),
    Rule("product", HINT, lambda m: _is_unfamiliar(m) and _is_sales_page(m) and m["cue:details"]),
    Rule("product", PROOF, lambda m: m["platform:product"]),
    Rule("product", SIGN, lambda m: _is_one_offer(m) and _may_be_product(m)),
    Rule("product", HINT, lambda m: m["markup:own_product"] and _may_be_product(m)),
    Rule("product", SIGN, lambda m: m["markup:og_product"] and _may_be_product(m)),
    Rule("product", SIGN, lambda m: _has_own_price(m) and m["button:first"]),
    Rule("product", HINT, lambda m: _has_own_price(m) and _is_unfamiliar(m)),
    Rule("product", HINT, lambda m: m["cue:near_code"] and m["cue:near_stock"]),
    Rule("product", HINT, lambda m: m["address:under_product"] and m["address:number"]),
    Rule("product", HINT, lambda m: m["address:product_id"]),
    Rule("product", HINT, lambda m: m["address:product_id"] and m["address:ends_product"]),
    Rule("product", HINT, lambda m: _has_own_price(m) and m["markup:own_product"]),
    Rule("product", HINT, lambda m: _has_own_price(m) and m["cue:near_code"]),
    Rule("product", -SIGN, lambda m: m["address:home"] and m["offer:tiles"] >= 3),
    Rule("product", -SIGN, _is_notice),
    Rule("category", HINT, _is_only_tiles),
    Rule("category", PROOF, lambda m: m["platform:category"]),
    Rule("category", HINT, _is_grid),
    Rule("article", SIGN, lambda m: m["platform:article"]),
    Rule("article", SIGN, lambda m: m["markup:own_news"] and m["markup:news"] <= 2),
    Rule("article", HINT, lambda m: m["markup:own_post"] and m["markup:post"] == 1),
    Rule("article", HINT, lambda m: m["markup:og_article"] and m["markup:published"]),
    Rule("article", HINT, _is_dated_story),
    Rule("article", SIGN, lambda m: m["address:dated"] and not _is_archive_address(m)),
    Rule("article", -SIGN, lambda m: m["address:home"]),
    Rule("article", -SIGN, lambda m: _is_archive_address(m) and not _is_marked_article(m)),
    Rule("listing", PROOF, lambda m: m["platform:listing"] and _is_without_goods(m)),
    Rule("listing", SIGN, lambda m: m["headline:archive"] and _is_without_goods(m)),
    Rule("listing", SIGN, lambda m: _is_archive_address(m) and _is_without_goods(m)),
    Rule("listing", HINT, _is_teaser_list),
    Rule("listing", -HINT, lambda m: m["offer:tiles"] >= 3 and m["commerce:bag"]),
    Rule(
        "listing", -HINT, lambda m: m["offer:tile_distance"] <= AT_ONCE and m["commerce:add_to_bag"]
    ),
    Rule("other", 2 * PROOF, lambda m: m["platform:service"]),
    Rule("other", PROOF, lambda m: m["headline:service"] and not m["platform:article"]),
)


def page_scores(classifier: Classifier, page: Features) -> Scores:
    """The classifier's log-odds for each kind, plus the weight of each rule that holds."""
    scores = classifier.scores(page)
    measures = defaultdict(float, page.measures, familiarity=classifier.familiarity(page))
    for rule in RULES:
        if rule.holds(measures):
            scores[rule.kind] += rule.weight
    return scores


def best(scores: Scores) -> PageKind:
    """The kind with the highest score."""
    return max(scores, key=scores.__getitem__)
