"""Lay a user's corrections, and what they taught the site's model, over a product page."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from leadscrawl.html.document import Document, join
from leadscrawl.html.evidence import Evidence
from leadscrawl.records.base import money, plain
from leadscrawl.records.state import Correction
from leadscrawl.shops.money.amounts import amounts
from leadscrawl.shops.product import Product
from leadscrawl.text import squash
from leadscrawl.wrappers.model import Field, Match

AMOUNT_FIELDS = ("price", "regular_price")
CORRECTED_FIELDS = (
    *AMOUNT_FIELDS,
    "name",
    "currency",
    "availability",
    "sku",
    "mpn",
    "gtin",
    "brand",
)

Lessons = Mapping[str, Mapping[str, str]]  # template id: a product's field: the wrapper field's id


def value_of(product: Product, field: str) -> str | None:
    """The field as corrections spell it."""
    text: str | None = plain(getattr(product, field))
    return text or None


def shows(document: Document, field: str, value: str) -> bool:
    """Whether the page has the value in its text."""
    if field in AMOUNT_FIELDS:
        return any(str(money(amount.value)) == value for amount in amounts(document))
    return squash(value) in squash(join(document.texts))


def taught_texts(lessons: Lessons, match: Match | None) -> dict[str, str]:
    """For each taught field of the page's template, the text that the page has there."""
    taught = lessons.get(match.template.id, {}) if match else {}
    texts = {f.id: f.value for f in reversed(match.fields)} if match and taught else {}
    return {field: texts[id] for field, id in taught.items() if texts.get(id)}


def showing_field(document: Document, match: Match, field: str, value: str) -> Field | None:
    """The first of the template's single fields that shows the value, and no other."""
    single = [each for each in match.fields if each.texts and not each.in_list]
    if field not in AMOUNT_FIELDS:
        return next((each for each in single if squash(each.value) == squash(value)), None)
    places = [(a.value, {text.index for text in a.texts}) for a in amounts(document)]
    for each in single:
        own = {text.index for text in each.texts}
        if [str(money(amount)) for amount, texts in places if texts & own] == [value]:
            return each
    return None


def corrected(
    product: Product,
    document: Document,
    corrections: Sequence[Correction],
    read: Callable[[dict[str, str]], Product],
) -> tuple[Product, dict[str, str | None]]:
    """The product with the corrections that still hold, and the values that those replaced.

    A correction holds while the page is misread as it was. If the right value has left the page
    meanwhile, there is none. `read` reads the page again with texts that win.
    """
    holding = [c for c in corrections if value_of(product, c.field) == c.misread]
    if not holding:
        return product, {}
    texts = {c.field: c.value or "" for c in holding}
    texts |= {
        c.field: "" for c in holding if c.is_shown and not shows(document, c.field, c.value or "")
    }
    product = read(texts)
    mark(product, texts, "correction")
    for field in (field for field, text in texts.items() if not text):
        setattr(product, field, None)
    return product, {c.field: c.misread for c in holding}


def mark(product: Product, fields: Iterable[str], method: str) -> None:
    """Name the true source of values that were laid over the product as pins are."""
    for field in fields:
        product.evidence[field] = Evidence(method, None, 1.0, product.evidence[field].passed_over)
