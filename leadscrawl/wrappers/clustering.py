"""Group a site's pages by template.

Headers and footers say nothing about a page's template, and may be most of the page. So pages are
compared only by the elements that lead to text of their own.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from leadscrawl.html.document import Document, Element
from leadscrawl.wrappers.marks import names_of

SITE_WIDE = 0.6  # a text on this share of the pages is not a page's own
SAME_TEMPLATE = 0.55  # the mean likeness at which two groups of pages are joined


def group_pages(documents: Sequence[Document]) -> list[list[Document]]:
    """The largest group first."""
    spread = Counter(value for d in documents for value in {text.value for text in d.texts})
    limit = max(2.0, SITE_WIDE * len(documents))
    common = {value for value, pages in spread.items() if pages >= limit}
    paths: dict[tuple[int, str], int] = {}
    traits = [_traits(document, common, paths) for document in documents]
    groups = _agglomerate(_likeness(traits))
    return [[documents[i] for i in group] for group in sorted(groups, key=len, reverse=True)]


def _traits(
    document: Document, common: set[str], paths: dict[tuple[int, str], int]
) -> set[tuple[int, str]]:
    """The tag path of each element above the page's own texts, alone and with each name."""
    traits: set[tuple[int, str]] = set()
    seen: dict[Element | None, int] = {None: 0}
    for text in document.texts:
        if text.value in common:
            continue
        element: Element | None = text.block
        chain = []
        while element is not None and element not in seen:
            chain.append(element)
            element = element.getparent()
        path = seen[element]
        for element in reversed(chain):
            path = seen[element] = paths.setdefault((path, element.tag), len(paths) + 1)
            traits.add((path, ""))
            traits.update([(path, name) for name in names_of(element)])
    return traits


def _likeness(traits: list[set[tuple[int, str]]]) -> np.ndarray:
    spread = Counter(trait for page in traits for trait in page)
    columns = {t: i for i, t in enumerate(t for t, pages in spread.items() if pages > 1)}
    matrix = np.zeros((len(traits), len(columns)), dtype=np.float32)
    for row, page in enumerate(traits):
        matrix[row, [columns[trait] for trait in page if trait in columns]] = 1
    sizes = np.sqrt([max(1, len(page)) for page in traits])
    return (matrix @ matrix.T) / np.outer(sizes, sizes)


def _agglomerate(likeness: np.ndarray) -> list[list[int]]:
    """Average linkage."""
    groups = {i: [i] for i in range(len(likeness))}
    np.fill_diagonal(likeness, -np.inf)
    while len(groups) > 1:
        kept, joined = sorted(divmod(int(likeness.argmax()), len(likeness)))
        if likeness[kept, joined] < SAME_TEMPLATE:
            break
        weights = [len(groups[kept]), len(groups[joined])]
        likeness[kept] = likeness[:, kept] = np.average(likeness[[kept, joined]], 0, weights)
        likeness[joined] = likeness[:, joined] = -np.inf
        groups[kept] += groups.pop(joined)
    return [sorted(group) for group in groups.values()]
