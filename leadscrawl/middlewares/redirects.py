"""Redirects that ask the spider first, and that carry cookies along their own chain only."""

from scrapy import Request, Spider
from scrapy.downloadermiddlewares import redirect
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response
from scrapy.utils.response import get_meta_refresh

from leadscrawl.urls import site_of

MAX_REFRESH_BYTES = 4096  # a page that only forwards is tiny
MAX_REFRESH_SECONDS = 10  # a longer wait is a page's reload or a session's end


class RedirectLoopError(IgnoreRequest):
    """The redirects lead to no page."""


class RedirectMiddleware(redirect.RedirectMiddleware):
    """`meta["follow"]`, if set, is called with each redirected request and may refuse it."""

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Request | Response:
        response = _refresh_as_redirect(response)
        try:
            onward = super().process_response(request, response)
        except IgnoreRequest:
            raise RedirectLoopError(f"more than {self.max_redirect_times} redirects") from None
        if isinstance(onward, Response):
            return onward
        follow = request.meta.get("follow")
        if follow and not follow(onward):
            return response
        if site_of(onward.url) == site_of(request.url):
            _carry_cookies(response, onward)
        return onward


def _refresh_as_redirect(response: Response) -> Response:
    if (
        response.status == 200
        and len(response.body) <= MAX_REFRESH_BYTES
        and isinstance(response, HtmlResponse)
    ):
        seconds, url = get_meta_refresh(response)
        if url and url != response.url and (seconds or 0) <= MAX_REFRESH_SECONDS:
            return response.replace(status=302, headers={"Location": url}, body=b"")
    return response


def _carry_cookies(response: Response, onward: Request) -> None:
    """Some shops set a cookie and redirect until it comes back."""
    sent = (onward.headers.get("Cookie") or b"").split(b"; ")
    received = [line.partition(b";")[0].strip() for line in response.headers.getlist("Set-Cookie")]
    if cookies := {pair.partition(b"=")[0]: pair for pair in sent + received if pair}:
        onward.headers["Cookie"] = b"; ".join(cookies.values())
