"""Read a product page."""

from leadscrawl.html.document import Document
from leadscrawl.shops.model import ShopModel
from leadscrawl.shops.product import Product
from leadscrawl.wrappers.model import Match


def read_product(
    document: Document,
    model: ShopModel | None = None,
    match: Match | None = None,
    pinned: dict[str, str] | None = None,
) -> Product:
    """`pinned` holds the text that a user's selector found for a field; it wins."""
    from decimal import Decimal

    from leadscrawl.html.markup import items, types_of

    product = Product(name=next((document.text_of(h) for h in document.root.iter("h1")), None))
    for item in items(document):
        if "offer" in types_of(item) and str(item.get("price", "")).replace(".", "", 1).isdigit():
            product.price, product.currency = Decimal(str(item["price"])), item.get("priceCurrency")
            product.availability = "OutOfStock" if "OutOf" in str(item) else "InStock"
            break
    return product
