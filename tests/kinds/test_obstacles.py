import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl.html.document import Document
from leadscrawl.kinds.deciding import obstacle, page_kind
from leadscrawl.records.facts import Capture
from tests.kinds.pages import BANNER, PROSE, bare, framed, marked, offer, story, teasers, tiles

BLOCKED = {
    "a status that refuses": lambda: framed("Harrow", offer(), status=403),
    "a rate limit": lambda: bare("", "Slow down", status=429),
    "a browser check": lambda: bare("Just a moment...", "<h1>site.example</h1>", status=503),
    "a challenge without words": lambda: bare(
        "site.example", "<iframe src='https://geo.captcha-delivery.com/captcha/?c=1'></iframe>"
    ),
    "a lone captcha": lambda: bare("Fellgate", "<form><div class='h-captcha'></div></form>"),
    "press and hold": lambda: bare("Fellgate", "<p>Press &amp; Hold to confirm you are human.</p>"),
    "a check in German": lambda: bare("Fellgate", "<p>Bestätigen Sie, dass Sie kein Roboter sind."),
    "a check in Japanese": lambda: bare("確認", "<p>人間であることを確認してください。</p>"),
    "a check inside the site's frame": lambda: framed(
        "Fellgate", "<h1>Are you a robot?</h1><p>Tick the box to go on.</p>", menu="ABCDEFGHIJKLMNO"
    ),
    "a check under the site's own heading": lambda: framed(
        "Fellgate",
        "<h1>Before you shop</h1><p>Please verify that you are human.</p>"
        "<div class='g-recaptcha'></div>",
    ),
    "a firewall's 404": lambda: bare(
        "Access Denied", "<h1>Access Denied</h1><p>Reference #18.4f2a</p>", status=404
    ),
    "a firewall's 404 that says not found": lambda: bare(
        "404 Not Found",
        "<h1>Not Found</h1><p>Your request was blocked by our security service. Ray ID 8c1</p>",
        status=404,
    ),
    "a firewall's 200": lambda: bare(
        "Request Rejected", "The requested URL was rejected. Your support ID is: 1209"
    ),
    "a country block": lambda: bare("Sorry", "<p>This site is not available in your region.</p>"),
    "a queue": lambda: bare("Fellgate", "<h1>You are now in line</h1><p>About 4 minutes.</p>"),
    "an age gate": lambda: bare("Fellgate", "<h1>Are you over 18?</h1><button>Yes</button>"),
    "maintenance": lambda: bare("Wartungsarbeiten", "<p>Wir sind bald zurück.</p>"),
    "a consent wall": lambda: bare(
        "Der Bote",
        "<h1>Willkommen beim Boten</h1><p>Lesen Sie wie gewohnt mit Werbung und Tracking. Ihre "
        "Einwilligung können Sie jederzeit widerrufen.</p><button>Zustimmen und weiter</button>"
        "<a href='/abo'>Abonnieren</a>",
    ),
    "a consent wall inside the site's frame": lambda: framed(
        "Before you continue", f"<h1>We value your privacy</h1>{BANNER}"
    ),
    "a consent wall that keeps the article's markup": lambda: bare(
        "Harbour works", BANNER, head=marked({"@type": "NewsArticle", "headline": "Harbour works"})
    ),
}
GONE = {
    "a 404": lambda: bare("404 Not Found", "<h1>Not Found</h1><hr>nginx", status=404),
    "a 410 that still shows the product": lambda: framed("Harrow", offer(), status=410),
    "only a number": lambda: framed("Fellgate", "<h1>404</h1><a href='/'>Home</a>"),
    "suggestions with buttons": lambda: framed(
        "Fellgate", "<h1>This product is no longer available</h1>" + tiles(6, "<button>Add to cart")
    ),
    "an apology first": lambda: framed(
        "Fellgate", "<h1>Oops!</h1><p>The page you were looking for doesn't exist.</p>" + tiles()
    ),
    "a playful heading": lambda: framed(
        "Fellgate",
        "<h1>You have wandered off the trail</h1><p>We couldn't find the page you wanted.</p>"
        + tiles(3),
    ),
    "no heading": lambda: framed("Fellgate", "<div>Der Artikel wurde leider nicht gefunden.</div>"),
    "a platform's class": lambda: framed("Fellgate", "<h1>Hups</h1>", attributes="class=error404"),
    "the site's error page, in a language without a lexicon": lambda: framed(
        "Virhe 404", "<h1>Virhe 404</h1>" + tiles(3), url="https://site.example/fi/404"
    ),
    "a notice that wanders, at an error page's address": lambda: framed(
        "Fellgate",
        "<h1>Our walkers searched every valley, but this trail was not found</h1>",
        url="https://site.example/pages/404",
    ),
    "a removed story": lambda: framed(
        "Fellgate", "<h1>This article has been removed</h1>" + teasers()
    ),
    "a cookie banner over it": lambda: framed("Page not found", "<h1>Page not found</h1>" + BANNER),
}
NOTICES = [
    "Seite nicht gefunden",
    "Cette page n'existe plus",
    "Página no encontrada",
    "Pagina non trovata",
    "Não encontramos esta página",
    "Deze pagina bestaat niet",
    "Nie znaleziono strony",
    "Stránka nebyla nalezena",
    "Sidan kunde inte hittas",
    "Страница не найдена",
    "Aradığınız sayfa bulunamadı",
    "お探しのページは見つかりませんでした",
    "抱歉，您访问的页面不存在",
    "페이지를 찾을 수 없습니다",
]
ORDINARY = {
    "a shirt with a joke": lambda: framed("404 Not Found", offer("404 Not Found")),
    "a record's name": lambda: framed("Access Denied", offer("Access Denied")),
    "a model number": lambda: framed("Peugeot 404", "<h1>Peugeot 404</h1><p>A saloon car.</p>"),
    "a category with a model number as its address": lambda: framed(
        "Peugeot 404", "<h1>Peugeot 404</h1>" + tiles(), url="https://site.example/peugeot/404"
    ),
    "the 404th page of a listing": lambda: framed(
        "News", "<h1>News, part 404</h1>" + teasers(), url="https://site.example/page/404/"
    ),
    "a product that is no longer sold": lambda: framed(
        "Harrow Trail Shoe",
        "<h1>Harrow Trail Shoe</h1><p>This product is no longer available.</p><p>£42.00</p>",
    ),
    "a discontinued product without a price": lambda: framed(
        "Harrow Trail Shoe", "<h1>Harrow Trail Shoe</h1><p>This product is no longer available.</p>"
    ),
    "a guide to an error": lambda: framed(
        "x", story("How to fix a page not found error", paragraphs=2)
    ),
    "news of a search": lambda: framed("x", story("Missing walker still not found after a week")),
    "a post on bot checks": lambda: framed("x", story("Are you a robot?", paragraphs=5)),
    "a short post on bot checks": lambda: framed(
        "Shops tighten their checks",
        story("Shops tighten their checks", paragraphs=1) + "<p>Prove that you are human.</p>",
    ),
    "a story on cookies": lambda: framed(
        "Regulator fines shop over cookies",
        "<article><h1>Regulator fines shop over cookies</h1><p>12 March 2025</p>"
        + "<p>The shop set cookies without consent for two years, the regulator said on Monday."
        "</p>" * 3 + f"</article>{BANNER}",
    ),
    "a recipe for cookies": lambda: bare(
        "Oat cookies", story("Oat cookies") + "<a href='/next'>Continue</a>"
    ),
    "a banner over a product": lambda: bare("Harrow", offer() + BANNER),
    "a banner over a story": lambda: bare("Harbour", story(paragraphs=2) + BANNER),
    "a cookie policy": lambda: framed("Cookie policy", f"<h1>Cookie policy</h1>{BANNER}"),
    "a form with a captcha": lambda: bare(
        "Contact", "<h1>Contact</h1><form><input name=mail><div class='g-recaptcha'></div></form>"
    ),
    "a form that asks for a tick": lambda: framed(
        "Contact", "<h1>Contact</h1><form><input name=mail><label>I'm not a robot</label></form>"
    ),
    "a vendor's script": lambda: framed(
        "Harbour", story(), head="<script src='/cdn-cgi/challenge-platform/scripts/a.js'></script>"
    ),
    "a shell for a script": lambda: bare(
        "Fellgate", "<div id=app></div><noscript>You need to enable JavaScript.</noscript>"
    ),
    "a search without results": lambda: framed(
        "Search", "<h1>Search results</h1><p>We couldn't find any item for “tarp”.</p>"
    ),
    "a hidden error": lambda: framed("Harbour", f"<h1 hidden>Page not found</h1>{story()}"),
    "a paywall after the opening": lambda: framed(
        "Harbour", f"<h1>Harbour works</h1><p>{PROSE['en']}</p><p>Sign in to continue</p>"
    ),
}


@pytest.mark.parametrize("case", BLOCKED)
def test_blocked(case):
    assert page_kind(BLOCKED[case]()) == "blocked"


@pytest.mark.parametrize("case", GONE)
def test_gone(case):
    assert page_kind(GONE[case]()) == "gone"


@pytest.mark.parametrize("notice", NOTICES)
def test_a_missing_page_served_with_200(notice):
    assert obstacle(framed("Fellgate", f"<h1>{notice}</h1>{tiles(3)}")) == "gone"


@pytest.mark.parametrize("case", ORDINARY)
def test_no_false_alarm(case):
    assert obstacle(ORDINARY[case]()) is None


def test_a_header_announces_a_challenge():
    headers = {"content-type": "text/html", "x-amzn-waf-action": "challenge"}
    capture = Capture(url="https://site.example/", status=202, headers=headers, body=b"<p>")
    assert obstacle(Document(capture)) == "blocked"


def test_a_server_error_is_neither_gone_nor_content():
    assert page_kind(framed("Not found", "<h1>Database not found</h1>", status=500)) == "other"


PIECES = [
    "<h1>",
    "</h1>",
    "<a href='/x'>",
    "<a href='//['>",
    "</a>",
    "<li>",
    "<img>",
    "£4.20",
    "404",
]


@given(st.lists(st.sampled_from([*PIECES, "<button>Add to cart", BANNER]) | st.text(max_size=9)))
def test_any_markup_that_is_missing_is_gone_or_blocked(pieces):
    assert page_kind(Document.from_html("".join(pieces), status=404)) in ("gone", "blocked")
    assert page_kind(Document.from_html("".join(pieces))) == page_kind(
        Document.from_html("".join(pieces))
    )
