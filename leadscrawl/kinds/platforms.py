"""The kind of page that a widely used platform writes on its <body>."""

import re
from functools import lru_cache

from leadscrawl.html.document import Document, per_document

# The first that fits counts: a WooCommerce category is also a WordPress "archive".
# "service" is a cart, an account page or a pop-up; "static" is a page outside the stream of posts.
_BODY_NAMES = {
    "gone": r"error404|template-404|cms-noroute-index|cms-index-noroute|error-not_found"
    r"|#pagenotfound",
    "service": r"woocommerce-(?:cart|checkout|account)|template-(?:cart|login|register|customers.*)"
    r"|(?:checkout-cart|customer-account|catalog-seo-sitemap|catalogsearch-(?:term|advanced))-\w+"
    r"|(?:checkout|account)-(?:cart|checkout|login|register|account|wishlist)|contacts?-index-index"
    r"|product-(?:quick_?view(?:-0)?|compare)|information-(?:information-0|contact|sitemap)"
    r"|#(?:cart|checkout|authentication|my-account)|is-ctl-(?:checkout|auth|account)",
    "product": r"single-product|catalog-product-view|template-product|product-product-0|product-0"
    r"|#product|is-ctl-(?:product|detail)|productview|type-detail|#productinfobody",
    "category": r"post-type-archive-product|tax-product_(?:cat|tag|brand)|catalog-category-view"
    r"|catalogsearch-result-index|template-collection|product-(?:category-0(?:_0)*|search|special)"
    r"|page-category|is-ctl-listing",
    "article": r"single-post|postid-0|single-format-\w+|post-template|template-article"
    r"|blog-post-view|(?:page-)?node-+type-(?:article|news|blog|story)|item-view",
    "listing": r"archive|search-results|(?:tag|author)-template|template-blog|feed-view|paged",
    "static": r"page-id-0|page-template|template-page|cms-page-view|#cms",
}
_PATTERNS = {kind: re.compile(names) for kind, names in _BODY_NAMES.items()}
_DIGITS = re.compile(r"\d+")
MAX_NAMES_LENGTH = 4000


@per_document
def body_names(document: Document) -> set[str]:
    """The body's classes, and its id after a "#". Every number but 404 reads as 0."""
    body = next(document.root.iterchildren("body"), None)
    if body is None:
        return set()
    names = f"#{body.get('id', '')} {body.get('class', '')}"[:MAX_NAMES_LENGTH].lower().split()
    return {
        name if name in ("error404", "template-404") else _DIGITS.sub("0", name) for name in names
    }


@per_document
def platform_kind(document: Document) -> str | None:
    """The kind that the <body>'s names give, which may be "service" or "static". Else None."""
    named = set(map(_kind_named, body_names(document)))
    return next((kind for kind in _PATTERNS if kind in named), None)


@lru_cache(maxsize=4096)
def _kind_named(name: str) -> str | None:
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.fullmatch(name)), None)
