"""Learn which element holds the body, from the teachers' lessons on a few pages."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from operator import is_
from statistics import fmean

from leadscrawl.articles.comments import Remark
from leadscrawl.articles.lines import Line, holds, lines_in, lines_of
from leadscrawl.articles.locating import locate
from leadscrawl.articles.model import ArticleModel
from leadscrawl.articles.outline import Outline
from leadscrawl.articles.page import learned_outline
from leadscrawl.articles.part_roles import enclosing, is_named
from leadscrawl.articles.selectors import (
    MAX_LAYOUTS,
    KnownValue,
    firmness,
    learn_selectors,
    proposals,
    select,
    step_of,
)
from leadscrawl.html.document import Document, Element

FIRST_LESSONS = 6  # pages that the teachers read
LATER_LESSONS = 3  # for each further layout
MIN_FIT = 0.7  # between a selector's text and the teachers'
TOLERANCE = 0.015  # of fit, within which the teachers cannot tell two elements apart
BOX_SHARE = 0.6  # of the pages, for an element to be the template's own
MAX_TAUGHT_SHARE = 0.25  # of a box's text that the teachers may have taken for body

_MAX_LEVELS = 8  # from a paragraph up to the body's element

Lessons = dict[Document, Outline]


def learn_body(
    documents: list[Document], remarks: Mapping[Document, list[Remark]], repeated: frozenset[str]
) -> tuple[tuple[str, ...], Lessons]:
    """A selector of the body for each of the site's layouts, and what the teachers found."""
    selectors: list[str] = []
    lessons: Lessons = {}
    left = documents
    while len(left) > 1 and len(selectors) < MAX_LAYOUTS:
        pupils = _pupils(left, remarks, repeated, LATER_LESSONS if selectors else FIRST_LESSONS)
        for document in pupils:
            if document not in lessons:
                lessons[document] = outline = locate(document, remarks[document])
                outline.lines = [n for n in outline.lines if n.wording not in repeated]
        taught = [lessons[document] for document in pupils if lessons[document].lines]
        selector = _best_selector(taught, left, remarks, repeated) or _named_selector(left)
        if selector is None:
            break
        selectors.append(selector)
        left = [document for document in left if not select(document.root, selector, 1)]
    return tuple(selectors), lessons


def learn_boxes(
    outlines: list[Outline], lessons: Lessons, repeated: frozenset[str]
) -> tuple[str, ...]:
    """Named elements in most bodies, whose text differs by page and which the teachers left out."""
    pages: Counter[str] = Counter()
    seen: Counter[str] = Counter()
    taught: Counter[str] = Counter()
    for outline in outlines:
        lesson = lessons.get(outline.document)
        chosen = set(lesson.lines) if lesson else set()
        steps = set()
        for line in outline.lines:
            if line.wording in repeated or line.tag == "pre":
                continue
            for step in _boxes(line, outline.container):
                steps.add(step)
                seen[step] += line.size * (lesson is not None)
                taught[step] += line.size * (line in chosen)
        pages.update(steps)
    common = (step for step, count in pages.items() if count >= BOX_SHARE * len(outlines))
    return tuple(sorted(step for step in common if taught[step] < MAX_TAUGHT_SHARE * seen[step]))


def _boxes(line: Line, container: Element) -> list[str]:
    around = enclosing(line.block, _MAX_LEVELS)
    inner = around[: around.index(container)] if container in around else []
    return [step for step in map(step_of, inner) if not step.isalnum() and step != "*"]


def _pupils(
    documents: list[Document],
    remarks: Mapping[Document, list[Remark]],
    repeated: frozenset[str],
    count: int,
) -> list[Document]:
    """Teachers go astray on short posts, so they get pages with much text of their own."""

    def own_prose(document: Document) -> int:
        spoken = {line for remark in remarks[document] for line in remark.lines}
        lines = (n for n in lines_of(document) if n.is_prose and n not in spoken)
        return sum(line.size for line in lines if line.wording not in repeated)

    sizes = {document: own_prose(document) for document in documents}
    longer = sorted(sizes.values(), reverse=True)[: max(count, len(sizes) // 2)]
    return [document for document in documents if sizes[document] >= longer[-1]][:count]


def _best_selector(
    taught: list[Outline],
    documents: list[Document],
    remarks: Mapping[Document, list[Remark]],
    repeated: frozenset[str],
) -> str | None:
    containers = [outline.container for outline in taught]
    parents = [outer for container in containers for outer in enclosing(container, 1)[1:]]
    cores = [_core(outline) for outline in taught]
    fits: dict[str, float] = {}
    for selector in dict.fromkeys(proposals(containers) + proposals(parents) + proposals(cores)):
        model = ArticleModel(body=(selector,), navigation=tuple(repeated))
        found = [(o, learned_outline(o.document, model, remarks[o.document])) for o in taught]
        each = [_fit(lesson, outline) for lesson, outline in found if outline]
        if len(each) > 1 and fmean(each) >= MIN_FIT:
            fits[selector] = sum(each) / len(taught)
    closest = [selector for selector, fit in fits.items() if fit >= max(fits.values()) - TOLERANCE]
    return max(closest, key=lambda selector: _merit(selector, documents), default=None)


def _named_selector(documents: list[Document]) -> str | None:
    """Where posts are too short for the teachers, the theme may still name their element."""
    examples = []
    for document in documents:
        boxes = document.root.iter("div", "section", "article")
        named = [box for box in boxes if is_named(box, "body")]
        if len(named) == 1:
            examples.append(KnownValue(document.root, named[0], partial(is_, named[0])))
    is_usual = len(examples) >= BOX_SHARE * len(documents)
    return next(iter(learn_selectors(examples)), None) if is_usual else None


def _core(outline: Outline) -> Element:
    """The smallest box around the running text, without the title that teachers take too."""
    prose = [line for line in outline.lines if line.is_prose]
    around = enclosing(prose[0].block, _MAX_LEVELS) if prose else []
    boxes = (e for e in around if e.tag != "p" and holds(outline.document, e, prose[-1].texts[0]))
    return next(boxes, outline.container)


def _fit(lesson: Outline, outline: Outline) -> float:
    """Counts only running text as missed, since teachers often take the title and byline too."""
    given = {line for line in outline.lines if line.wording not in outline.repeated}
    wanted = {line for line in lesson.lines if line.is_prose or line.ends_sentence or line in given}
    shared, either = (
        sum(line.size for line in lines) for lines in (given & wanted, given | wanted)
    )
    return 2 * shared / (shared + either) if either else 0


def _merit(selector: str, documents: list[Document]) -> tuple[int, ...]:
    """Of equally fitting selectors, the one that finds one tight element on the most pages."""
    found = [(d, elements) for d in documents if (elements := select(d.root, selector, 2))]
    return (
        len(found),
        is_named(found[0][1][0], "body"),
        -sum(len(lines_in(document, elements[0])) for document, elements in found),
        all(len(elements) == 1 for _, elements in found),
        *firmness(selector),
    )
