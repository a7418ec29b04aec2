"""Learn a site's templates from its pages."""

from collections import defaultdict
from collections.abc import Sequence

from leadscrawl.html.document import Document
from leadscrawl.records.base import record_id
from leadscrawl.wrappers.clustering import group_pages
from leadscrawl.wrappers.labelling import label_variants
from leadscrawl.wrappers.landmarks import choose_landmarks
from leadscrawl.wrappers.merging import merge_pages
from leadscrawl.wrappers.model import Method, Node, Template
from leadscrawl.wrappers.naming import name_variants
from leadscrawl.wrappers.placing import compile_nodes
from leadscrawl.wrappers.roles import read_pages

MIN_PAGES = 2  # one page cannot show what varies
TEXT_BUDGET = 25_000  # text nodes merged for one template, which take about a second
ENOUGH_PAGES = 36  # likely to show twice a part that one page in ten has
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
    drawn = sorted(group, key=lambda page: (page.capture.layout is None, record_id(page.url)))
    return drawn[: max(ENOUGH_PAGES, affordable)]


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
    for slot, variant in name_variants(pages, label_variants(pages)).items():
        nodes[slot.index] = nodes[slot.index].model_copy(update={"variant": variant})
    return nodes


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
