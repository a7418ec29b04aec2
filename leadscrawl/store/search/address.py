"""Where a server is and who we are to it, kept apart so that no message shows a secret."""

import os
import re
import ssl
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import parse_qs, unquote, urlsplit

import certifi

from leadscrawl.config.storage import StoreSettings
from leadscrawl.errors import InputError

API_KEY_VARIABLE = "LEADSCRAWL_STORE_API_KEY"
USER_VARIABLE = "LEADSCRAWL_STORE_USER"
PASSWORD_VARIABLE = "LEADSCRAWL_STORE_PASSWORD"
CA_VARIABLE = "LEADSCRAWL_STORE_CA_CERTS"
CREDENTIALS_MEND = f"Set {API_KEY_VARIABLE}, or {USER_VARIABLE} and {PASSWORD_VARIABLE}"


@dataclass(frozen=True, slots=True)
class Address:
    url: str  # with its port, and without credentials or query
    headers: dict[str, str] = field(repr=False)
    ca_certs: str | None = None


def address_of(given: str, settings: StoreSettings) -> Address:
    try:
        parts = urlsplit(given.strip())
        port = parts.port or {"http": 80, "https": 443}[parts.scheme]
        # Behind the host, an "@" shows that a password with a "/", "?" or "#" was cut there.
        cut = "@" in parts.path + parts.query + parts.fragment
        if cut or not parts.hostname or parts.scheme not in ("http", "https"):
            raise ValueError
    except (ValueError, KeyError):
        raise InputError(
            "The server's URL cannot be read. Write it like https://host:9200, without a "
            f"password. {CREDENTIALS_MEND}."
        ) from None
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    return Address(
        f"{parts.scheme}://{host}:{port}{parts.path.rstrip('/')}",
        _authorization(unquote(parts.username or ""), unquote(parts.password or "")),
        _authority(settings) if parts.scheme == "https" else None,
    )


def trusting(authority: str | None) -> ssl.SSLContext:
    """Checks certificates against the public authorities, and the one in the PEM file."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # not every Python can read the system's
    if authority:
        context.load_verify_locations(authority)
        # The authority that Elasticsearch made until 2025 lacks keyUsage, which from Python 3.13
        # is an error by default. The user has vouched for this one.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    return context


def tls_trouble(error: BaseException) -> str:
    """What is wrong with a server, with OpenSSL's reason, and the mend."""
    cause = error
    while not isinstance(cause, ssl.SSLError) and (inner := _inner(cause)):
        cause = inner
    reason = getattr(cause, "verify_message", None)
    if reason is None:
        reason = str(getattr(cause, "reason", None) or cause).lower().replace("_", " ")
        return f"does not speak https as expected ({reason}). If it has no TLS, use http://."
    if "mismatch" in reason:
        mend = "Put a name that the certificate has into the URL."
    elif "expired" in reason or "not yet valid" in reason:
        mend = "Renew it, or set this machine's clock."
    else:
        mend = f"Name its certificate authority's file in store.ca_certs or {CA_VARIABLE}."
    return f"has a certificate that cannot be checked ({reason.rstrip('.')}). {mend}"


def _inner(error: BaseException) -> BaseException | None:
    return error.__cause__ or next((a for a in error.args if isinstance(a, BaseException)), None)


def index_prefix(settings: StoreSettings) -> str:
    query = settings.url.partition("?")[2] if settings.is_search_server else ""
    prefix = parse_qs(query).get("prefix", [settings.prefix])[0]
    if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,99}", prefix):
        raise InputError(
            f"'{prefix}' cannot be the prefix of an index. Use small letters, digits, _ or -."
        )
    return prefix


def _authorization(user: str, password: str) -> dict[str, str]:
    """From the environment, or else from the URL's user and password."""
    if key := os.environ.get(API_KEY_VARIABLE, "").strip():
        key = _encoded(key) if ":" in key else key  # Elasticsearch also shows it as id:key
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{API_KEY_VARIABLE} is no API key. Give its encoded form alone.")
        return {"authorization": f"ApiKey {key}"}
    user = os.environ.get(USER_VARIABLE) or user
    password = os.environ.get(PASSWORD_VARIABLE) or password
    return {"authorization": f"Basic {_encoded(f'{user}:{password}')}"} if user else {}


def _encoded(secret: str) -> str:
    return b64encode(secret.encode(errors="surrogateescape")).decode()


def _authority(settings: StoreSettings) -> str | None:
    path = os.environ.get(CA_VARIABLE) or settings.ca_certs
    try:
        if path:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
    except OSError:
        raise InputError(
            f"{path} is no file of PEM certificates. Mend store.ca_certs or {CA_VARIABLE}."
        ) from None
    return path
