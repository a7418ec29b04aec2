"""One article page's candidates for each field, from its site's selectors and the page rules."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from leadscrawl.articles import cleaning
from leadscrawl.articles.authors import PERSON_SCORE, declared_authors, read_author, shown_authors
from leadscrawl.articles.candidates import WRAPPER_SCORE, ValueCandidate, best
from leadscrawl.articles.comments import Remark, read_remarks
from leadscrawl.articles.dates import days_apart
from leadscrawl.articles.declared import own_items, source_of
from leadscrawl.articles.further_stories import further_stories, story_lines
from leadscrawl.articles.lines import PROSE_SIZE, Line, line_at, lines_in, lines_of
from leadscrawl.articles.locating import locate
from leadscrawl.articles.model import ArticleModel
from leadscrawl.articles.outline import Outline
from leadscrawl.articles.part_roles import Roles
from leadscrawl.articles.publication import (
    Dates,
    declared_dates,
    notation_of,
    read_dates,
    shown_dates,
)
from leadscrawl.articles.selectors import select
from leadscrawl.articles.titles import UNCONFIRMED_SCORE, read_title, title_candidates
from leadscrawl.html import markup
from leadscrawl.html.document import Document, Element

REDESIGN_RATIO = 5  # times more prose outside the learned body than in it
STUB_SIZE = 4 * PROSE_SIZE  # a body as short may be the teaser of one that a script shows
MIN_PARAGRAPHS = 4  # with fewer, an author box or a list of teasers may hold most of the prose
STATED_BODY_SCORE = 0.6
_MAX_MATCHES = 3  # of one selector that are tried


class ArticlePage:
    """An article's located body and title, from which each field's candidates can be asked."""

    def __init__(
        self,
        document: Document,
        model: ArticleModel,
        *,
        is_known: bool = True,
        remarks: list[Remark] | None = None,
    ) -> None:
        """`is_known` says that one of the site's templates fits the page.

        `remarks` are its comments, if they have been read already.
        """
        self.document, self.model = document, model
        self.notation = notation_of(document, model.month_first)
        if remarks is None:
            remarks = read_remarks(document, self.notation, model.comments, model.repeated)
        self.remarks = remarks
        outline = learned_outline(document, model, self.remarks)
        is_known = is_known or next(self._found(model.title), None) is not None
        if outline is None or (not is_known and _misses_the_text(outline)):
            self.model = model.without_selectors()
            if model.comments:
                self.remarks = read_remarks(document, self.notation, None, model.repeated)
            outline = locate(document, self.remarks)
            outline.repeated = model.repeated
        self.outline = outline
        self.titles = self._learned(self.model.title, self.read_title)
        self.titles = self.titles or title_candidates(outline, model.site_names)
        heading = best((c for c in self.titles if c.is_shown), UNCONFIRMED_SCORE)
        if heading and heading.element is not None:
            outline.title = lines_of(document)[line_at(document, heading.element)]
            outline.roles.trust(heading.element)
        self._dropped = cleaning.clean(outline, self.notation)

    def read_title(self, element: Element) -> str | None:
        return read_title(self.document, element, self.outline.roles)

    def read_author(self, element: Element) -> str | None:
        return read_author(self.document, element)

    def read_dates(self, element: Element) -> Dates:
        return read_dates(self.document, element, self.notation, "wrapper", WRAPPER_SCORE)

    def authors(self) -> list[ValueCandidate]:
        declared = declared_authors(self.document)
        learned = self._learned(self.model.author, self.read_author)
        # No byline outscores a person in markup, so a learned site's page is not searched for one.
        if learned or (self.model.title and best(declared, PERSON_SCORE)):
            return declared + learned
        return declared + shown_authors(self.outline)

    def dates(self) -> Dates:
        declared = declared_dates(self.document, self.notation)
        read = map(self.read_dates, self._found(self.model.date))
        shown = next((found for found in read if found.published), None)
        shown = shown or shown_dates(self.outline, self.notation)
        published = declared.published + shown.published
        constant = set(self._found(self.model.not_date))
        days = {c.value[:10] for c in published if c.method == "wrapper"}
        days &= {c.value for c in published if c.method == "url"}
        judged = [
            replace(c, objection=reason) if (reason := self._against(c, constant, days)) else c
            for c in published
        ]
        judged += [replace(c, objection="it is the day of an update") for c in shown.updated]
        return Dates(judged, declared.updated + shown.updated)

    def bodies(self) -> list[ValueCandidate]:
        outline = self.outline
        text = "\n".join([*(line.text for line in self._lead()), cleaning.text_of(outline)]).strip()
        found = [ValueCandidate(text, outline.method, outline.confidence, outline.container)]
        for item in own_items(self.document)[:1] if len(text) < STUB_SIZE else ():
            stated = markup.text(item, "articleBody") or ""
            if item[markup.SYNTAX] == "json-ld" and len(stated) > 2 * len(text) + PROSE_SIZE:
                source = source_of(item, "articleBody")
                found = [ValueCandidate(stated, "json-ld", STATED_BODY_SCORE, source)]
        return found + [
            ValueCandidate(line.text, outline.method, 0, objection=reason)
            for line, reason in self._dropped.items()
            if line is not outline.title
        ]

    def _against(self, date: ValueCandidate, constant: set[Element], days: set[str]) -> str | None:
        """`days` holds the day that both the address and the site's date element give."""
        if date.element in constant:
            return "every page of the site shows it"
        if date.is_shown or date.method == "url":
            return None
        if not self.model.dates_declared:
            return "every article of the site declares it"
        if date.value.endswith("+00:00") and any(days_apart(date.value, day) == 1 for day in days):
            return "it was another day in the site's time zone"
        return None

    def _lead(self) -> list[Line]:
        if self.outline.method == "wrapper":
            element = next(self._found(self.model.lead), None)
            lines = [] if element is None else lines_in(self.document, element)
        else:
            lines = list(filter(None, [cleaning.find_lead(self.outline)]))
        return [line for line in lines if not cleaning.repeats_body(line, self.outline.lines)]

    def _found(self, selectors: Sequence[str]) -> Iterator[Element]:
        others = set(further_stories(self.document))
        for selector in selectors:
            found = select(self.document.root, selector, _MAX_MATCHES)
            yield from (e for e in found if not others or others.isdisjoint(e.iterancestors()))

    def _learned(
        self, selectors: Sequence[str], read: Callable[[Element], str | None]
    ) -> list[ValueCandidate]:
        for element in self._found(selectors):
            if value := read(element):
                return [ValueCandidate(value, "wrapper", WRAPPER_SCORE, element)]
        return []


def learned_outline(
    document: Document, model: ArticleModel, remarks: list[Remark]
) -> Outline | None:
    """None if none of the model's selectors finds a body."""
    container = next((e for s in model.body for e in select(document.root, s, 1)), None)
    if container is None:
        return None
    spoken = {line for remark in remarks for line in remark.lines} | story_lines(document)
    boxes = (e for selector in model.not_body for e in select(container, selector))
    skipped = spoken.union(*(lines_in(document, box) for box in boxes))
    inside = [line for line in lines_in(document, container) if line not in skipped]
    roles = Roles(document, ())
    roles.trust(container)
    prose = [line for line in inside if line.is_prose and not line.is_among(model.repeated)]
    if len(prose) >= MIN_PARAGRAPHS:
        roles.trust_if_all_marked(prose)
    lines = [line for line in inside if not roles.of_line(line)]
    # A photo with its caption may be the whole post.
    lines = lines or [line for line in inside if roles.of_line(line) == {"caption"}]
    return Outline(
        document, container, roles, lines, "wrapper", WRAPPER_SCORE, model.repeated, spoken
    )


def _misses_the_text(outline: Outline) -> bool:
    """After a redesign, the old selector may find a teaser or an empty box."""
    inside = set(outline.lines)
    outside = [n for n in lines_of(outline.document) if n.is_prose and n not in inside]
    others = (n for n in outside if n not in outline.remarks and not outline.roles.of_line(n))
    own = max(sum(line.size for line in inside), PROSE_SIZE)
    return sum(line.size for line in others) > REDESIGN_RATIO * own
