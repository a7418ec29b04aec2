"""One product of the catalogue, with every shop's offer of it."""

from dataclasses import replace

from leadscrawl.records.catalogue import CatalogueProduct
from leadscrawl.reports.judged_offers import MISSING, UNSURE
from leadscrawl.store.query import Row
from leadscrawl.web import wording
from leadscrawl.web.controls import Button, Field
from leadscrawl.web.panels import EmptyState, Facts, Form, KeyFigure, Table, View, result_source
from leadscrawl.web.view_request import NotFoundError, ViewRequest


def own_product(ask: ViewRequest, name: str) -> View:
    """The catalogue's product with the id `name`. A wrong match is rejected here."""
    own = ask.store.get(CatalogueProduct, name)
    if own is None:
        raise NotFoundError("Your catalogue has no such product. Choose one under Position.")
    then = ask.whole.changed(until=ask.scope.filters.until, products=(name,))
    compared = ask.report("compare", then, by="offer")
    listed = [row for row in compared if row["status"] != MISSING]
    lacking = [ask.label(row["site"]) for row in compared if row["status"] == MISSING]
    notes = [note for note in compared.notes if "rate" in note]

    def buttons(row: Row) -> list[Button]:
        pair = {"one": name, "other": row["product"]}
        same = Button("It is mine", "decide-match", pair | {"same": "yes"})
        other = Button("Not this product", "decide-match", pair | {"same": "no"}, "quiet")
        return [same, other] if row["status"] == UNSURE else [other]

    panels = [
        Table(
            id="offers",
            title="In the shops",
            source=result_source(replace(compared, rows=listed, notes=notes), "over_reference"),
            columns="site price over_reference reference status availability price_seen_at "
            "snapshot",
            headings={"site": "Shop"},
            macros={"site": "seller_at"},
            row_buttons=buttons,
            row_link=lambda row: ask.product(row["product"]),
            empty=EmptyState("Found in no shop", "No crawled product is known to be this one."),
        ),
        Facts(id="facts", title="In your catalogue", figures=_facts(own, lacking), width="half"),
        Form(
            id="add",
            title="A listing is missing",
            about="If a crawled page shows this product, give its address.",
            fields=[Field("other", "Address", kind="wide", placeholder="https://shop.example/…")],
            submits=[Button("It is this product", "decide-match", {"one": name, "same": "yes"})],
            width="half",
        ),
    ]
    title = " ".join(filter(None, (own.name, own.variant)))
    return View(title=title, about="One of your products, in every shop.", panels=panels)


def _facts(own: CatalogueProduct, lacking: list[str]) -> list[KeyFigure]:
    facts = [("Brand", own.brand), ("SKU", own.sku), ("GTIN", own.gtin), ("MPN", own.mpn)]
    facts += [(wording.term(f"{p['kind']} price"), wording.reference(p)) for p in own.references]
    facts += [*(own.own or {}).items(), ("Not found at", ", ".join(lacking))]
    return [KeyFigure(label, value) for label, value in facts if value]
