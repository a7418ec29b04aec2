"""What a URL names: its site, and its form without tracking and session parameters."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit, urlunsplit

from w3lib.url import safe_url_string

from leadscrawl.errors import InputError

DEFAULT_PORTS = {"http": 80, "https": 443}
MAX_URL_LENGTH = 2083  # the longest that every browser and Scrapy accept
MAX_WRAPPERS = 3  # a newsletter's counter around an affiliate's around the shop's own

_NOISE_PARAMETER = re.compile(
    r"(?:utm_\w+|pk_\w+|mtm_\w+|mc_[ce]id|_hs\w+|_ga|_gl|_pos|_sid|_ss|_psq|_fid|gad_source"
    r"|gclid|gclsrc|gbraid|wbraid|dclid|fbclid|msclkid|yclid|ttclid|twclid|igshid|srsltid|awc"
    r"|ref_|pr_(?:prod_strat|rec_id|rec_pid|ref_pid|seq)|replytocom|___sid"
    r"|sessid|session|session_?id|phpsessid|jsessionid|aspsessionid\w*|oscsid|zenid"
    r"|cfid|cftoken)(?:=|$)"
    # These two also name products and stories: only a word refers, and only a long id is a session.
    r"|ref=[a-z_.-]+$|sid=\w{16,}$",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/]*", re.IGNORECASE)
_INNER_URL = re.compile(r"https?(?::|%3A)", re.IGNORECASE)
_HOST = re.compile(r"[\w.-]+|[0-9a-f:.]+")
# Most links have nothing to escape, resolve or drop, and so need only their origin looked at.
_PLAIN = re.compile(
    r"(https?://[a-z0-9.:-]+)((?:/(?!\.|%2[eE])[\w.~%+,=@-]+)*+/?)(?:\?([\w.~%+,=@&/:-]*))?",
    re.ASCII,
)
_INDEX_PAGE = re.compile(r"/(?:index\.(?:html?|php))?$")


@lru_cache(maxsize=16384)
def site_of(url: str) -> str:
    """The host, `www.` folded, with its port if not the default. Empty if there is none."""
    if (plain := _PLAIN.fullmatch(url)) and plain[2]:
        return site_of(plain[1])
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").rstrip(".").removeprefix("www."), parts.port
        if not host.isascii():
            host = host.encode("idna").decode()
    except ValueError:
        return ""
    if ":" in host:
        host = f"[{host}]"
    return f"{host}:{port}" if port and port != DEFAULT_PORTS.get(parts.scheme) else host


def clean_url(url: str) -> str:
    """The address that records carry: no fragment, credentials, tracking or session parameters."""
    return _cleaned(url) or url


@lru_cache(maxsize=16384)
def _cleaned(url: str) -> str | None:
    """None if it is no http(s) address that can be asked for."""
    if (plain := _PLAIN.fullmatch(url)) and plain[2]:
        origin = _cleaned(plain[1])
        query = _without_noise(plain[3] or "")
        return origin and f"{origin.removesuffix('/')}{plain[2]}?{query}".removesuffix("?")
    try:
        parts = urlsplit(safe_url_string(url))
    except ValueError:
        return None
    if parts.scheme not in DEFAULT_PORTS:
        return None
    host = parts.netloc.rpartition("@")[2].lower().removesuffix(f":{DEFAULT_PORTS[parts.scheme]}")
    query = _without_noise(parts.query)
    return urlunsplit((parts.scheme, host, _PATH_SESSION.sub("", parts.path) or "/", query, ""))


def _without_noise(query: str) -> str:
    return query and "&".join([p for p in query.split("&") if p and not _NOISE_PARAMETER.match(p)])


@lru_cache(maxsize=1024)
def url_key(url: str) -> str:
    """Equal for the spellings of an address: scheme, `www.`, parameter order, a last slash."""
    if (plain := _PLAIN.fullmatch(url)) and plain[3] is None:
        return site_of(plain[1]) + _INDEX_PAGE.sub("", plain[2])
    parts = urlsplit(clean_url(url))
    path = _INDEX_PAGE.sub("", parts.path)
    query = "&".join(sorted(parts.query.split("&")))
    return f"{site_of(url)}{path}?{query}".removesuffix("?")


def absolute(base: str, reference: str) -> str | None:
    """The clean http(s) URL that a link leads to, or None if it leads to none."""
    reference = reference.strip()
    if "#" in reference and (page := reference.partition("#")[0])[-1:] > " ":
        reference = page
    # Most links are a menu's, and lead to the same place from every page of the site.
    if reference.startswith(("http://", "https://")):
        base = ""
    elif reference.startswith("/") and not reference.startswith(("//", "/\t", "/\n", "/\r")):
        base = "/".join(base.split("/", 3)[:3])
    return _resolve(base, reference)


@lru_cache(maxsize=16384)
def _resolve(base: str, reference: str) -> str | None:
    is_plain = reference[:1] == "/" and _PLAIN.fullmatch(base + reference) and base.count("/") == 2
    try:
        url = base + reference if is_plain or not base else urljoin(base, reference)
    except ValueError:
        return None
    if len(url) > MAX_URL_LENGTH or not url[:8].lower().startswith(("http://", "https://")):
        return None
    clean = _cleaned(url)
    return clean if clean and clean.isascii() and site_of(clean) else None


@lru_cache(maxsize=16384)
def destination(url: str) -> str:
    """The `url_key` of where a link leads, seen through URLs that carry another in a parameter."""
    for _ in range(MAX_WRAPPERS if "http" in url.partition("?")[2].lower() else 0):
        values = (value for _, value in parse_qsl(url.partition("?")[2]))
        inner = next(filter(_INNER_URL.match, values), None)
        if not inner or not (found := absolute(url, inner if "://" in inner else unquote(inner))):
            break
        url = found
    return url_key(url)


def start_url(site: str) -> str:
    """The URL at which to start on a site that a user gave as a host or a URL."""
    given = site.strip()
    url = given if "://" in given else f"https://{given}"
    if not site_of(url) or not _HOST.fullmatch(urlsplit(url).hostname or ""):
        raise InputError(f"'{site}' is no site. Give a host, such as shop.example, or its URL.")
    if urlsplit(url).scheme not in DEFAULT_PORTS:
        raise InputError(f"'{site}' cannot be crawled. Give an http or https URL.")
    return clean_url(url)


def site_name(site: str) -> str:
    """The name under which records keep a site that a user gave as a host or a URL."""
    return site_of(start_url(site))


def site_of_key(key: str) -> str:
    return re.split("[/?]", key, maxsplit=1)[0]
