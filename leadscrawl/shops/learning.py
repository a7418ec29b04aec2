"""Find the wrapper fields that hold a product's name, price and other roles.

The page rules name a best candidate on each page. Cross-checked over the pages of a template, the
fields that mostly hold it take the role, and so put right the pages on which the rules went wrong.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from leadscrawl.html.document import Document
from leadscrawl.shops.labelled import LABELLED, MAX_LINE_LENGTH, clean, without_label
from leadscrawl.shops.model import NOT_PRICE, UNTITLED_NAME, ShopModel
from leadscrawl.shops.naming import HEADINGS
from leadscrawl.shops.price.roles import PriceCandidate
from leadscrawl.shops.reading import LocatedProduct, find_product
from leadscrawl.wrappers.model import Field, Match, Sample

MAX_PAGES = 30  # of one template; more change no vote
MIN_WINS = 2  # one page alone cannot be cross-checked
MIN_SHARE = 0.6  # of the pages on which a field could hold a role, those on which it must
MAX_LOSER_SHARE = (
    0.2  # a field whose amounts are the price no more often is marked as not the price
)
MIN_CURRENCY_SHARE = 0.8
MAX_FIELDS = 6  # for one role
# One product at a few addresses repeats its name too.
MIN_UNTITLED_PAGES, MIN_UNTITLED_SHARE = 5, 0.8
MAX_UNTITLED_LENGTH = 150  # a longer text is a description

_NAME_WORD = re.compile(r"[^\W\d_]{4}|[\u3040-\ud7af]{2}")  # more than a currency's code
_SALE_ROLES = ("former", "list", "highest")

Vote = tuple[str, str, bool]  # a role, a field's id, and whether the field held the role


def learn_shop(products: Sequence[Sample]) -> ShopModel:
    """A shop's model, from product pages and their wrapper fields."""
    by_template: dict[str | None, list[Sample]] = defaultdict(list)
    for sample in products:
        by_template[sample.match.template.id if sample.match else None].append(sample)
    roles = {}
    currencies: Counter[str] = Counter()
    for template, samples in by_template.items():
        findings = [(find_product(s.document, {}), s.match) for s in samples[:MAX_PAGES]]
        named: dict[str, list[str]] = {}
        if name_field := _untitled_name(findings):
            named = {UNTITLED_NAME: [name_field]}
            findings = [(_find_named(f.area.document, m, name_field), m) for f, m in findings]
        currencies.update(f.product.currency for f, _ in findings if f.product.currency)
        votes = [vote for found, match in findings if match for vote in _votes(found, match)]
        elected = _elect([vote for vote in votes if not (named and vote[0] == "name")]) | named
        if template and elected:
            roles[template] = elected
    usual = [
        c for c, pages in currencies.items() if pages >= MIN_CURRENCY_SHARE * currencies.total()
    ]
    return ShopModel(currency=next(iter(usual), None), roles=dict(sorted(roles.items())))


def _untitled_name(findings: list[tuple[LocatedProduct, Match | None]]) -> str | None:
    """If the page rules find one name on most pages, it is the shop's: the field to use instead."""
    names = Counter(found.product.name for found, _ in findings)
    if max(names.values()) < max(MIN_UNTITLED_PAGES, MIN_UNTITLED_SHARE * len(findings)):
        return None
    values: dict[str, set[str]] = defaultdict(set)
    scores: dict[str, float] = defaultdict(float)
    for _, match in findings:
        likely = [field for field in match.fields if _may_be_name(field)] if match else []
        for place, field in enumerate(likely):
            values[field.id].add(field.value)
            scores[field.id] += (field.texts[0].block.tag in HEADINGS) + 1 / (1 + place)
    varied = [id_ for id_ in scores if len(values[id_]) >= MIN_SHARE * len(findings)]
    return max(varied, key=scores.__getitem__, default=None)


def _may_be_name(field: Field) -> bool:
    if field.in_list or not field.texts or len(field.value) > MAX_UNTITLED_LENGTH:
        return False
    first = field.texts[0]
    is_apart = first.link is None and not (first.navigation or first.hidden)
    return is_apart and _NAME_WORD.search(field.value) is not None and not field.name


def _find_named(document: Document, match: Match | None, field_id: str) -> LocatedProduct:
    fields = [f for f in match.fields if f.id == field_id and f.texts] if match else []
    return find_product(document, {UNTITLED_NAME: fields})


def _votes(found: LocatedProduct, match: Match) -> list[Vote]:
    """One vote a page for each role and field. A list wins if any of its members does."""
    held: dict[tuple[str, str], bool] = defaultdict(bool)
    for role, field, wins in _claims(found, match.fields):
        held[role, field.id] |= wins
    return [(role, id_, wins) for (role, id_), wins in held.items()]


def _claims(found: LocatedProduct, fields: list[Field]) -> Iterator[tuple[str, Field, bool]]:
    name = {text.index for text in found.name.texts} if found.name else set()
    best = _best_amount(found)
    # A former price casts no vote: the field that holds the price on plain pages may hold the
    # former price on sale pages. Nor does a repeat of the price, as in a bar that stays in view.
    voting = [c for c in found.decision.candidates if c.role not in _SALE_ROLES]
    rivals = {t.index for c in voting if not best or c.value != best.value for t in c.amount.texts}
    price = {text.index for text in best.amount.texts} if best else set()
    for field in fields:
        places = {text.index for text in field.texts}
        yield "name", field, bool(places & name)
        if places & price or places & rivals:
            yield "price", field, bool(places & price)
        for role in LABELLED:
            value = getattr(found.product, role)
            if value and not field.in_list and len(field.value) <= MAX_LINE_LENGTH:
                holds = value == clean(role, without_label(role, field.value))
                if field.name == role or (
                    holds and (field.name is None or role in ("sku", "gtin"))
                ):
                    yield role, field, holds


def _best_amount(found: LocatedProduct) -> PriceCandidate | None:
    """The page's vote. An amount too doubtful to stand alone is credible if all pages agree."""
    decision = found.decision
    if decision.shown:
        return decision.shown
    for choice in decision.choices:
        if isinstance(amount := choice.source, PriceCandidate):
            # The markup teaches where no amount looked like the price.
            is_bare = amount.role == "current" and choice.features["alone"]
            return (
                amount if (choice.value == decision.price if decision.price else is_bare) else None
            )
    return None


def _elect(votes: list[Vote]) -> dict[str, list[str]]:
    pages = Counter((role, id_) for role, id_, _ in votes)
    wins = Counter((role, id_) for role, id_, won in votes if won)
    roles: dict[str, list[str]] = defaultdict(list)
    for (role, id_), count in sorted(pages.items(), key=lambda entry: (-wins[entry[0]], entry[0])):
        won = wins[role, id_]
        if won >= MIN_WINS and won >= MIN_SHARE * count:
            roles[role].append(id_)
        elif role == "price" and count > MIN_WINS and won <= MAX_LOSER_SHARE * count:
            roles[NOT_PRICE].append(id_)
    if "price" not in roles:
        roles.pop(NOT_PRICE, None)
    return {
        role: ids if role == NOT_PRICE else ids[:MAX_FIELDS] for role, ids in sorted(roles.items())
    }
