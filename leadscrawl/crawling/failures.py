"""Why a request got no answer, in a user's words."""

from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadCancelledError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    DownloadTimeoutError,
    IgnoreRequest,
    ResponseDataLossError,
)
from twisted.internet.error import ConnectError

# Twisted wraps TLS errors in lists of failures, so their text is the one sure handle.
_CERTIFICATE_SIGNS = ("certificate verify failed", "VerificationError", "CertificateError")
_NO_TLS_SIGNS = ("wrong version number", "packet length too long", "record layer failure")
_TOO_LARGE = "the answer is larger than the limit"
_CAUSES: dict[type[Exception], str] = {
    CannotResolveHostError: "its name is not in the DNS",
    DownloadConnectionRefusedError: "the connection was refused",
    DownloadTimeoutError: "no whole answer came in time",
    DownloadCancelledError: _TOO_LARGE,
    ResponseDataLossError: "the connection broke during the answer",
    DownloadFailedError: "the connection broke before an answer",
}


class StoppedError(IgnoreRequest):
    """The crawl ended before the request's turn came."""


class RenderError(IgnoreRequest):
    """The browser could not show the page, even after a restart."""


def is_certificate_failure(error: BaseException) -> bool:
    return isinstance(error, DownloadFailedError) and _shows(error, _CERTIFICATE_SIGNS)


def is_without_https(error: BaseException) -> bool:
    """Nothing listens, or what listens does not speak TLS."""
    silent = (DownloadConnectionRefusedError, DownloadTimeoutError, ConnectError)
    return isinstance(error, silent) or _shows(error, _NO_TLS_SIGNS)


def describe(error: BaseException) -> str:
    if is_certificate_failure(error):
        return "its certificate is not valid (expired, self-signed or for another host)"
    if _shows(error, _NO_TLS_SIGNS):
        return "it does not speak https"
    if isinstance(error, IgnoreRequest):
        return f"unpacked, {_TOO_LARGE}" if "DOWNLOAD_MAXSIZE" in str(error) else str(error)
    known = (cause for kind, cause in _CAUSES.items() if isinstance(error, kind))
    return next(known, f"{type(error).__name__}: {error}")


def _shows(error: BaseException, signs: tuple[str, ...]) -> bool:
    return any(sign in str(error) for sign in signs)
