"""Who may ask, and what a browser may do with the answer."""

import hmac
from urllib.parse import urlsplit

from flask import Request, Response
from werkzeug.exceptions import Forbidden

from leadscrawl.errors import InputError

TOKEN_VARIABLE = "LEADSCRAWL_TOKEN"
MIN_TOKEN_LENGTH = 16  # nothing slows down guessing, so it must be out of reach
MAX_FORM_BYTES = 500_000  # some ten thousand pasted sites
MAX_UPLOAD_BYTES = 50_000_000
LOOPBACK = ("127.0.0.1", "localhost", "::1")

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; frame-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}
# It holds even when the stored page is opened outside its frame.
STORED_PAGE_POLICY = (
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
)
# While a value is corrected. The page's only links are ours, and lead to a preview.
CLICKS_LEAD_ON = "allow-top-navigation-by-user-activation"


def check_exposure(host: str, token: str | None) -> None:
    """Raises InputError if serving on `host` needs a token and has none that is long enough."""
    if host not in LOOPBACK and not token:
        raise InputError(
            f"Serving on {host} lets other machines in, so it needs a token. Set {TOKEN_VARIABLE} "
            f"to a secret of at least {MIN_TOKEN_LENGTH} characters, or leave out --host."
        )
    if token and len(token) < MIN_TOKEN_LENGTH:
        raise InputError(
            f"{TOKEN_VARIABLE} is too short. Give {MIN_TOKEN_LENGTH} characters or more."
        )


def refusal(request: Request, token: str | None) -> Response | None:
    """The answer for a request that is not let in, or None.

    Without a token, the Host header keeps out web pages whose name resolves to this machine.
    """
    if not token:
        if _host_name(request.headers.get("Host", "")) in LOOPBACK:
            return None
        advice = f"Open it as 127.0.0.1 or localhost. Another name needs {TOKEN_VARIABLE}."
        return Response(f"This host name is not served. {advice}\n", 403, mimetype="text/plain")
    given = request.authorization
    secret = (given.token or given.password or "") if given else ""
    if hmac.compare_digest(secret.encode(errors="replace"), token.encode(errors="replace")):
        return None
    challenge = {"WWW-Authenticate": 'Basic realm="leadscrawl", charset="UTF-8"'}
    advice = "Sign in with any name, and the dashboard's token as the password.\n"
    return Response(advice, 401, challenge, mimetype="text/plain")


def allows_changes(host: str, token: str | None, wanted: bool | None) -> bool:
    """`wanted` is what the owner said. Unasked, only a dashboard for this machine alone does."""
    return host in LOOPBACK and not token if wanted is None else wanted


def check_origin(request: Request) -> None:
    """Raises Forbidden if the browser says that another origin's page sent the request."""
    # Under "no-referrer" a form's Origin is "null", even on our own pages.
    origin = request.headers.get("Origin", "null")
    foreign = origin != "null" and origin.partition("://")[2] != request.headers.get("Host")
    site = request.headers.get("Sec-Fetch-Site")
    if site != "same-origin" if site else foreign:  # a proxy may have rewritten Host
        raise Forbidden("Another site's page sent this. Make the change in the dashboard itself.")


def check_form_key(request: Request, key: str) -> None:
    """Raises Forbidden unless the form holds the key that only our own pages have."""
    if not hmac.compare_digest(request.form.get("_key", "").encode(errors="replace"), key.encode()):
        raise Forbidden(
            "Nothing was changed: the page is older than the dashboard's last start. "
            "Go back, load it again, and repeat the change."
        )


def _host_name(header: str) -> str | None:
    try:
        return None if "@" in header else urlsplit(f"//{header}").hostname
    except ValueError:
        return None
