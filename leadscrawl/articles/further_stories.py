"""Whole stories that an endlessly scrolling page appends to its own."""

from leadscrawl.articles.lines import Line, line_at, lines_in, lines_of
from leadscrawl.html.document import Document, Element, per_document
from leadscrawl.html.styles import leads_away
from leadscrawl.text import squash

MIN_PARAGRAPHS = 2  # fewer are a standfirst, or a teaser
OPENING_LINES = 8  # a section's name, a "Next story" and a picture's caption may precede a headline
MIN_HEADLINE_LETTERS = 10
MAX_HEADINGS = 200


@per_document
def further_stories(document: Document) -> list[Element]:
    """The boxes after the page's own story that each open with the headline of another."""
    headings = [h for h in document.root.iter("h1", "h2") if document.texts_in(h)][:MAX_HEADINGS]
    titles = squash(f"{document.title} {document.meta.get('og:title', '')}")
    said = {heading: squash(document.text_of(heading)) for heading in headings}
    named = [h for h in headings if len(said[h]) >= MIN_HEADLINE_LETTERS and said[h] in titles]
    if (own := max(named, key=lambda heading: len(said[heading]), default=None)) is None:
        return []
    around = set(own.iterancestors())
    found: dict[Element, None] = {}
    for heading in headings[headings.index(own) + 1 :]:
        if said[heading] == said[own] or not _is_headline(document, heading, own):
            continue
        box = next(e for e in (heading, *heading.iterancestors()) if e.getparent() in around)
        lines = lines_in(document, box)
        opens = any(line.block is heading for line in lines[:OPENING_LINES])
        story = lines_of(document)[line_at(document, own) : line_at(document, box)]
        if opens and min(_paragraphs(lines), _paragraphs(story)) >= MIN_PARAGRAPHS:
            found[box] = None
    return list(found)


def story_lines(document: Document) -> set[Line]:
    """The lines of all the further stories."""
    return {line for box in further_stories(document) for line in lines_in(document, box)}


def _is_headline(document: Document, heading: Element, own: Element) -> bool:
    """Chapters have headings too, but in the same <article>, with no date and no link."""
    article, own_article = (next(h.iterancestors("article"), None) for h in (heading, own))
    is_apart = article is not None and own_article not in (article, *article.iterancestors())
    link = document.texts_in(heading)[0].link
    signs = (
        heading.tag == own.tag,
        is_apart and own_article is not None,
        link is not None and leads_away(document, link),
        _is_dated(heading) and _is_dated(own),
    )
    return sum(signs) >= 3 or (signs[0] and sum(signs) >= 2 and own.tag == "h1")


def _is_dated(heading: Element) -> bool:
    near = [*heading.itersiblings()][:2] + [*heading.itersiblings(preceding=True)][:1]
    marks = (e for box in near for e in box.iter())
    return any(e.tag == "time" or "date" in e.get("class", "") for e in marks)


def _paragraphs(lines: list[Line]) -> int:
    return sum(line.is_prose for line in lines)
