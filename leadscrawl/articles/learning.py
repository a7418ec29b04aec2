"""Learn where a site puts the parts of its articles (D5.4, section 3.3.2).

The teachers find the body on a few pages, and the page rules find the rest. A selector is kept
when it finds the same on the other pages, and text that repeats across pages is navigation.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, zip_longest
from operator import is_

from leadscrawl.articles.authors import lone_author
from leadscrawl.articles.body_learning import learn_body, learn_boxes
from leadscrawl.articles.candidates import ValueCandidate, best
from leadscrawl.articles.cleaning import find_lead
from leadscrawl.articles.comment_learning import learn_comments
from leadscrawl.articles.date_learning import learn_dates, learn_month_first
from leadscrawl.articles.lines import Line, lines_in, lines_of
from leadscrawl.articles.model import ArticleModel
from leadscrawl.articles.page import ArticlePage, learned_outline
from leadscrawl.articles.selectors import KnownValue, learn_selectors
from leadscrawl.articles.titles import UNCONFIRMED_SCORE, title_pieces
from leadscrawl.html.document import Document, Element
from leadscrawl.text import squash
from leadscrawl.wrappers.model import Sample

MAX_PAGES = 30  # more add time and no knowledge
MIN_PAGES = 3  # with fewer, nothing can be told to repeat
REPEATED_SHARE = 0.5  # of the articles, for a text to be the site's and not theirs
MAX_NAVIGATION = 200  # lines kept in a model
_IDENTIFYING_TEXTS = 20  # the longest, which are the same at each address of one article


def learn_articles(articles: Sequence[Sample], others: Sequence[Sample]) -> ArticleModel:
    """`others` are the site's pages that are no articles."""
    documents = _spread(articles)
    if len(documents) < MIN_PAGES:
        return ArticleModel()
    month_first = learn_month_first(documents)
    comments, echoes, remarks = learn_comments(documents, month_first)
    body, lessons = learn_body(documents, remarks, _repeated_lines(map(lines_of, documents)))
    model = ArticleModel(body=body)
    outlines = [o for d in documents if (o := learned_outline(d, model, remarks[d]))]
    repeated = _repeated_lines(lines_in(o.document, o.container) for o in outlines)
    model = ArticleModel(
        pages=len(documents),
        body=body,
        not_body=learn_boxes(outlines, lessons, repeated),
        comments=comments,
        month_first=month_first,
        site_names=tuple(sorted(_repeated(map(title_pieces, documents)))),
        navigation=tuple(sorted(repeated | echoes)[:MAX_NAVIGATION]),
    )
    pages = [ArticlePage(o.document, model, remarks=remarks[o.document]) for o in outlines]
    dates = learn_dates(pages, [sample.document for sample in others[:MAX_PAGES]])
    boilerplate = _repeated_lines([n for n in lines_of(d) if n.is_prose] for d in documents)
    return model.changed(
        title=_title(pages),
        author=_author(pages),
        lead=_lead(pages),
        boilerplate=sorted(boilerplate - repeated)[:MAX_NAVIGATION],
        **dates,
    )


def _spread(articles: Sequence[Sample]) -> list[Document]:
    """Each template in turn, and an article only once though it has several addresses."""
    by_template: dict[str | None, list[Document]] = {}
    seen = set()
    for sample in articles:
        document = sample.document
        longest = heapq.nlargest(_IDENTIFYING_TEXTS, (t.value for t in document.texts), key=len)
        if (key := (document.title, *longest)) not in seen:
            seen.add(key)
            template = sample.match.template.id if sample.match else None
            by_template.setdefault(template, []).append(document)
    groups = sorted(by_template.values(), key=len, reverse=True)
    return list(filter(None, chain.from_iterable(zip_longest(*groups))))[:MAX_PAGES]


def _repeated_lines(pages: Iterable[Sequence[Line]]) -> frozenset[str]:
    return _repeated({n.wording for n in lines if n.tag != "pre"} for lines in pages)


def _repeated(pages: Iterable[set[str]]) -> frozenset[str]:
    texts = list(pages)
    least = max(REPEATED_SHARE * len(texts), MIN_PAGES)
    counts = Counter(chain.from_iterable(texts))
    return frozenset(t for t, n in counts.items() if n >= least and any(map(str.isalpha, t)))


def _title(pages: list[ArticlePage]) -> tuple[str, ...]:
    """A heading in the same place on every page needs no declared title to confirm it."""
    examples = []
    for page in pages:
        if heading := best((c for c in page.titles if c.is_shown), UNCONFIRMED_SCORE):
            examples.append(_example(page, [heading], heading.value, page.read_title))
    return learn_selectors(examples, len(pages))


def _author(pages: list[ArticlePage]) -> tuple[str, ...]:
    examples = []
    for page in pages:
        candidates = page.authors()
        if winner := best(candidates):
            examples.append(_example(page, candidates, winner.value, page.read_author))
    if selectors := learn_selectors(examples, len(pages)):
        return selectors
    # A name in an odd place is the author's if it is in the post's own box, or differs by post.
    lone = {page: found for page in pages if (found := lone_author(page.outline))}
    if len({found.value for found in lone.values()}) == 1:
        lone = {page: found for page, found in lone.items() if _is_in_post(page, found)}
    examples = [_example(page, [c], c.value, page.read_author) for page, c in lone.items()]
    return learn_selectors(examples, len(pages)) if 2 * len(lone) > len(pages) else ()


def _is_in_post(page: ArticlePage, found: ValueCandidate) -> bool:
    frame = page.outline.frame
    around = [] if found.element is None else list(found.element.iterancestors())
    return frame.tag not in ("body", "html") and frame in around


def _lead(pages: list[ArticlePage]) -> tuple[str, ...]:
    leads = [(page, lead.block) for page in pages if (lead := find_lead(page.outline))]
    examples = [KnownValue(page.document.root, block, partial(is_, block)) for page, block in leads]
    return learn_selectors(examples, len(pages))


def _example(
    page: ArticlePage,
    candidates: list[ValueCandidate],
    value: str,
    read: Callable[[Element], str | None],
) -> KnownValue:
    wanted = squash(value)
    shown = best((c for c in candidates if c.is_shown and squash(c.value) == wanted), 0)
    element = shown.element if shown else None
    return KnownValue(
        page.document.root, element, lambda found: squash(read(found) or "") == wanted
    )
