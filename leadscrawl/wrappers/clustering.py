"""Group a site's pages by template.

Headers and footers say nothing about a page's template, and may be most of the page. So pages are
compared only by the elements that lead to text of their own.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from leadscrawl.html.document import Document, Element
from leadscrawl.wrappers.marks import USUAL, names_of

if TYPE_CHECKING:
    import numpy as np

SITE_WIDE = 0.6  # a text on this share of the pages is not a page's own
ONE_OFF = 0.4  # the weight of what only one page has, which is often an author's own markup
# Mean likenesses of two groups. Between the first and the last, their differences are examined.
SURELY_SAME = 0.8
LIKELY_SAME = 0.62
SURELY_OTHER = 0.45
EXCLUSIVE = 0.2  # templates differ if each has this share of parts that the other never has

Trait = tuple[int, str]  # a path of tags, by its number, and a class or id


@dataclass(slots=True)
class _Outline:
    traits: set[Trait]
    body: set[Trait]  # the classes of <body>, where many platforms name the template
    headline: int | None  # the path of its <h1>


def group_pages(documents: Sequence[Document]) -> list[list[Document]]:
    """The largest group first."""
    spread = Counter(value for d in documents for value in {text.value for text in d.texts})
    limit = max(2.0, SITE_WIDE * len(documents))
    common = {value for value, pages in spread.items() if pages >= limit}
    paths: dict[tuple[int, str], int] = {}
    groups = _agglomerate([_outline(document, common, paths) for document in documents])
    return [[documents[i] for i in group] for group in sorted(groups, key=len, reverse=True)]


def _outline(document: Document, common: set[str], paths: dict[tuple[int, str], int]) -> _Outline:
    body = {(0, name) for name in names_of(document.root.find("body"))}
    outline = _Outline(set(), body, None)
    seen: dict[Element | None, int] = {None: 0}
    for text in document.texts:
        if text.value in common and (text.block.tag != "h1" or text.link is not None):
            continue
        element: Element | None = text.block
        chain = []
        while element is not None and element not in seen:
            chain.append(element)
            element = element.getparent()
        path = seen[element]
        for element in reversed(chain):
            path = seen[element] = paths.setdefault((path, str(element.tag)), len(paths) + 1)
            outline.traits.update([(path, name) for name in ("", *names_of(element))])
            if element.tag == "h1" and outline.headline is None:
                outline.headline = path
    return outline


def _likeness(outlines: list[_Outline]) -> "np.ndarray":
    """The cosine of each two pages' traits."""
    import numpy as np

    spread = Counter(trait for outline in outlines for trait in outline.traits)
    columns = {t: i for i, t in enumerate(t for t, pages in spread.items() if pages > 1)}
    matrix = np.zeros((len(outlines), len(columns)), dtype=np.float32)
    sizes = []
    for row, outline in enumerate(outlines):
        shared = [columns[trait] for trait in outline.traits if trait in columns]
        matrix[row, shared] = 1
        own = sum(t not in columns and not t[1].startswith("#") for t in outline.traits)
        sizes.append(max(1, len(shared) + ONE_OFF * own))
    likeness: np.ndarray = (matrix @ matrix.T) / np.sqrt(np.outer(sizes, sizes))
    return likeness


def _agglomerate(outlines: list[_Outline]) -> list[list[int]]:
    """Average linkage."""
    import numpy as np

    likeness = _likeness(outlines)
    groups = {i: [i] for i in range(len(outlines))}
    refused = np.eye(len(outlines), dtype=bool)
    while len(groups) > 1:
        open_pairs = np.where(refused, 0, likeness)
        kept, joined = sorted(divmod(int(open_pairs.argmax()), len(likeness)))
        if (mean := float(open_pairs[kept, joined])) < SURELY_OTHER:
            break
        one, other = ([outlines[i] for i in groups[group]] for group in (kept, joined))
        if mean < SURELY_SAME and not _differ_by_options(one, other, mean):
            refused[kept, joined] = refused[joined, kept] = True
            continue
        merged = np.average(likeness[[kept, joined]], 0, [len(one), len(other)])
        likeness[kept] = likeness[:, kept] = merged
        refused[kept] = refused[:, kept] = refused[kept] & refused[joined]
        refused[joined] = refused[:, joined] = refused[kept, kept] = True
        groups[kept] += groups.pop(joined)
    return [sorted(group) for group in groups.values()]


def _differ_by_options(one: list[_Outline], other: list[_Outline], likeness: float) -> bool:
    """Reviews or related products add to a template. Another template also takes parts away."""
    headlines = [{outline.headline for outline in group} for group in (one, other)]
    same_headline = bool(headlines[0] & headlines[1] - {None})
    if not same_headline and (likeness < LIKELY_SAME or headlines[0].isdisjoint(headlines[1])):
        return False
    bodies = _exclusive([o.body for o in one], [o.body for o in other])
    if min(count for count, _ in bodies) > 1:
        return False
    parts = _exclusive([o.traits for o in one], [o.traits for o in other])
    least = min(count / max(1, usual) for count, usual in parts)
    return least < (EXCLUSIVE if likeness >= LIKELY_SAME else EXCLUSIVE / 4)


def _exclusive(one: list[set[Trait]], other: list[set[Trait]]) -> list[tuple[int, int]]:
    """For each group: how many of its usual traits the other lacks, and of how many."""
    spreads = [
        (Counter(t for traits in group for t in traits), len(group)) for group in (one, other)
    ]
    found = []
    for (own, size), (others, other_size) in (spreads, spreads[::-1]):
        usual = [trait for trait, pages in own.items() if pages >= USUAL * size]
        found.append((sum(others[t] <= (1 - USUAL) * other_size for t in usual), len(usual)))
    return found
