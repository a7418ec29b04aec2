"""Find the body on a page of an unknown site, by the votes of three readers."""

from collections import Counter
from itertools import accumulate

from leadscrawl.articles.comments import Remark
from leadscrawl.articles.lines import MOSTLY, PROSE_SIZE, Line, line_span, lines_of
from leadscrawl.articles.outline import Outline
from leadscrawl.articles.roles import Roles, enclosing, is_named
from leadscrawl.articles.teachers import taught_lines
from leadscrawl.html.document import Document, Element

OWN = "page-rule"
# Trafilatura is right most often, but the other two together outvote it.
WEIGHTS = {"trafilatura": 0.45, "boilerpy3": 0.27, OWN: 0.28}
STRAY_COST = 0.5  # of a line that nobody chose, against 1 for one that all did
_MAX_LEVELS = 12  # from a paragraph up to the body's element
_STRUCTURE = frozenset({"li", "td", "th", "dd", "dt", "pre", "blockquote", "caption"})

Shape = tuple[object, ...]


def locate(document: Document, remarks: list[Remark]) -> tuple[Outline, dict[str, set[Line]]]:
    """The outline, and the lines that each reader chose."""
    spoken = {line for remark in remarks for line in remark.lines}
    without = [e for remark in remarks if (e := remark.places["item"]) is not None]
    lines = [line for line in lines_of(document) if line not in spoken]
    lessons = taught_lines(document, without) | {OWN: _running_text(document, lines)}
    total = sum(WEIGHTS[name] for name, chosen in lessons.items() if chosen) or 1
    votes = {
        line: sum(WEIGHTS[name] for name, chosen in lessons.items() if line in chosen) / total
        for line in lines
    }
    agreed = [line for line in lines if votes[line] > 0.5] or [n for n in lines if votes[n] > 0]
    roles = Roles(document, agreed)
    agreed = [line for line in agreed if not roles.of_line(line)] or agreed
    container = _container(document, agreed, votes, roles)
    roles.trust(container)
    start, end = line_span(document, container)
    inside = [n for n in lines if start <= n.index < end and not roles.of_line(n)]
    return Outline(document, container, roles, _likely(inside, votes), remarks=spoken), lessons


def shape(line: Line) -> Shape:
    """The same for the paragraphs of one text, even when advertisements part them."""
    return tuple((e.tag, e.get("class")) for e in enclosing(line.block, 1))


def _running_text(document: Document, lines: list[Line]) -> set[Line]:
    """The lines of the shape that has the most prose, where names like "entry-content" help."""
    roles = Roles(document, ())
    sizes: Counter[Shape] = Counter()
    for line in lines:
        if line.linked < MOSTLY and not line.is_heading and 2 * line.size >= PROSE_SIZE:
            is_body = any(is_named(e, "body") for e in enclosing(line.block, 2))
            is_doubtful = line.texts[0].navigation or line.texts[0].hidden
            near = set(enclosing(line.block, 4))
            is_doubtful |= any(e in near or r == "comments" for r, e in roles.marks(line.block))
            sizes[shape(line)] += line.size * (6 if is_body else 3) // (6 if is_doubtful else 1)
    commonest = [found for found, _ in sizes.most_common(1)]
    return {line for line in lines if line.linked < MOSTLY and shape(line) in commonest}


def _container(
    document: Document, agreed: list[Line], votes: dict[Line, float], roles: Roles
) -> Element:
    """The element with the most chosen text and the least other text."""
    chosen = set(agreed)

    def gain(line: Line) -> float:
        if line not in votes or roles.of_line(line):
            return -0.05 * line.size - 1  # it is left out anyway
        if line in chosen:
            return line.size * votes[line] * (1 if line.is_prose or line.ends_sentence else 0.3)
        return line.size * (votes[line] - STRAY_COST * 0.8)

    sums = [0, *accumulate(map(gain, lines_of(document)))]

    def worth(element: Element) -> float:
        start, end = line_span(document, element)
        return sums[end] - sums[start]

    candidates = dict.fromkeys(e for line in agreed for e in enclosing(line.block, _MAX_LEVELS))
    boxes = [e for e in candidates if e.tag not in ("p", "ul", "ol", "li", "blockquote", "pre")]
    best = max(boxes, key=worth, default=document.root)
    named = [e for e in boxes if is_named(e, "body") and worth(e) >= 0.85 * worth(best) > 0]
    return max(named, key=worth, default=best)


def _likely(lines: list[Line], votes: dict[Line, float]) -> list[Line]:
    """The chosen lines, those that look like them, and the lists and headings among them."""
    shapes: Counter[Shape] = Counter()
    for line in lines:
        shapes[shape(line)] += line.size * (votes[line] > 0.5)
    usual = {found for found, size in shapes.items() if 10 * size > shapes.total()}
    parents = {line.block.getparent() for line in lines if shape(line) in usual}

    def belongs(line: Line) -> bool:
        if votes[line] >= WEIGHTS["trafilatura"] or shape(line) in usual:
            return True
        around = enclosing(line.block, 4)
        is_structure = line.is_heading or any(e.tag in _STRUCTURE for e in around[:2])
        if line.block.tag == "p" and line.block.getparent() in parents:
            return True
        return is_structure and line.linked < MOSTLY and not parents.isdisjoint(around)

    return [line for line in lines if belongs(line)]
