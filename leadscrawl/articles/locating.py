"""Find the body on a page of an unknown site, by the votes of three readers."""

import re
from collections import Counter, defaultdict
from itertools import accumulate

from leadscrawl.articles.candidates import MIN_SCORE
from leadscrawl.articles.comments import Remark
from leadscrawl.articles.further_stories import further_stories, story_lines
from leadscrawl.articles.lines import MOSTLY, PROSE_SIZE, Line, line_span, lines_of
from leadscrawl.articles.outline import Outline
from leadscrawl.articles.part_roles import Roles, enclosing, is_named
from leadscrawl.articles.teachers import taught_lines
from leadscrawl.html.document import Document, Element

OWN = "page-rule"
# Trafilatura is right most often, but the other two together outvote it.
WEIGHTS = {"trafilatura": 0.45, "boilerpy3": 0.27, OWN: 0.28}
UNANIMOUS_SCORE = 0.9
STRAY_COST = 0.4  # of a line that nobody chose, against 1 for one that all did
STRAY_PROSE_COST = 0.3  # less, since in a long text each reader keeps other chapters
MARKED_COST = 0.05  # of a line that its role leaves out anyway
FRAGMENT_WEIGHT = 0.3  # of a chosen line that is no sentence, such as a byline
NAMED_WEIGHT = 2  # of prose in an element that is named as a body
DOUBTFUL_WEIGHT = 0.15  # of prose in a sidebar, a menu or above the headline
NAMED_SHARE = 0.85  # of the best element's worth, at which one named as a body wins
USUAL_SHARE = 0.1  # of the chosen text, for a shape to be the body's
_NUMBER = re.compile(r"\d+")
_MAX_LEVELS = 12  # from a paragraph up to the body's element
_STRUCTURE = frozenset({"li", "td", "th", "dd", "dt", "pre", "blockquote", "caption"})

Shape = tuple[object, ...]


def locate(document: Document, remarks: list[Remark]) -> Outline:
    """The body's element and lines, without the readers' `remarks`."""
    spoken = {line for remark in remarks for line in remark.lines} | story_lines(document)
    lines = [line for line in lines_of(document) if line not in spoken]
    others = [remark.element for remark in remarks] + further_stories(document)
    lessons = taught_lines(document, others)
    lessons[OWN] = _running_text(document, lines)
    total = sum(WEIGHTS[name] for name, chosen in lessons.items() if chosen) or 1
    votes = {
        line: sum(WEIGHTS[name] for name, chosen in lessons.items() if line in chosen) / total
        for line in lines
    }
    agreed = [line for line in lines if votes[line] > 0.5] or [n for n in lines if votes[n] > 0]
    roles = Roles(document, agreed)
    roles.trust_if_all_marked([line for line in agreed if line.is_prose])
    agreed = [line for line in agreed if not roles.of_line(line)] or agreed
    container = _container(document, agreed, votes, roles)
    roles.trust(container)
    start, end = line_span(document, container)
    body = _likely([n for n in lines if start <= n.index < end and not roles.of_line(n)], votes)
    return Outline(document, container, roles, body, *_credit(body, lessons), remarks=spoken)


def _credit(body: list[Line], lessons: dict[str, set[Line]]) -> tuple[str, float]:
    """The reader that counted most, and a confidence that grows as they agree."""
    size = sum(line.size for line in body) or 1
    support = {
        name: WEIGHTS[name] * sum(line.size for line in body if line in chosen) / size
        for name, chosen in lessons.items()
    }
    confidence = MIN_SCORE + (UNANIMOUS_SCORE - MIN_SCORE) * sum(support.values())
    return max(support, key=support.__getitem__), confidence


def _shape(line: Line) -> Shape:
    """The same for the paragraphs of one text, even when advertisements part them."""
    return tuple((e.tag, _NUMBER.sub("", e.get("class", ""))) for e in enclosing(line.block, 1))


def _running_text(document: Document, lines: list[Line]) -> set[Line]:
    """The lines of the shape that has the most prose, where names like "entry-content" help."""
    roles = Roles(document, ())
    headline = next((n.index for n in lines if n.tag == "h1" and n.text in document.title), 0)
    sizes: dict[Shape, float] = defaultdict(float)
    for line in lines:
        if line.linked < MOSTLY and not line.is_heading and 2 * line.size >= PROSE_SIZE:
            near = enclosing(line.block, 4)
            is_body = any(is_named(element, "body") for element in near[:3])
            is_doubtful = (
                line.index < headline
                or line.texts[0].navigation
                or line.texts[0].hidden
                or any(e in near or role == "comments" for role, e in roles.marks(line.block))
            )
            sizes[_shape(line)] += line.size * NAMED_WEIGHT**is_body * DOUBTFUL_WEIGHT**is_doubtful
    commonest = max(sizes, key=sizes.__getitem__, default=None)
    return {line for line in lines if line.linked < MOSTLY and _shape(line) == commonest}


def _container(
    document: Document, agreed: list[Line], votes: dict[Line, float], roles: Roles
) -> Element:
    """The element with the most chosen text and the least other text."""
    chosen = set(agreed)

    def gain(line: Line) -> float:
        if line not in votes or roles.of_line(line):
            return -MARKED_COST * line.size - 1
        if line in chosen:
            return (
                line.size
                * votes[line]
                * (1 if line.is_prose or line.ends_sentence else FRAGMENT_WEIGHT)
            )
        return line.size * (votes[line] - (STRAY_PROSE_COST if line.is_prose else STRAY_COST))

    sums = [0, *accumulate(map(gain, lines_of(document)))]

    def worth(element: Element) -> float:
        start, end = line_span(document, element)
        return sums[end] - sums[start]

    candidates = dict.fromkeys(e for line in agreed for e in enclosing(line.block, _MAX_LEVELS))
    boxes = [e for e in candidates if e.tag not in ("p", "ul", "ol", "li", "blockquote", "pre")]
    best = max(boxes, key=worth, default=document.root)
    named = [e for e in boxes if is_named(e, "body") and worth(e) >= NAMED_SHARE * worth(best) > 0]
    return max(named, key=worth, default=best)


def _likely(lines: list[Line], votes: dict[Line, float]) -> list[Line]:
    """The chosen lines, those that look like them, and the lists and headings among them."""
    shapes: Counter[Shape] = Counter()
    for line in lines:
        shapes[_shape(line)] += line.size * (votes[line] > 0.5)
    usual = {found for found, size in shapes.items() if size > USUAL_SHARE * shapes.total()}
    parents = {line.block.getparent() for line in lines if _shape(line) in usual}

    def belongs(line: Line) -> bool:
        if votes[line] >= WEIGHTS["trafilatura"] or _shape(line) in usual:
            return True
        around = enclosing(line.block, 4)
        is_structure = line.is_heading or any(e.tag in _STRUCTURE for e in around[:3])
        is_plain = len(around) > 2 and "class" not in around[1].attrib and line.ends_sentence
        if line.tag == "p" and not parents.isdisjoint(around[1 : 2 + is_plain]):
            return True
        return is_structure and line.linked < MOSTLY and not parents.isdisjoint(around)

    return [line for line in lines if belongs(line)]
