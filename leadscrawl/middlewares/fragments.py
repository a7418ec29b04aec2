"""Turn the JSON that a "load more" button asks for into the part of a page that it holds."""

import json
import re
from collections.abc import Iterator
from html import escape

from scrapy import Request
from scrapy.http import HtmlResponse, Response

_MARKUP = re.compile(r"<(?:a|div|li|article|tr)[\s>]", re.IGNORECASE)
_ADDRESS_KEY = re.compile(r"(?:product_?|item_?|perma)?(?:url|link|href)", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:https?://|[/?])\S+")


class FragmentMiddleware:
    """Acts on requests with `meta["list"]`. JSON with neither HTML nor addresses stays as it is."""

    def process_response(self, request: Request, response: Response) -> Response:
        if not (request.meta.get("list") and response.status == 200):
            return response
        if not (html := fragment_of(response.body)):
            return response
        headers = response.headers.copy()
        headers["Content-Type"] = "text/html; charset=utf-8"
        return HtmlResponse(response.url, headers=headers, body=html.encode(errors="replace"))


def fragment_of(body: bytes) -> str:
    """The HTML in a JSON answer, with a link for each product or next page that it names."""
    if not body[:100].lstrip().startswith((b"{", b"[")):
        return ""
    try:
        return "".join(_parts(json.loads(body), "", ""))
    except (ValueError, RecursionError):
        return ""


def _parts(value: object, key: str, name: str) -> Iterator[str]:
    if isinstance(value, dict):
        own = value.get("name") or value.get("title")
        for inner, each in value.items():
            under = key if "next" in key.lower() else inner  # as in {"next": {"url": ...}}
            yield from _parts(each, under, own if isinstance(own, str) else "")
    elif isinstance(value, list):
        for each in value:
            yield from _parts(each, key, "")
    elif isinstance(value, str) and _MARKUP.search(value):
        yield value
    elif isinstance(value, str) and _ADDRESS.fullmatch(value):
        if "next" in key.lower():
            yield f'<a rel="next" href="{escape(value)}"></a>'
        elif _ADDRESS_KEY.fullmatch(key):
            yield f'<p><a href="{escape(value)}">{escape(name)}</a></p>'
