"""CSS selectors that find the same part on each page of a site."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from parsel import Selector

from leadscrawl.articles.part_roles import enclosing
from leadscrawl.html.document import Element

MAX_STEPS = 5
MAX_CLASSES = 3  # in one step
MAX_EXAMPLES = 40
MAX_LAYOUTS = 3  # selectors for one field
MIN_HITS = 2  # one page proves no rule
MIN_SUPPORT = 0.15  # of the site's articles, below which a find is the page rules' own error
MIN_PRECISION = 0.8  # of the pages on which a selector finds anything
STABLE_SHARE = 0.8  # of the examples that must have a class name, or it tells of one page only

_PLAIN = re.compile(r"[A-Za-z][A-Za-z_-]*(?:\d\d?[A-Za-z_-]*)?")
_NUMBERED = re.compile(r"([A-Za-z][A-Za-z_-]*)\d+")
_TAG = re.compile(r"[a-z][a-z0-9-]*")
# What WordPress and Drupal say of a post or a comment, and of the next one differently.
_PASSING = re.compile(
    r"(?:tag|category|format|status|has|author|depth|thread|byuser)(?:-|$)(?<!author)|(?:odd|even|alt|first|last|parent)$"
)


@dataclass(frozen=True, slots=True)
class KnownValue:
    """A page on which a field's value is known."""

    root: Element
    element: Element | None  # that shows the value, if the rules found one
    is_right: Callable[[Element], bool]


def select(root: Element, selector: str, limit: int | None = None) -> list[Element]:
    """The first `limit` elements of a CSS selector, in page order. `root` may be its first step."""
    found = Selector(root=root, type="html").css(selector)[:limit]
    return [match.root for match in found if isinstance(match.root, Element)]


def learn_selectors(examples: Sequence[KnownValue], pages: int = 0) -> tuple[str, ...]:
    """The selector that is right on the most pages, then one for the pages that it misses."""
    learned: list[str] = []
    while len(learned) < MAX_LAYOUTS:
        shown = [example.element for example in examples if example.element is not None]
        ranked = [(_merit(selector, examples), selector) for selector in proposals(shown)]
        (hits, *_), selector = max(ranked, key=lambda pair: pair[0], default=((0,), ""))
        if hits < max(MIN_HITS, MIN_SUPPORT * pages):
            break
        learned.append(selector)
        examples = [example for example in examples if not select(example.root, selector, 1)]
    return tuple(learned)


def firmness(selector: str) -> tuple[bool, int]:
    """Two named steps outlive small changes to a page, and find nothing after a redesign."""
    named = sum(not step.isalnum() for step in selector.split(" > "))
    return ":nth" not in selector, min(named, 2)


def _merit(selector: str, examples: Sequence[KnownValue]) -> tuple[int, ...]:
    found = [(example, select(example.root, selector, 2)) for example in examples]
    verdicts = [example.is_right(elements[0]) for example, elements in found if elements]
    hits = sum(verdicts) if sum(verdicts) >= MIN_PRECISION * len(verdicts) else 0
    is_unique = all(len(elements) <= 1 for _, elements in found)
    return hits, -len(verdicts), is_unique, *firmness(selector)


def proposals(examples: Sequence[Element], steps: int = MAX_STEPS) -> list[str]:
    """Selectors for the commonest kinds of the examples, from short to long."""
    chains = [enclosing(example, steps - 1) for example in examples[:MAX_EXAMPLES]]
    tags = Counter((level, e.tag) for chain in chains for level, e in enumerate(chain))
    marks = Counter(
        (level, e.tag, mark)
        for chain in chains
        for level, e in enumerate(chain)
        for mark in _marks(e)
    )
    votes: Counter[str] = Counter()
    for chain in chains:
        path = []
        for level, element in enumerate(chain):
            least = STABLE_SHARE * tags[level, element.tag]
            stable = [m for m in _marks(element) if marks[level, element.tag, m] >= least]
            path.append(_tag(element) + "".join(stable[:MAX_CLASSES]))
        votes.update(_variants(chain, path))
    return sorted((s for s, _ in votes.most_common(4 * steps)), key=lambda s: (len(s), s))


def _variants(chain: list[Element], path: list[str]) -> Iterator[str]:
    for count in range(1, len(path) + 1):
        yield " > ".join(reversed(path[:count]))
    for level in range(min(len(path), 2)):
        placed = list(path)
        if _tag(chain[level]) != "*":
            earlier = len(list(chain[level].itersiblings(_tag(chain[level]), preceding=True)))
            placed[level] += f":nth-of-type({earlier + 1})"
            yield " > ".join(reversed(placed))


def _tag(element: Element) -> str:
    return str(element.tag) if _TAG.fullmatch(str(element.tag)) else "*"


def _marks(element: Element) -> list[str]:
    if element.tag in ("html", "body"):
        return []
    identifier = element.get("id", "")
    marks = []
    if numbered := _NUMBERED.fullmatch(identifier):
        marks.append(f'[id^="{numbered[1]}"]')
    elif _PLAIN.fullmatch(identifier):
        marks.append(f"#{identifier}")
    names = dict.fromkeys(element.get("class", "").split()[: 4 * MAX_CLASSES])
    marks += [f".{name}" for name in names if _PLAIN.fullmatch(name) and not _PASSING.match(name)]
    return marks + ['[rel~="author"]'] * ("author" in element.get("rel", "").split())


def step_of(element: Element) -> str:
    """A selector for the element alone, by its first name."""
    return _tag(element) + "".join(_marks(element)[:1])
