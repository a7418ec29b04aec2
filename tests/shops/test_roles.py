"""Each amount gets its role, and only what an ordinary shopper pays is the price."""

import pytest

from leadscrawl.html.document import Document
from leadscrawl.shops.reading import read_product
from tests.shops.pages import json_ld, offer, read, text

SALES = [
    "<del>$100.00</del> <ins>$80.00</ins>",
    "<b>$80.00</b> <strike>$100.00</strike>",
    '<span style="text-decoration: line-through">$100</span><span>$80</span>',
    '<span class="text-sm line-through">$100</span><span class="text-xl">$80</span>',
    '<span class="price-old">$100.00</span><span class="price-new">$80.00</span>',
    '<span class="x1">$100.00</span><span class="x2">$80.00</span>',
    '<div class="x2">$80.00</div><div class="x1">$100.00</div><div>-20%</div>',
    "<p>Was $100.00, now $80.00. You save $20.00 (20%)</p>",
    "<p>Now $80.00 (was $100.00)</p>",
    "<p>$80.00 was $100.00</p>",
    "<s>$100.00</s><div><div>You save:</div><div><i>(20%)</i> <b>$20.00</b></div></div><p>$80</p>",
    "<p><s>100 €</s></p><p>Ietaupi 20 €</p><p>80 €</p>",
    "<style>.k{text-decoration:line-through}</style><p class=k>$100</p><p>Hurry</p><p>$80</p>",
    "<p>£100.00 RRP</p><p>£80.00</p>",
    "<p>RRP £100.00</p><p>Our price £80.00</p>",
    "<p>Regular price $100.00 Sale price $80.00</p>",
    "<p><span>Save $20</span></p><p>$80.00</p><p>Compare at $100.00</p>",
    "<p>$20 off</p><p>$80.00 <s>$100.00</s></p>",
    "<p>Save 20% <b>$80.00</b> <s>$100.00</s></p>",
    "<table><tr><td>List Price:</td><td>$100.00</td></tr><tr><td>Price:</td><td>$80.00</td></tr>"
    "<tr><td>You Save:</td><td>$20.00</td></tr></table>",
    "<dl><dt>UVP</dt><dd>100,00 €</dd><dt>Unser Preis</dt><dd>80,00 €</dd></dl>",
    "<p>80,00 € statt 100,00 €</p>",
    "<p>statt <span>100.00</span><span>CHF 80.00</span></p>",
    "<p>80,00 € au lieu de 100,00 € Économisez 20,00 €</p>",
    "<p>Antes: 100,00 €</p><p>Ahora: 80,00 €</p>",
    "<p>Prezzo di listino 100,00 €</p><p>80,00 €</p><p>Risparmi 20,00 €</p>",
    "<p>De: R$ 100,00</p><p>Por: R$ 80,00</p>",
    "<p>Van € 100,00 voor € 80,00</p>",
    "<p>Adviesprijs 100,-</p><p>80,-</p>",
    "<p>80,00 zł</p><p><s>100,00 zł</s></p><p>Najniższa cena z 30 dni przed obniżką: 75,00 zł</p>",
    "<p>Původní cena 100 Kč</p><p>80 Kč</p><p>Ušetříte 20 Kč</p>",
    "<p>Ord. pris 100 kr</p><p>80 kr</p>",
    "<p>Før 100,-</p><p>Nå 80,-</p>",
    "<p>Старая цена: 100 ₽</p><p>80 ₽</p><p>Экономия 20 ₽</p>",
    "<p>Piyasa fiyatı: 100,00 TL</p><p>İndirimli fiyat: 80,00 TL</p>",
    "<p>通常価格 100円</p><p>セール価格 80円（税込）</p>",
    "<p>原价 ¥100.00</p><p>现价 ¥80.00</p>",
]

OTHERS = [
    ("instalment", "20.00", "<p>4 interest-free payments of $20.00</p><p>$80.00</p>"),
    ("instalment", "20.00", "<p>$80.00 or 4 payments of $20.00 with Afterpay</p>"),
    ("instalment", "7.00", "<p><b>$7.00</b>/mo</p><p>$80.00</p>"),
    ("instalment", "7.00", "<p>From £7.00 per month or £80.00</p>"),
    ("instalment", "8.00", "<p>10x de <b>R$ 8,00</b> sem juros</p><p>R$ 80,00</p>"),
    ("instalment", "20.00", "<p>4x 20,00 €</p><p>80,00 €</p>"),
    ("instalment", "20.00", "<p>ou 20,00 € x 4</p><p>80,00 €</p>"),
    ("instalment", "8.00", "<p>10 cuotas sin interés de $ 8,00</p><p>$ 80,00</p>"),
    ("instalment", "8.00", "<p>Rata od 8,00 zł</p><p>80,00 zł</p>"),
    ("instalment", "8.00", "<p>от 8 ₽/мес</p><p>80 ₽</p>"),
    ("instalment", "8.00", "<p>月々 8円</p><p>80円</p>"),
    ("unit", "16.00", "<p>16,00 €/kg</p><p>80,00 €</p>"),
    ("unit", "160.00", "<p>80,00 € (160,00 € / 1 l)</p>"),
    ("unit", "16.00", "<p>1 kg = 16,00 €</p><p>80,00 €</p>"),
    ("unit", "1.60", "<p><span>£1.60 per 100g</span> <span>£80.00</span></p>"),
    ("unit", "16.00", "<p>Prix au kilo : 16,00 €</p><p>80,00 €</p>"),
    ("unit", "16.00", "<p>Jämförpris 16:-</p><p>80:-</p>"),
    ("bulk", "70.00", "<p>$80.00</p><p>Buy 10 for $70.00 each and save 13%</p>"),
    (
        "bulk",
        "72.00",
        "<table><tr><td>1-9</td><td>$80.00</td></tr><tr><td>10+</td><td>$72.00</td></tr>",
    ),
    ("bulk", "72.00", "<p>ab 10 Stück 72,00 €</p><p>80,00 €</p>"),
    ("member", "60.00", "<p>Member price: $60.00</p><p>Non-member price: $80.00</p>"),
    ("member", "60.00", "<p>Price for members: $60.00</p><p>$80.00</p>"),
    ("member", "60.00", "<p>£60.00 Clubcard Price</p><p>£80.00</p>"),
    ("member", "60.00", "<div><div>Members</div><div>$60.00</div></div><div>$80.00</div>"),
    ("member", "60.00", "<p>Subscribe &amp; save $60.00</p><p>One-time purchase $80.00</p>"),
    ("member", "60.00", "<p>60,00 € mit Kundenkarte</p><p>80,00 € ohne Karte</p>"),
    ("member", "60.00", "<p>Medlemspris 60 kr</p><p>Ord. pris 80 kr</p>"),
    ("member", "60.00", "<p>会員価格 60円</p><p>通常価格 80円</p>"),
    ("coupon", "72.00", "<p><b>$72.00</b> with code SPRING10</p><p>$80.00</p>"),
    ("coupon", "72.00", "<p>Cena z kodem LATO: 72,00 zł</p><p>80,00 zł</p>"),
    ("coupon", "72.00", "<p>券后 ¥72</p><p>¥80</p>"),
    ("cash", "76.00", "<p>R$ 76,00 no Pix</p><p>R$ 80,00</p>"),
    ("net", "66.67", "<p>£66.67 ex VAT £80.00 inc VAT</p>"),
    ("net", "66.67", "<p>Ex VAT £66.67 Inc VAT £80.00</p>"),
    ("net", "66.67", "<p>£66.67 (£80.00 inc. VAT)</p>"),
    ("net", "66.67", "<p>£80.00 (£66.67 ex. VAT)</p>"),
    ("net", "66.67", "<p><b>66,67 €</b> <small>HT</small> <b>80,00 €</b> <small>TTC</small></p>"),
    ("net", "67.23", "<div>67,23 €<br>zzgl. 19% MwSt.</div><div>80,00 €<br>inkl. MwSt.</div>"),
    ("net", "65.04", "<p>Cena netto: 65,04 zł</p><p>Cena brutto: 80,00 zł</p>"),
    ("net", "73.00", "<p>73円（税込80円）</p>"),
    ("net", "66.67", "<p>66,67 TL + KDV</p><p>KDV dahil 80,00 TL</p>"),
    ("tax", "1.20", "<p>80,00 €</p><p>dont 1,20 € d'éco-participation</p>"),
    ("tax", "12.77", "<p>MwSt.: 12,77 €</p><p>80,00 €</p>"),
    ("shipping", "4.95", "<p>Shipping: $4.95</p><p>$80.00</p>"),
    ("shipping", "4.95", "<p>$80.00 + $4.95 shipping</p>"),
    ("shipping", "4.95", "<p>£4.95 delivery</p><p>£80.00</p>"),
    ("shipping", "4.95", "<p>80,00 € inkl. MwSt., zzgl. 4,95 € Versand</p>"),
    ("shipping", "50.00", "<p>送料 50円</p><p>80円</p>"),
    ("total", "84.95", "<p>Price: $80.00</p><p>Shipping: $4.95</p><p>Total price: $84.95</p>"),
    ("total", "84.95", "<p>80,00 €</p><p>Versand: 4,95 €</p><p>Kopā 84,95 €</p>"),
    ("coupon", "68.00", "<p><b>$68.00</b> after you apply the coupon</p><p>$80.00</p>"),
    ("instalment", "20.00", "<p>Pay $20.00 today and the rest in instalments</p><p>$80.00</p>"),
    ("add_on", "19.00", "<label><input type=checkbox> 3-year warranty $19.00</label><p>$80.00</p>"),
    ("add_on", "5.00", "<p>$80.00</p><select><option>Waxed (+$5.00)</option></select>"),
    ("used", "55.00", "<p>Used from $55.00</p><p>New: $80.00</p>"),
    ("used", "55.00", "<p>Gebraucht ab 55,00 €</p><p>80,00 €</p>"),
    ("converted", "93.00", "<p>£80.00</p><p>Approximately €93.00</p>"),
]

PLAIN = [
    "<p>$80.00 + free shipping</p>",
    "<p><span>Free shipping</span> <span>$80.00</span></p>",
    "<p>$80.00 Shipping calculated at checkout</p>",
    "<p>80,00 € inkl. MwSt. zzgl. Versand</p>",
    "<p>Preis inkl. MwSt. zzgl. Versand: 80,00 €</p>",
    "<p>$80.00 <span>Members save 10%</span></p>",
    "<p>$80.00 <a href='/club'>Join our club</a></p>",
    "<p>Regular price $80.00</p>",
    "<p>Unit price: $80.00</p>",
    "<p>80,00 €/m²</p>",
    "<p>$80.00 excl. tax</p>",
    "<p>From $80.00</p>",
    "<p>Buy it for $80.00</p>",
    "<p>$80.00</p><p>Only $30.00 away from free shipping</p>",
    "<p>$80.00</p><p>$30.00 buys a second seat</p>",
    "<p>$80.00 or pay in 4 with Klarna</p>",
    "<p>Your basket: $24.00</p><p>$80.00</p>",
    "<p>26,67 € in 3 rate</p><p>80,00 €</p>",
    "<select><option>1 kg – $45.00</option><option selected>2 kg – $80.00</option></select>",
    "<p>Heavy duty PVC hard drive case $80.00</p>",
    "<div><p>Order before 2pm</p><p>$80.00</p></div>",
    "<style>.k { display: none }</style><p class='price k'>$60.00</p><p>Hurry</p><p>$80.00</p>",
    "<style>@media print{.k{display:none}}</style><p class='price k'>$80.00</p><p>or $60.00</p>",
    "<p>Price: 80.00</p>",
    "<div><p>2-year warranty</p><p>$80.00</p></div>",
    '<p class="price-old-live">80,00 €</p>',
    '<p style="display:none">$60.00</p><p>$80.00</p>',
    '<p class="price d-none">$60.00</p><p class="price">$80.00</p>',
    '<p class="hidden md:block">$80.00</p>',
    '<div class="modal"><p class="price">$10.00</p></div><p>$80.00</p>',
    "<p>Free delivery on orders over $50</p><p>$80.00</p>",
    "<p>Spend $150 and get a free tote</p><p>$80.00</p>",
    "<p>Versandkostenfrei ab 50 €</p><p>80,00 €</p>",
    "<p>50 € 以上で送料無料</p><p>80,00 €</p>",
    "<p>$80.00</p><table><tr><td>10+</td><td>$72.00</td></tr>"
    "<tr><td>50+</td><td>$64.00</td></tr></table>",
    "<p>Earn $4.00 in rewards</p><p>$80.00</p>",
    "<p>Get a $10 gift card when you sign up for our newsletter today</p><p>$80.00</p>",
]

NO_PRICE = [
    "",
    "<p>Call for price</p>",
    "<p><del>$100.00</del></p>",
    "<p>MSRP: $100.00</p><p>Add to cart to see price</p>",
    "<p>$0.00</p>",
    "<p>Shipping: $4.95</p>",
    "<p>Member price: $60.00</p>",
    "<p>From $7.00/month</p>",
    "<p>Reviewers have said that it feels like a stool which costs $300 or even more.</p>",
]


@pytest.mark.parametrize("html", SALES)
def test_a_sale_gives_the_lower_price_and_the_former_one(html):
    product = read(html)
    assert (text(product.price), text(product.regular_price)) == ("80.00", "100.00")


@pytest.mark.parametrize(("role", "amount", "html"), OTHERS)
def test_another_amount_is_kept_under_its_role(role, amount, html):
    product = read(html)
    assert (text(product.price), product.regular_price) == ("80.00", None)
    assert text(product.other_prices.get(role)) == amount


@pytest.mark.parametrize(("role", "amount", "html"), [o for o in OTHERS if o[0] != "cash"])
def test_the_page_wins_over_markup_that_states_another_amount(role, amount, html):
    product = read(html, head=json_ld(offer(amount, currency=None)))
    assert text(product.price) == "80.00"
    assert product.conflicts == [f"price: json-ld says {amount}, the page 80.00"]


@pytest.mark.parametrize("html", PLAIN)
def test_words_and_amounts_around_a_price_leave_it_the_price(html):
    product = read(html)
    assert (text(product.price), product.regular_price) == ("80.00", None)


@pytest.mark.parametrize("html", NO_PRICE)
def test_no_price_is_better_than_a_wrong_one(html):
    assert read(html).price is None


@pytest.mark.parametrize(
    "html", ["$80.00 – $120.00", "$80 to $120", "80–120 €", "<b>80,00 €</b> - <b>120,00 €</b>"]
)
def test_a_range_gives_its_lowest_price(html):
    product = read(f"<p>{html}</p>")
    prices = product.price, product.price_min, product.price_max, product.regular_price
    assert list(map(text, prices)) == ["80.00", "80.00", "120.00", None]


def test_a_name_is_no_label():
    html = "<title>Club Chair</title><td><b>Club Chair</b> <font>$80.00</font></td>"
    product = read_product(Document.from_html(html))
    assert (product.name, text(product.price)) == ("Club Chair", "80.00")


def test_an_amount_in_the_name_is_no_price():
    assert read("", heading="<h1>Norrby Oak Stool RS 1.5</h1>").price is None


def test_evidence_says_why_each_amount_was_passed_over():
    evidence = read("<p><s>$100.00</s> <b>$80.00</b></p><p>Shipping: $4.95</p>").evidence["price"]
    assert (evidence.method, evidence.path) == ("page-rule", "/html/body/div/p[1]/b")
    assert "100.00 $: former, struck through" in evidence.passed_over
    assert "4.95 $: shipping, labelled 'shipping'" in evidence.passed_over
    assert "11.25 $: other product, in a teaser for another page" in evidence.passed_over
