"""Learn a site's templates from its pages."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from urllib.parse import urlsplit

from leadscrawl.html.document import Document
from leadscrawl.records.base import record_id
from leadscrawl.wrappers.clustering import group_pages
from leadscrawl.wrappers.compounds import inner_labels
from leadscrawl.wrappers.field_ids import name_variants
from leadscrawl.wrappers.invariants import PlacedPage, Unit, read_pages
from leadscrawl.wrappers.labelling import label_variants, variant_values
from leadscrawl.wrappers.landmarks import choose_landmarks
from leadscrawl.wrappers.merging import merge_pages
from leadscrawl.wrappers.model import Method, Node, Template
from leadscrawl.wrappers.placing import Slot, compile_nodes

MIN_PAGES = 2  # one page cannot show what varies
TEXT_BUDGET = 25_000  # text nodes merged for one template, which take about a second
ENOUGH_PAGES = 36  # likely to show twice a part that one page in ten has
MAX_PAGES = 60
QUIET_PAGES = 3
MIN_QUIET_TEXTS = 5  # a smaller part may be a button or a badge whose text will change
ALWAYS = 0.95  # a template's id is made from the fields that so many of its pages have


def learn_templates(documents: Sequence[Document]) -> list[Template]:
    """The template with the most pages comes first."""
    groups = group_pages(sorted(documents, key=lambda document: document.url))
    templates: dict[str, Template] = {}
    for group, landmarks in zip(groups, choose_landmarks(groups), strict=True):
        if len(group) < MIN_PAGES:
            continue
        nodes = _induce(_within_budget(group))
        if any(node.variant for node in nodes):
            chosen = next(i for i in _ids(nodes, len(templates)) if i not in templates)
            templates[chosen] = Template(
                id=chosen,
                pages=len(group),
                labelled_by=_method(nodes),
                landmarks=landmarks,
                nodes=tuple(nodes),
            )
    return list(templates.values())


def _within_budget(group: list[Document]) -> list[Document]:
    """Of heavy pages fewer are merged, and those with bounding boxes are always among them."""
    affordable = TEXT_BUDGET * len(group) // max(1, sum(len(page.texts) for page in group))
    drawn = sorted(group, key=lambda page: (page.capture.layout is None, _lot(page)))
    return sorted(drawn[: min(max(ENOUGH_PAGES, affordable), MAX_PAGES)], key=_lot)


def _lot(page: Document) -> str:
    """An order that depends neither on the host nor on which pages happened to be measured."""
    address = urlsplit(page.url)
    return record_id(address.path, address.query)


def _induce(documents: Sequence[Document]) -> list[Node]:
    nodes = merge_pages(documents)
    pages = read_pages(documents, compile_nodes(nodes)[0])
    invariants: dict[int, set[str]] = defaultdict(set)
    for page in pages:
        for unit in page.units:
            if unit.role == "invariant":
                invariants[unit.slot.index].add(unit.value)
    for index, texts in invariants.items():
        nodes[index] = nodes[index].model_copy(update={"invariants": tuple(sorted(texts))})
    values = variant_values(pages)
    for slot, named in name_variants(pages, label_variants(pages)).items():
        variant = named.model_copy(update={"inner_labels": inner_labels(values.get(slot, []))})
        nodes[slot.index] = nodes[slot.index].model_copy(update={"variant": variant})
    for slot, size in _quiet_sizes(nodes, pages).items():
        nodes[slot.index] = nodes[slot.index].model_copy(update={"quiet_size": size})
    return nodes


def _quiet_sizes(nodes: list[Node], pages: list[PlacedPage]) -> dict[Slot, int]:
    """Parts such as forms and side bars, which gave no field and no label on any page."""
    labels = {label.node for node in nodes if node.variant for label in node.variant.labels}
    busy: set[Slot] = set()
    for unit in (unit for page in pages for unit in page.units):
        slot: Slot | None = unit.slot
        if unit.slot.index in labels or (
            unit.role != "invariant" and unit.slot.node.form != "fixed"
        ):
            while slot is not None and slot not in busy:
                busy.add(slot)
                slot = slot.parent
    sizes: dict[Slot, int] = {}
    for page in pages[:QUIET_PAGES]:
        for slot, run in groupby(page.units, lambda unit: _outermost(unit.slot, busy)):
            units = list(run)
            if slot.node.form == "element" and slot not in busy and len(units) >= MIN_QUIET_TEXTS:
                sizes.setdefault(slot, _size_of(page, slot, units))
    return sizes


def _outermost(slot: Slot, busy: set[Slot]) -> Slot:
    while slot.parent is not None and slot.parent not in busy:
        slot = slot.parent
    return slot


def _size_of(page: PlacedPage, slot: Slot, units: list[Unit]) -> int:
    """With any punctuation at its ends, which is in no unit."""
    for element in page.first(units[0]).parent.iterancestors(slot.node.tag):
        start, end = page.document.span(element)
        if end >= units[-1].end:
            return end - start
    return units[-1].end - units[0].start


def _method(nodes: list[Node]) -> Method:
    methods = {label.method for node in nodes if node.variant for label in node.variant.labels}
    return "geometry" if "geometry" in methods else "structure"


def _ids(nodes: list[Node], number: int) -> list[str]:
    """The steadiest first: it is made from the path of the page's headline alone."""
    steady = [s for s in compile_nodes(nodes) if s.node.variant and s.node.share >= ALWAYS]
    headline = next((slot.path for slot in steady if "/h1/" in slot.path), None)
    paths = sorted({slot.path for slot in steady})
    choices = [[headline]] if headline else []
    return [record_id(*parts)[:8] for parts in (*choices, paths, [*paths, str(number)])]
