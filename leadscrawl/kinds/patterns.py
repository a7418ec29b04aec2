"""The pattern of a URL: what it shares with the site's other pages of its kind."""

import re
from urllib.parse import unquote, urlsplit

from leadscrawl import lexicons
from leadscrawl.kinds.declared_kind import ADDRESS_WORDS, path_segments

# Parameters whose value names the kind of page, where one script serves them all.
_ROUTE = re.compile(r"(?:route|controller|main_page|view|option|page|post_type)=[a-z_/]{1,40}")


def url_pattern(url: str) -> str:
    """Such as "/products/*", "/{n}/{n}/*" or "/?product_id&route=product/product"."""
    segments = path_segments(url)
    shapes = [_shape(segment, place, len(segments)) for place, segment in enumerate(segments)]
    pairs = [unquote(pair) for pair in urlsplit(url).query.lower().split("&") if pair]
    names = {pair if _ROUTE.fullmatch(pair) else pair.partition("=")[0] for pair in pairs}
    return f"/{'/'.join(shapes)}?{'&'.join(sorted(names))}".removesuffix("?")


def _shape(segment: str, place: int, depth: int) -> str:
    if segment.isdecimal():
        return "{n}"
    is_section = place == 0 and depth > 1
    is_known = place < depth - 1 and any(
        lexicons.pattern(f"address.{name}").fullmatch(segment) for name in ADDRESS_WORDS
    )
    return segment if is_section or is_known else "*"
