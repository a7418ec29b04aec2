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
from leadscrawl.articles.lines import PROSE_SIZE, Line, holds, line_at, lines_in, lines_of
from leadscrawl.articles.locating import locate
from leadscrawl.articles.model import ArticleModel
from leadscrawl.articles.outline import Outline
from leadscrawl.articles.part_roles import Roles
from leadscrawl.articles.publication import (
    Dates,
    declared_dates,
    may_be_an_edit,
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
OVERRULING_SCORE = 0.75  # of a shown date against markup: it stands right at the title
MISSED_SHARE = 0.3  # of a learned body; with more prose left out beside it, the teachers are asked
KEPT_SHARE = 0.8  # of a learned body, which theirs must hold to be the same text and more
_MISNAMED = {"related", "prompt"}  # roles that a part of the text may have by its class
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
        elif model.boilerplate is not None:
            outline = self._completed(outline, model.repeated.union(model.boilerplate))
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
        edits = self._edits(judged, declared.updated)
        judged = [c for c in judged if c not in edits]
        judged += [
            replace(c, objection="it is the day of an update") for c in shown.updated + edits
        ]
        return Dates(judged, declared.updated + shown.updated + edits)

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

    def _completed(self, learned: Outline, usual: frozenset[str]) -> Outline:
        """A post may go on outside the learned element: after a box, or a tag closed too early."""
        document, own = self.document, {line for line in learned.lines if line.is_prose}
        start = line_at(document, learned.container)
        title = next(self._found(self.model.title), learned.container)
        around = {title, *title.iterancestors()} - {learned.container}
        frame = next((e for e in learned.container.iterancestors() if e in around), document.root)
        missed = {
            line
            for line in lines_in(document, frame)
            if line.is_prose and line.index >= min(start, line_at(document, title))
            if not (line in own or line in learned.remarks or line.is_among(usual))
            if not (roles := learned.roles.of_line(line))
            or (roles <= _MISNAMED and holds(document, learned.container, line.texts[0]))
        }
        least = max(MISSED_SHARE * _size(own), STUB_SIZE / 2)
        if _size(missed) < least:
            return learned
        located = locate(document, self.remarks)
        located.repeated, taken = learned.repeated, set(located.lines)
        is_more = _size(taken & missed) >= least and _size(taken & own) >= KEPT_SHARE * _size(own)
        return located if is_more else learned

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

    def _edits(
        self, published: list[ValueCandidate], modified: list[ValueCandidate]
    ) -> list[ValueCandidate]:
        """The dates that may be an edit's, if a reader or the address is given an earlier one."""
        moments = {c.value for c in modified}
        doubted = [c for c in published if c.value in moments or may_be_an_edit(self.document, c)]
        told = best(c for c in published if c not in doubted and (c.is_shown or c.method == "url"))
        return [
            c
            for c in doubted
            if told and c.value > told.value and days_apart(c.value, told.value) > 1
            if c.is_shown or told.score >= OVERRULING_SCORE
        ]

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


def _size(lines: set[Line]) -> int:
    return sum(line.size for line in lines)


def _misses_the_text(outline: Outline) -> bool:
    """After a redesign, the old selector may find a teaser or an empty box."""
    inside = set(outline.lines)
    outside = [n for n in lines_of(outline.document) if n.is_prose and n not in inside]
    others = (n for n in outside if n not in outline.remarks and not outline.roles.of_line(n))
    own = max(sum(line.size for line in inside), PROSE_SIZE)
    return sum(line.size for line in others) > REDESIGN_RATIO * own
