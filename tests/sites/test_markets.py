import pytest

from leadscrawl.html.document import Document
from leadscrawl.sites.markets import MarketPage, page_market, site_markets


def page(url, language="en", currency=None, locale="", alternates=None):
    links = "".join(
        f'<link rel=alternate hreflang="{code}" href="{href}">'
        for code, href in (alternates or {}).items()
    )
    document = Document.from_html(f'<html lang="{locale}"><head>{links}</head>', f"https://{url}")
    return MarketPage(document, language, currency)


@pytest.mark.parametrize(
    ("given", "market"),
    [
        (page("shop.at/", "de", "EUR"), "AT"),
        (page("shop.co.uk/", locale="en-US"), "GB"),
        (page("radio.fm/", "pl"), "PL"),
        (page("shop.co/"), None),
        (page("shop.com.co/", "es"), "CO"),
        (page("shop.eu/", currency="EUR", locale="en-US"), None),
        (page("shop.de/de-ch/a", "de"), "CH"),
        (page("shop.com/ch/fr/a", "fr"), "CH"),
        (page("shop.com/be/nl/a", "nl"), "BE"),
        (page("shop.com/en_GB/a"), "GB"),
        (page("shop.com/uk/a"), "GB"),
        (page("shop.com/uk/a", "uk"), "UA"),
        (page("shop.com/sv/a", "sv"), "SE"),
        (page("shop.com/sv/a", "en"), None),
        (page("shop.com/ar/a", "es"), "AR"),
        (page("shop.com/ar/a", "ar"), None),
        (page("shop.com/tv/a"), None),
        (page("shop.ch/fr/a", "fr"), "CH"),
        (page("au.shop.com/a"), "AU"),
        (page("my.shop.com/a"), None),
        (page("shop.com/a", "de", "CHF"), "CH"),
        (page("shop.com/a", "es", locale="es-MX"), "MX"),
        (page("shop.com/a", "de", alternates={"de-AT": "/a", "de-DE": "/de/a"}), "AT"),
        (page("127.0.0.1:8000/a"), None),
    ],
    ids=lambda value: value.document.url if isinstance(value, MarketPage) else None,
)
def test_the_market_of_a_page(given, market):
    assert page_market(given, {}) == market


def test_a_site_has_a_market_for_each_section_with_its_evidence():
    others = {"it-IT": "/it-it/", "fr-FR": "https://shop.fr/", "x-default": "/"}
    pages = [
        page("shop.com/", alternates=others),
        page("shop.com/boot", currency="GBP"),
        page("shop.com/de/stiefel", "de", "CHF"),
        page("shop.com/de/", "de"),
    ]
    found = site_markets(pages, {})
    assert (found.country, found.markets) == ("GB", ("GB", "CH", "IT"))
    assert found.sections == {"/": "GB", "/de": "CH"}
    assert "CH under /de: prices in CHF" in found.evidence
    assert page_market(page("shop.com/de/blog", "de"), found.sections) == "CH"
    assert page_market(page("shop.com/en-ie/boot"), found.sections) == "IE"


def test_the_holder_decides_only_where_the_site_is_silent_and_the_server_never_alone():
    assert site_markets([page("shop.com/")], {"rdap": "IE", "geoip": "US"}).country == "IE"
    assert site_markets([page("shop.pl/", "pl")], {"rdap": "IE", "geoip": "IE"}).country == "PL"
    alone = site_markets([page("shop.com/")], {"geoip": "US"})
    assert (alone.country, alone.evidence) == (None, ("US: the server's place (GeoIP)",))
