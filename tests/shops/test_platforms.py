"""The price blocks of widely used shop platforms, without their markup, on sale at 80 from 100."""

import pytest

from tests.shops.pages import read, text


def woo(amount):
    return (
        '<span class="woocommerce-Price-amount amount"><bdi>'
        f'<span class="woocommerce-Price-currencySymbol">$</span>{amount}</bdi></span>'
    )


BLOCKS = {
    "woocommerce": f"""<p class="price"><del aria-hidden="true">{woo("100.00")}</del>
        <span class="screen-reader-text">Original price was: $100.00.</span>
        <ins aria-hidden="true">{woo("80.00")}</ins>
        <span class="screen-reader-text">Current price is: $80.00.</span></p>""",
    "shopify": """<div class="price price--on-sale"><div class="price__regular">
        <span class="visually-hidden">Regular price</span>
        <span class="price-item price-item--regular">$80.00</span></div><div class="price__sale">
        <span class="visually-hidden">Regular price</span><span><s>$100.00</s></span>
        <span class="visually-hidden">Sale price</span><span class="price-item--sale">$80.00</span>
        </div><small class="unit-price hidden">Unit price / per</small></div>""",
    "shopify, older theme": """<span class="visually-hidden">Regular price</span>
        <span class="product-price--compare">$100.00</span>
        <span class="product-price--original">$80.00</span><span>Save $20</span>""",
    "magento 1": """<div class="price-box"><p class="old-price"><span>Regular Price:</span>
        <span class="price">$100.00</span></p><p class="special-price"><span>Special Price</span>
        <span class="price-excluding-tax"><span>Excl. Tax:</span> <span>$66.67</span></span>
        <span class="price-including-tax"><span>Incl. Tax:</span> <span>$80.00</span></span></p>
        </div><ul class="tier-prices"><li>Buy 5 for <b>$70.00</b> each and save 13%</li></ul>""",
    "magento 2": """<span class="normal-price"><span class="price-label">As low as</span>
        <span data-price-type="finalPrice"><span class="price">$80.00</span></span></span>
        <span class="old-price"><span class="price-label">Regular Price</span>
        <span data-price-type="oldPrice"><span class="price">$100.00</span></span></span>""",
    "opencart": """<ul><li>Reward Points: 100</li><li>Availability: In Stock</li></ul><ul>
        <li><span style="text-decoration: line-through;">$100.00</span></li><li><h2>$80.00</h2></li>
        <li>Ex Tax: $65.00</li><li>Price in reward points: 400</li><li>10 or more $78.00</li></ul>
        <select><option>Red (+$4.80)</option></select>""",
    "prestashop": """<div class="product-prices"><div class="product-discount">
        <span class="regular-price">100,00 €</span></div><div class="product-price has-discount">
        <div class="current-price"><span>80,00 €</span>
        <span class="discount discount-amount">Économisez 20,00 €</span></div>
        <p class="product-unit-price sub">(16,00 € par kg)</p></div>
        <div class="tax-shipping-delivery-label">TTC</div></div>""",
    "shopware": """<div><p class="product-detail-price with-list-price">80,00 €*</p>
        <span class="product-detail-list-price-wrapper"><span class="list-price-badge">%</span>
        <span class="list-price-price">100,00 €*</span><span>(20% gespart)</span></span>
        <div class="product-detail-price-unit">Inhalt: 5 Liter (16,00 €* / 1 Liter)</div></div>
        <p><a href="/versand">Preise inkl. MwSt. zzgl. Versandkosten</a></p>""",
    "bigcommerce": """<div class="price-section rrp-price--withoutTax" style="display: none;">MSRP:
        <span class="price price--rrp"></span></div><div class="non-sale-price--withoutTax">Was:
        <span class="price price--non-sale">$100.00</span></div>
        <div class="price-section price-section--withoutTax"><span class="price-now-label">Now:
        </span><span class="price price--withoutTax">$80.00</span></div>
        <div class="price-section--saving">(You save <span>$20.00</span>)</div>""",
    "wix": """<div><span data-hook="formatted-secondary-price">$100.00</span>
        <span class="x">Regular Price</span></div>
        <div><span data-hook="formatted-primary-price">$80.00</span>
        <span>Sale Price</span></div>""",
    "squarespace": """<div class="product-price"><span class="visually-hidden">Sale Price:</span>
        $80.00 <span class="visually-hidden">Original Price:</span>
        <span class="original-price">$100.00</span></div>""",
    "vtex": """<span class="listPrice"><span>R$</span>&nbsp;<span>100</span><span>,</span><span>00
        </span></span><span class="sellingPrice"><span>R$</span>&nbsp;<span>80</span><span>,</span>
        <span>00</span></span><span>Em até <b>4</b>x <b>R$ 20,00</b> sem juros</span>""",
    "table layout": """<table><tr><td><b>Retail:</b></td><td><font>$100.00</font></td></tr>
        <tr><td>Instant Savings:</td><td>-$20.00</td></tr><tr><td>Your Price:</td><td>$80.00</td>
        </tr><tr><td>Mail-in Rebate:</td><td>$10.00</td></tr>
        <tr><td>Price after rebate:</td><td>$70.00</td></tr></table>""",
}


@pytest.mark.parametrize("platform", BLOCKS)
def test_a_platform_s_sale(platform):
    product = read(BLOCKS[platform])
    assert (text(product.price), text(product.regular_price)) == ("80.00", "100.00")


def test_a_variable_product_in_woocommerce():
    product = read(
        f'<p class="price">{woo("80.00")} <span>–</span> {woo("95.00")}'
        '<span class="screen-reader-text">Price range: $80.00 through $95.00</span></p>'
    )
    assert (text(product.price), text(product.price_max)) == ("80.00", "95.00")
    assert product.regular_price is None
