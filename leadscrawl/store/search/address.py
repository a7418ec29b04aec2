"""Where a server is and who we are to it, kept apart so that no message shows a secret."""

import os
import re
import ssl
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import parse_qs, unquote, urlsplit

from leadscrawl.config.storage import StoreSettings
from leadscrawl.errors import InputError

API_KEY_VARIABLE = "LEADSCRAWL_STORE_API_KEY"
USER_VARIABLE = "LEADSCRAWL_STORE_USER"
PASSWORD_VARIABLE = "LEADSCRAWL_STORE_PASSWORD"
CA_VARIABLE = "LEADSCRAWL_STORE_CA_CERTS"
CREDENTIALS_MEND = f"Set {API_KEY_VARIABLE}, or {USER_VARIABLE} and {PASSWORD_VARIABLE}"
CERTIFICATE_TROUBLE = (
    "has a certificate that cannot be checked, or does not speak https. "
    f"Name its certificate authority's file in store.ca_certs or {CA_VARIABLE}."
)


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
