"""Evidence that the shipped model has seen too little of, added to its log-odds.

It learned from English pages, and few of them were product pages, archives or shopping carts.
These rules rest on markup, build and word lists, so they hold in any language.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from leadscrawl.records.readings import PageKind
from leadscrawl.sites.classifier import Classifier, Scores
from leadscrawl.sites.features import Features

# In log-odds. The model is rarely surer than 6, so PROOF settles nearly any page.
HINT, SIGN, PROOF = 1.5, 3.5, 8.0
BESIDE = 40  # texts between the headline and what belongs to it
BYLINE = 15
SMALL_BOX = 150  # texts in the box that holds a product's name and price
LONG_STORY = 2500  # characters
SHORT_NAME = 3  # words of a tag, category or author

Measures = Mapping[str, float]  # what a page lacks reads as 0


class Rule(NamedTuple):
    kind: PageKind
    weight: float
    holds: Callable[[Measures], object]


def _is_marked_article(m: Measures) -> bool:
    return any(m[f"markup:own_{family}"] for family in ("article", "news", "post"))


def _may_be_product(m: Measures) -> bool:
    """Reviews carry Product markup too, and so do categories that want stars in search results."""
    is_grid = m["offer:tiles"] > 5 and (m["cue:near_sorting"] or m["tag:ordering"])
    has_own_offer = m["offer:price_first"] and m["button:first"]
    is_other = (
        _is_marked_article(m) or is_grid or m["address:just_under_category"] and m["offer:tiles"]
    )
    return not m["address:home"] and bool(has_own_offer or not is_other)


def _has_own_price(m: Measures) -> bool:
    is_near = m["offer:price_distance"] <= BESIDE or m["offer:price_box"] <= SMALL_BOX
    return bool(is_near and m["offer:price_first"] and not m["address:home"])


def _is_archive_address(m: Measures) -> bool:
    """As in /2018/06/, /page/3/ and /tag/shoes/. Some sites file posts under /category/ too."""
    is_tag = m["address:just_under_listing"] and m["address:last_words"] <= SHORT_NAME
    is_paged = m["address:paged"] and m["address:slug_words"] <= SHORT_NAME
    is_numbered = m["address:number"] and not m["address:archive"]
    return bool(m["address:archive"] or is_tag or is_paged) and not is_numbered


def _is_without_goods(m: Measures) -> bool:
    return m["offer:tiles"] < 3 and not (m["platform:category"] or m["button:own"])


RULES = (
    # A missed product page loses a price, whereas a false one yields none.
    Rule("product", HINT / 2, lambda m: True),
    Rule("product", PROOF, lambda m: m["platform:product"]),
    Rule("product", SIGN, lambda m: m["markup:own_product"] and _may_be_product(m)),
    Rule("product", SIGN, lambda m: m["markup:product"] == 1 and _may_be_product(m)),
    Rule("product", SIGN, lambda m: m["markup:og_product"] and _may_be_product(m)),
    Rule("product", SIGN, lambda m: _has_own_price(m) and m["button:first"]),
    Rule("product", HINT, lambda m: _has_own_price(m) and m["text:story"] < LONG_STORY),
    Rule("product", HINT, lambda m: m["cue:near_code"] and m["cue:near_stock"]),
    Rule("product", HINT, lambda m: m["address:under_product"] and m["address:number"]),
    Rule("category", PROOF, lambda m: m["platform:category"]),
    Rule("article", HINT / 3, lambda m: True),
    Rule("article", SIGN, lambda m: m["platform:article"]),
    Rule("article", SIGN, lambda m: m["markup:own_news"] and m["markup:news"] <= 2),
    Rule("article", HINT, lambda m: m["markup:own_post"] and m["markup:post"] == 1),
    Rule("article", HINT, lambda m: m["markup:og_article"] and m["markup:published"]),
    Rule("article", SIGN, lambda m: m["address:dated"] and not _is_archive_address(m)),
    Rule("article", -SIGN, lambda m: m["address:home"]),
    Rule("listing", PROOF, lambda m: m["platform:listing"] and _is_without_goods(m)),
    Rule("listing", SIGN, lambda m: m["headline:archive"] and _is_without_goods(m)),
    Rule("listing", SIGN, lambda m: _is_archive_address(m) and _is_without_goods(m)),
    Rule("article", -SIGN, lambda m: _is_archive_address(m) and not _is_marked_article(m)),
    Rule("other", 2 * PROOF, lambda m: m["platform:service"]),
    Rule("other", PROOF, lambda m: m["headline:service"] and not m["platform:article"]),
)


def page_scores(classifier: Classifier, page: Features) -> Scores:
    scores = classifier.scores(page)
    measures = defaultdict(float, page.measures)
    for rule in RULES:
        if rule.holds(measures):
            scores[rule.kind] += rule.weight
    return scores


def best(scores: Scores) -> PageKind:
    return max(scores, key=scores.__getitem__)
