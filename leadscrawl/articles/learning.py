"""Learn where a site puts the parts of its articles (D5.4, section 3.3.2).

The teachers find the body on a few pages, and the page rules find the rest. A selector is kept
when it finds the same on the other pages, and text that repeats across pages is navigation.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, zip_longest

from leadscrawl.articles.authors import read_author
from leadscrawl.articles.body_learning import learn_body, learn_boxes
from leadscrawl.articles.candidates import Candidate, best
from leadscrawl.articles.cleaning import find_lead
from leadscrawl.articles.comment_learning import learn_comments
from leadscrawl.articles.dates import Notation, days_apart, find_dates
from leadscrawl.articles.lines import DETAILS_SIZE, lines_in, lines_of
from leadscrawl.articles.model import ArticleModel
from leadscrawl.articles.publication import FAR_SCORE, read_dates
from leadscrawl.articles.reading import ArticleReader, learned_outline
from leadscrawl.articles.selectors import Example, learn_selectors, select
from leadscrawl.articles.titles import read_title
from leadscrawl.html.document import Document, Element
from leadscrawl.text import squash
from leadscrawl.wrappers.model import Sample

MAX_PAGES = 30  # more add time and no knowledge
MIN_PAGES = 3  # with fewer, nothing can be told to repeat
REPEATED_SHARE = 0.5  # of the articles, for a line to be navigation
CONSTANT_SHARE = 0.8  # of the articles, for a date to be the site's and not theirs
MAX_NAVIGATION = 200  # lines kept in a model


def learn_articles(articles: Sequence[Sample], others: Sequence[Sample]) -> ArticleModel:
    """`others` are the site's pages that are no articles."""
    documents = _spread(articles)
    if len(documents) < MIN_PAGES:
        return ArticleModel()
    repeated = _repeated(documents)
    model = ArticleModel(pages=len(documents), month_first=_month_first(documents))
    comments, echoes, remarks = learn_comments(documents, model.month_first)
    body, lessons = learn_body(documents, remarks, repeated)
    model = _with(model, comments=comments, body=body, navigation=tuple(repeated | echoes))
    outlines = [o for d in documents if (o := learned_outline(d, model, remarks[d]))]
    model = _with(model, not_body=learn_boxes(outlines, lessons))
    readers = [ArticleReader(outline.document, model) for outline in outlines]
    model = _with(model, **_false_dates(readers, [s.document for s in others[:MAX_PAGES]]))
    for reader in readers:
        reader.model = model
    met = {line.wording for r in readers for line in lines_in(r.document, r.outline.container)}
    met |= {c.value for r in readers for c in r.titles if c.objection}
    return _with(
        model,
        title=_learn_title(readers),
        date=_learn_date(readers),
        author=_learn_author(readers),
        lead=_learn_lead(readers),
        navigation=tuple(sorted(repeated & met | echoes)[:MAX_NAVIGATION]),
    )


def _with(model: ArticleModel, **changes: object) -> ArticleModel:
    return ArticleModel.model_validate(model.model_dump() | changes)


def _spread(articles: Sequence[Sample]) -> list[Document]:
    """Each template in turn, and an article only once though it has several addresses."""
    by_template: dict[str | None, list[Document]] = {}
    seen = set()
    for sample in articles:
        document = sample.document
        longest = sorted(document.texts, key=lambda text: -len(text.value))[:20]
        if (key := (document.title, *(text.value for text in longest))) not in seen:
            seen.add(key)
            template = sample.match.template.id if sample.match else None
            by_template.setdefault(template, []).append(document)
    groups = sorted(by_template.values(), key=len, reverse=True)
    return list(filter(None, chain.from_iterable(zip_longest(*groups))))[:MAX_PAGES]


def _repeated(documents: list[Document]) -> frozenset[str]:
    counts = Counter(w for d in documents for w in {line.wording for line in lines_of(d)})
    least = max(REPEATED_SHARE * len(documents), MIN_PAGES)
    return frozenset(
        w for w, count in counts.items() if count >= least and any(map(str.isalpha, w))
    )


def _month_first(documents: list[Document]) -> bool | None:
    short = {
        n.text
        for d in documents
        for n in lines_of(d)
        if n.size <= DETAILS_SIZE and not n.ends_sentence
    }
    proofs = Counter(w.month_first for text in short for w in find_dates(text, Notation()))
    return None if proofs[True] == proofs[False] else proofs[True] > proofs[False]


def _false_dates(readers: list[ArticleReader], others: list[Document]) -> dict[str, object]:
    """A generator's build time in markup, and today's date in the site's header.

    A day's news shares its day, but not the second, and not its place with the other pages.
    """
    found = [(reader, reader.dates().published) for reader in readers]
    least = max(CONSTANT_SHARE * len(readers), MIN_PAGES)
    moments = Counter(
        c.value
        for _, cs in found
        if (c := best(c for c in cs if not c.is_shown))
        and "T" in c.value
        and "T00:00" not in c.value
    )
    shown = [(r, c) for r, cs in found if (c := best(c for c in cs if c.is_shown))]
    day, count = next(iter(Counter(c.value for _, c in shown).most_common(1)), ("", 0))
    not_date: tuple[str, ...] = ()
    if count >= least:
        examples = [_date_example(r, [c], day) for r, c in shown if c.value == day]
        not_date = tuple(
            selector
            for selector in learn_selectors(examples)
            if others
            and 2 * sum(_shows(d, selector, day, readers[0].notation) for d in others) > len(others)
        )
    return {"dates_declared": max(moments.values(), default=0) < least, "not_date": not_date}


def _shows(document: Document, selector: str, day: str, notation: Notation) -> bool:
    found = select(document.root, selector)
    read = (
        read_dates(document, found[0], notation, "wrapper", 1).published if len(found) == 1 else []
    )
    return any(candidate.value == day for candidate in read)


def _learn_title(readers: list[ArticleReader]) -> tuple[str, ...]:
    examples = []
    for reader in readers:
        if (winner := best(reader.titles)) and winner.is_shown:
            examples.append(
                _text_example(
                    reader,
                    [winner],
                    winner.value,
                    lambda r, e: read_title(r.document, e, r.outline.roles),
                )
            )
    return learn_selectors(examples, len(readers))


def _learn_author(readers: list[ArticleReader]) -> tuple[str, ...]:
    examples = []
    for reader in readers:
        candidates = reader.authors()
        if winner := best(candidates):
            examples.append(
                _text_example(
                    reader, candidates, winner.value, lambda r, e: read_author(r.document, e)
                )
            )
    return learn_selectors(examples, len(readers))


def _learn_date(readers: list[ArticleReader]) -> tuple[str, ...]:
    found = [(reader, reader.dates().published) for reader in readers]
    winners = [(r, cs, winner) for r, cs in found if (winner := best(cs))]
    if 2 * len(winners) < len(readers):
        # A place far from the title dates the articles if it gives most of them their own day.
        far = [(r, cs, winner) for r, cs in found if (winner := best(cs, FAR_SCORE / 2))]
        if 2 * len({winner.value[:10] for _, _, winner in far}) > len(readers):
            winners = far
    return learn_selectors([_date_example(r, cs, w.value) for r, cs, w in winners], len(readers))


def _learn_lead(readers: list[ArticleReader]) -> tuple[str, ...]:
    leads = [(r, lead.block) for r in readers if (lead := find_lead(r.outline))]
    examples = [
        Example(r.document.root, block, lambda e, block=block: e is block) for r, block in leads
    ]
    return learn_selectors(examples, len(readers))


def _text_example(
    reader: ArticleReader,
    candidates: list[Candidate],
    value: str,
    read: Callable[[ArticleReader, Element], str | None],
) -> Example:
    wanted = squash(value)
    shown = best((c for c in candidates if c.is_shown and squash(c.value) == wanted), 0)
    return Example(
        reader.document.root,
        shown and shown.element,
        lambda e: squash(read(reader, e) or "") == wanted,
    )


def _date_example(reader: ArticleReader, candidates: list[Candidate], value: str) -> Example:
    def agrees(candidate: Candidate) -> bool:
        return days_apart(candidate.value, value) <= 1  # markup may be in another time zone

    def is_right(element: Element) -> bool:
        found = read_dates(reader.document, element, reader.notation, "wrapper", 1).published
        return any(map(agrees, found[:1]))

    shown = best((c for c in candidates if c.is_shown and agrees(c)), 0)
    return Example(reader.document.root, shown and shown.element, is_right)
