"""Answers that are not the content asked for: walls before it, and notices that it is gone.

A false alarm hides a real page, and such words also occur in articles and on T-shirts. So a phrase
counts only on a page that has little else, and never beside an offer of the page's own.
"""

import re
from functools import lru_cache
from itertools import islice
from typing import Literal

from leadscrawl import lexicons
from leadscrawl.html.document import Document, Element, per_document
from leadscrawl.html.markup import items_of_type
from leadscrawl.kinds.outline import blocks, leads_away, length_of, own_texts, story, title_parts
from leadscrawl.kinds.own_prices import page_prices
from leadscrawl.kinds.platforms import platform_kind
from leadscrawl.text import fold, words

Obstacle = Literal["blocked", "gone"]

REFUSED = frozenset({401, 403, 407, 429, 451, 511, 999})
MISSING = frozenset({404, 410})
WALL_TEXTS = 120  # text nodes; a wall stands in place of the site's menus
WALL_LINKS = 12
FRAME_LINKS = 3  # a wall has at most a logo, an imprint and a privacy policy
WALL_LENGTH = 2000  # characters
CONSENT_TEXTS = 500  # consent walls list their purposes and partners
CONSENT_LINKS = 30
CONSENT_LENGTH = 20_000
OTHER_TEXT_SHARE = 0.6  # beside the text about consent
NOTICE_LENGTH = 110  # characters of a heading or line that says what is wrong
NOTICE_LINES = 6  # how far into the page's own text a notice may stand
EARLY_LINES = 40  # the same with banners counted, for a quick look first
NOTICE_PROSE = 700  # characters in paragraphs that an apology may run to
TERSE_WORDS = 2.5  # that a notice has beside its phrase, such as the site's name

# What firewalls and bot checks put on their own pages. The scripts that the same vendors add to
# ordinary pages, and a form's captcha, are not among them.
_CHALLENGE = re.compile(
    r"_cf_chl_opt|cf-browser-verification|cf-error-details|id=[\"']challenge-(?:form|running|stage)"
    r"|captcha-delivery\.com|px-captcha|_incapsula_resource\?(?:cwudnsai|swudnsai)|incapsula incid"
    r"|errors(?:\.|&#46;)edgesuite|sec-if-cpt|bm-verify|validatecaptcha|gokuprops|sgcaptcha"
    r"|sucuri_cloudproxy_js|ddos-guard/js-challenge|anubis_challenge|/_sec/cp_challenge"
    r"|queue-it\.net/\?|checkcaptcha|_____tmd_____|ips\.js\?kp_uidz"
)
_CAPTCHA = re.compile(r"captcha|cf-turnstile")
_CHALLENGE_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated", "sg-captcha")
_CONSENT_ADDRESS = re.compile(r"//(?:consent|myprivacy|privacy)\.|/(?:collect)?consent(?:$|[/?])")
_MISSING_ADDRESS = re.compile(
    r"/(?:error[-_/]?)?(?:404|(?:page-?)?not-?found)(?:\.\w{3,4}|/)?(?:$|\?)", re.IGNORECASE
)
# A site's error page is at its top, or a language's. In a section, 404 is a model or a page number.
_SITE_WIDE = re.compile(
    r"//[^/]*/(?:[a-z]{2}(?:[-_][a-z]{2})?/)?(?:errors?/)?[^/?]*/?(?:$|\?)", re.IGNORECASE
)
_STATUS_IN_TEXT = re.compile(r"(?<![\w.,-])404(?![\w,-]|\.\d)")


@per_document
def obstacle(document: Document) -> Obstacle | None:
    """Whether the page is "blocked" or "gone", whatever its status claims."""
    capture = document.capture
    if capture.status in REFUSED or any(name in capture.headers for name in _CHALLENGE_HEADERS):
        return "blocked"
    if _is_wall(document):
        return "blocked"
    if capture.status in MISSING:
        return "gone"
    if _is_consent_wall(document):
        return "blocked"
    return "gone" if capture.status < 500 and _says_gone(document) else None


def _says(name: str, text: str) -> bool:
    return lexicons.mentions(f"obstacle.{name}", text)


@per_document
def _headings(document: Document) -> list[str]:
    """The title's parts, and the first headings of the highest rank that the page has."""
    found: list[str] = []
    for tag in ("h1", "h2"):
        for element in document.root.iter(tag):
            texts = document.texts_in(element)
            if texts and not (texts[0].hidden or texts[0].navigation) and texts[0].link is None:
                found.append(document.text_of(element))
            if len(found) == 2:
                break
        if found:
            break
    return [text for text in (*title_parts(document), *found) if len(text) <= NOTICE_LENGTH]


def _has_more_links(document: Document, most: int) -> bool:
    return next(islice(filter(leads_away, document.root.iter("a")), most, None), None) is not None


def _prose(document: Document) -> int:
    return sum(block.length for block in blocks(document) if block.is_paragraph)


def _has_offer(document: Document) -> bool:
    found = page_prices(document)
    return bool(found.buttons and found.prices)


@lru_cache(maxsize=1024)  # a site repeats its name in every title
def _is_terse(name: str, text: str) -> bool:
    """Whether a text says little beyond a list's phrases, as a headline about them would."""
    rest, found = lexicons.pattern(f"obstacle.{name}").subn(" ", fold(text))
    if not found:
        return False
    for filler in ("page", "subject", "apology", "filler"):
        rest = lexicons.pattern(f"obstacle.{filler}").sub(" ", rest)
    # Short words are grammar; in a script without spaces, so are a few characters.
    return sum(1 if len(word) > 3 else 1 / 3 for word in words(rest)) <= TERSE_WORDS


def _is_wall(document: Document) -> bool:
    """A bot check, a firewall's refusal, or a gate such as a queue."""
    if len(document.texts) > WALL_TEXTS or _has_more_links(document, WALL_LINKS):
        return _is_framed_wall(document)
    shown = " ".join(text.value for text in document.texts if not text.hidden)
    if length_of(shown) > WALL_LENGTH or _has_offer(document):
        return False
    source = document.source.lower()
    if _CHALLENGE.search(source):
        return True
    if any(_is_terse(n, h) for h in _headings(document) for n in ("bot_check", "denied", "gate")):
        return _prose(document) <= NOTICE_PROSE or not _has_frame(document)
    if _has_frame(document) and _has_subject(document):
        return _has_captcha(document) and _says("bot_check", shown) and not _prose(document)
    notices = (" ".join(tag.itertext()) for tag in document.root.iter("noscript"))
    said = " ".join([document.title, shown, *notices])
    if _says("bot_check", said) or _says("denied", said):
        return _prose(document) <= NOTICE_PROSE
    return length_of(shown) < NOTICE_PROSE and (
        _says("gate", said) or (_has_captcha(document) and not _has_frame(document))
    )


def _is_framed_wall(document: Document) -> bool:
    """Large sites put their own menus around a bot check."""
    headings = _headings(document)
    return (
        any(_is_terse(name, heading) for heading in headings for name in ("bot_check", "denied"))
        and _prose(document) <= NOTICE_PROSE
        and not (page_prices(document).prices or page_prices(document).tiles or _has_item(document))
    )


def _has_frame(document: Document) -> bool:
    """Whether the site's menus stand around the text."""
    return sum(text.link is not None for text in document.texts) > FRAME_LINKS


def _has_subject(document: Document) -> bool:
    """Whether the page is headed by something else than an error."""
    headings = _headings(document)
    return document.capture.status < 400 and not any(
        _says(name, heading) for heading in headings for name in ("bot_check", "denied", "apology")
    )


def _has_captcha(document: Document) -> bool:
    """One that guards no form to fill in."""
    fields = document.root.iter("input", "textarea")
    return not any(f.get("type") not in ("hidden", "submit") for f in fields) and any(
        _CAPTCHA.search(f"{box.get('class')} {box.get('id')} {box.get('src')}")
        for box in document.root.iter("div", "iframe", "form")
    )


def _has_item(document: Document) -> bool:
    return bool(items_of_type(document, "product", "article", "newsarticle", "blogposting"))


def _is_consent_wall(document: Document) -> bool:
    """A page that asks for consent and says nothing else. A banner has a page behind it."""
    if len(document.texts) > CONSENT_TEXTS or _has_more_links(document, CONSENT_LINKS):
        return False
    controls = [document.text_of(c) or c.get("value", "") for c in _controls(document)]
    if not any(len(caption) < NOTICE_LENGTH and _says("accept", caption) for caption in controls):
        return False
    lines = [text.value for text in document.texts if length_of(text.value) > NOTICE_LENGTH / 2]
    if sum(map(len, lines)) > CONSENT_LENGTH:
        return False
    asking = sum(len(line) for line in lines if _says("consent", line))
    if not asking or _has_offer(document):
        return False
    others = sum(map(len, lines)) - asking
    headed = any(_is_terse("consent", heading) for heading in _headings(document))
    if (headed or _CONSENT_ADDRESS.search(document.url)) and not _has_frame(document):
        return others <= WALL_LENGTH
    if _has_h1(document) and not headed and (_has_frame(document) or _has_item(document)):
        return False
    is_shell = _has_frame(document) and _has_item(document)  # a script has yet to fill it
    return others <= OTHER_TEXT_SHARE * asking and not (is_shell or _is_policy(document))


def _controls(document: Document) -> list[Element]:
    buttons = [*document.root.iter("button", "a")]
    return buttons + [i for i in document.root.iter("input") if i.get("type") == "submit"]


def _has_h1(document: Document) -> bool:
    return any(text.block.tag == "h1" and text.link is None for text in document.texts)


def _is_policy(document: Document) -> bool:
    service = lexicons.pattern("heading.service")
    return any(service.fullmatch(fold(heading)) for heading in _headings(document))


def _says_gone(document: Document) -> bool:
    if _is_marked_missing(document):
        return True
    headings = _headings(document)
    if any(map(_is_missing_notice, headings)):
        return _is_only_notice(document)
    if len(document.texts) > CONSENT_TEXTS and not any(_is_terse("apology", h) for h in headings):
        return False
    if _has_item(document):
        return False
    early = (t.value for t in document.texts if t.link is None and not t.navigation)
    if not _says("gone", "\n".join(islice(filter(_is_line, early), EARLY_LINES))):
        return False
    # Under a product's name, "no longer available" is about stock, so the line must name the page.
    is_open = not _has_h1(document) or any(_is_terse("apology", heading) for heading in headings)
    lines = [t.value for t in own_texts(document) if t.link is None][:NOTICE_LINES]
    notices = [line for line in lines if _is_line(line) and _says("gone", line)]
    return (
        any(_says("page", line) or (is_open and _says("subject", line)) for line in notices)
        and _prose(document) <= NOTICE_PROSE / 3
        and not page_prices(document).prices
    )


def _is_line(text: str) -> bool:
    return len(text) < 2 * NOTICE_LENGTH


def _is_only_notice(document: Document) -> bool:
    """Suggestions may follow a notice, with their teasers, but no story and no offer of its own."""
    told = story(document)
    is_story = len(told) > 1 and (
        sum(block.length for block in told) > NOTICE_PROSE / 2
        or next(told[0].element.iterancestors("article"), None) is not None
    )
    return not (is_story or _has_offer(document)) and _prose(document) <= 2 * WALL_LENGTH


def _is_missing_notice(heading: str) -> bool:
    if _says("gone", heading):
        return _is_terse("gone", heading)
    rest, found = _STATUS_IN_TEXT.subn("", heading)
    return found > 0 and (not words(rest) or _is_terse("apology", rest))


def _is_marked_missing(document: Document) -> bool:
    """By the platform, which knew better than its status says."""
    return (
        document.meta.get("prerender-status-code") in ("404", "410")
        or platform_kind(document) == "gone"
        or (
            any(_is_error_page(document, url) for url in (document.url, document.canonical or ""))
            and _is_only_notice(document)
        )
    )


def _is_error_page(document: Document, url: str) -> bool:
    return bool(_MISSING_ADDRESS.search(url)) and any(
        _says("gone", heading) or ("404" in heading and _SITE_WIDE.search(url))
        for heading in _headings(document)
    )
