"""Shopify's and WooCommerce's exports, in which a variant's row leans on its product's."""

from collections.abc import Iterator
from dataclasses import replace

from leadscrawl.files import Cell
from leadscrawl.matching.tables import Line, Table
from leadscrawl.text import squash

_SHOPIFY_SHARED = ("title", "vendor", "type", "tags", "productcategory", "status")
_SHOPIFY_OWN = ("variantsku", "sku", "variantprice", "price", "option1value", "variantbarcode")
_WOO_SHARED = ("brands", "categories", "tags")


def one_line_a_product(table: Table) -> Table:
    """Each line complete in itself, and none for a picture or a parent. Other tables stay."""
    headings = {squash(heading): heading for heading in table.headings}
    if handle := headings.get("handle") or headings.get("urlhandle"):
        return replace(table, lines=list(_shopify(table, handle, headings)))
    if {"type", "parent", "name"} <= headings.keys():
        return replace(table, lines=list(_woocommerce(table, headings)))
    return table


def _shopify(table: Table, handle: str, headings: dict[str, str]) -> Iterator[Line]:
    firsts: dict[str, Line] = {}
    for line in table.lines:
        first = firsts.setdefault(line.text(handle), line) if handle in line.cells else line
        if first is line or any(headings.get(key) in line.cells for key in _SHOPIFY_OWN):
            cells = _inherited(first, _SHOPIFY_SHARED, headings) | line.cells
            yield Line(line.place, {h: c for h, c in cells.items() if c.text != "Default Title"})


def _woocommerce(table: Table, headings: dict[str, str]) -> Iterator[Line]:
    parents = {
        key: line
        for line in table.lines
        for key in (line.text(headings.get("sku")), f"id:{line.text(headings.get('id'))}")
    }
    sold_in_variants = {line.text(headings["parent"]) for line in table.lines} - {""}
    skipped = {id(parents[key]) for key in sold_in_variants & parents.keys()}
    for line in table.lines:
        if id(line) in skipped or "grouped" in line.text(headings["type"]):
            continue
        parent = line.text(headings["parent"])
        if parent and parent in parents:
            shared = _inherited(parents[parent], _WOO_SHARED, headings)
            name = _inherited(parents[parent], ("name",), headings)  # its own repeats the variant
            yield Line(line.place, shared | line.cells | name)
        else:  # a simple product's attributes describe it, and choose no variant
            cells = {h: c for h, c in line.cells.items() if parent or "value(s)" not in h}
            yield Line(line.place, cells)


def _inherited(line: Line, keys: tuple[str, ...], headings: dict[str, str]) -> dict[str, Cell]:
    return {
        headings[key]: line.cells[headings[key]] for key in keys if headings.get(key) in line.cells
    }
