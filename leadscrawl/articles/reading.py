"""Read an article page: by the site's model where it fits, and by the page's own rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from leadscrawl.articles import cleaning
from leadscrawl.articles.article import Article
from leadscrawl.articles.authors import declared_authors, read_author, shown_authors
from leadscrawl.articles.bylines import clean_name
from leadscrawl.articles.candidates import WRAPPER_SCORE, Candidate, best, evidence_for
from leadscrawl.articles.comments import Remark, declared_comments, read_remarks
from leadscrawl.articles.dates import Notation, days_apart, parse_date
from leadscrawl.articles.declared import own_items, source_of
from leadscrawl.articles.fingerprint import fingerprint
from leadscrawl.articles.lines import PROSE_SIZE, Line, line_at, lines_in, lines_of
from leadscrawl.articles.locating import OWN, WEIGHTS, locate
from leadscrawl.articles.model import ArticleModel
from leadscrawl.articles.outline import Outline
from leadscrawl.articles.publication import (
    Dates,
    declared_dates,
    notation_of,
    read_dates,
    shown_dates,
)
from leadscrawl.articles.roles import Roles
from leadscrawl.articles.selectors import select
from leadscrawl.articles.titles import read_title, title_candidates
from leadscrawl.html import markup
from leadscrawl.html.document import Document, Element
from leadscrawl.wrappers.model import Match

NO_MODEL = ArticleModel()
REDESIGN_RATIO = 5  # times more prose outside the learned body than in it
_MAX_MATCHES = 3  # of one selector that are tried


def read_article(
    document: Document,
    model: ArticleModel | None = None,
    match: Match | None = None,
    pinned: dict[str, str] | None = None,
) -> Article:
    """`pinned` holds the text that a user's selector found for a field; it wins."""
    reader = ArticleReader(document, model or NO_MODEL, is_known=match is not None)
    fields = reader.candidates()
    for name, text in (pinned or {}).items():
        fields[name] = _pin(name, text, reader.notation) + fields[name]
    article = Article()
    for name, candidates in fields.items():
        if winner := best(candidates):
            setattr(article, name, winner.value)
            article.evidence[name] = evidence_for(document, winner, candidates)
    if article.date and article.updated and not _is_later(article.updated, article.date):
        article.updated = None
        del article.evidence["updated"]
    _add_comments(article, reader)
    article.fingerprint = fingerprint(article.body or "")
    return article


class ArticleReader:
    """The candidates for each field of one page."""

    def __init__(self, document: Document, model: ArticleModel, *, is_known: bool = True) -> None:
        """`is_known` says that one of the site's templates fits the page."""
        self.document, self.model = document, model
        self.notation = notation_of(document, model.month_first)
        self.remarks = read_remarks(document, self.notation, model.comments, model.repeated)
        outline = learned_outline(document, model, self.remarks)
        if outline and (is_known or not _misses_the_text(outline)):
            self.outline, self.body_method, self.body_score = outline, "wrapper", WRAPPER_SCORE
        else:
            self._fall_back()
        self.titles = self._learned(self.model.title, self._read_title) or title_candidates(
            self.outline
        )
        shown = best(c for c in self.titles if c.is_shown)
        if shown and shown.element is not None:
            self.outline.title = lines_of(document)[line_at(document, shown.element)]
            self.outline.roles.trust(shown.element)
        self.dropped = cleaning.clean(self.outline, self.notation)

    def candidates(self) -> dict[str, list[Candidate]]:
        dates = self.dates()
        return {
            "title": self.titles,
            "date": dates.published,
            "updated": dates.updated,
            "author": self.authors(),
            "body": self._bodies(),
        }

    def dates(self) -> Dates:
        document, notation = self.document, self.notation
        declared = declared_dates(document, notation)
        if not self.model.dates_declared:
            declared.published = [
                c if c.method == "url" else replace(c, objection="every article of the site has it")
                for c in declared.published
            ]
        places = (e for s in self.model.date for e in select(document.root, s)[:_MAX_MATCHES])
        read = (read_dates(document, e, notation, "wrapper", WRAPPER_SCORE) for e in places)
        shown = next((found for found in read if found.published), None)
        if shown is None:
            shown = shown_dates(self.outline, notation)
            constant = {e for s in self.model.not_date for e in select(document.root, s)}
            shown.published = [
                replace(c, objection="every page of the site shows it")
                if c.element in constant
                else c
                for c in shown.published
            ]
        updates = [replace(c, objection="it is the day of an update") for c in shown.updated]
        return Dates(
            declared.published + shown.published + updates, declared.updated + shown.updated
        )

    def authors(self) -> list[Candidate]:
        learned = self._learned(self.model.author, lambda e: read_author(self.document, e))
        return declared_authors(self.document) + (learned or shown_authors(self.outline))

    def lead(self) -> Line | None:
        if self.body_method != "wrapper":
            lead = cleaning.find_lead(self.outline)
        else:
            places = (e for s in self.model.lead for e in select(self.document.root, s)[:1])
            lead = next((line for e in places for line in lines_in(self.document, e)), None)
        return None if lead is None or cleaning.repeats_body(lead, self.outline.lines) else lead

    def _fall_back(self) -> None:
        if self.model.comments:
            self.remarks = read_remarks(self.document, self.notation, None, self.model.repeated)
        self.model = self.model.model_copy(
            update=dict.fromkeys(("title", "date", "author"), ()) | {"comments": None}
        )
        self.outline, lessons = locate(self.document, self.remarks)
        self.outline.repeated = self.model.repeated
        total = sum(line.size for line in self.outline.lines) or 1
        support = {
            name: WEIGHTS[name] * sum(n.size for n in self.outline.lines if n in chosen) / total
            for name, chosen in lessons.items()
        }
        self.body_method = max(support, key=support.__getitem__) if any(support.values()) else OWN
        self.body_score = 0.5 + 0.4 * sum(support.values())

    def _learned(
        self, selectors: Sequence[str], read: Callable[[Element], str | None]
    ) -> list[Candidate]:
        for selector in selectors:
            for element in select(self.document.root, selector)[:_MAX_MATCHES]:
                if value := read(element):
                    return [Candidate(value, "wrapper", WRAPPER_SCORE, element)]
        return []

    def _read_title(self, element: Element) -> str | None:
        return read_title(self.document, element, self.outline.roles)

    def _bodies(self) -> list[Candidate]:
        text = cleaning.text_of(self.outline)
        if text and (lead := self.lead()):
            text = f"{lead.text}\n{text}"
        found = [Candidate(text, self.body_method, self.body_score, self.outline.container)] * bool(
            text
        )
        for item in own_items(self.document)[:1] if len(text) < 4 * PROSE_SIZE else ():
            stated = markup.text(item, "articleBody") or ""
            if item[markup.SYNTAX] == "json-ld" and len(stated) > 2 * len(text) + PROSE_SIZE:
                # The page shows its text only after a script has run.
                found = [Candidate(stated, "json-ld", 0.6, source_of(item, "articleBody"))]
        return found + [
            Candidate(line.text, self.body_method, 0, objection=reason)
            for line, reason in self.dropped.items()
            if line is not self.outline.title
        ]


def learned_outline(
    document: Document, model: ArticleModel, remarks: list[Remark]
) -> Outline | None:
    container = next((e for s in model.body for e in select(document.root, s)), None)
    if container is None:
        return None
    spoken = {line for remark in remarks for line in remark.lines}
    boxes = (e for selector in model.not_body for e in select(container, selector))
    skipped = spoken.union(*(lines_in(document, box) for box in boxes))
    lines = [line for line in lines_in(document, container) if line not in skipped]
    roles = Roles(
        document,
        [n for n in lines if n.is_prose and n.wording not in model.repeated and n.block.tag == "p"][
            3:
        ],
    )
    roles.trust(container)
    lines = [line for line in lines if not roles.of_line(line)]
    return Outline(document, container, roles, lines, model.repeated, spoken)


def _misses_the_text(outline: Outline) -> bool:
    """After a redesign, the old selector may find a teaser or an empty box."""
    inside = set(outline.lines)
    outside = sum(
        line.size
        for line in lines_of(outline.document)
        if line.is_prose
        and line not in inside
        and line not in outline.remarks
        and line.wording not in outline.repeated
        and not outline.roles.of_line(line)
    )
    return outside > REDESIGN_RATIO * max(sum(line.size for line in inside), PROSE_SIZE)


def _pin(name: str, text: str, notation: Notation) -> list[Candidate]:
    """A pinned text that holds no date or name is passed over, and the evidence says so."""
    value: str | None = text if name == "body" else " ".join(text.split())
    if name == "date":
        value = parse_date(text, notation)
    elif name == "author":
        value = clean_name(text)
    return [Candidate(value or text, "pin", 2, objection=None if value else f"it holds no {name}")]


def _is_later(updated: str, published: str) -> bool:
    if days_apart(updated, published):
        return updated > published
    return "T" in updated and "T" in published and updated[:16] > published[:16]


def _add_comments(article: Article, reader: ArticleReader) -> None:
    shown = [remark for remark in reader.remarks if remark.said]
    article.comments = [r.comment for r in shown] or declared_comments(
        reader.document, reader.notation
    )
    if not shown:
        source = Candidate("", "json-ld", 0.9)
    elif reader.model.comments:
        source = Candidate("", "wrapper", WRAPPER_SCORE, shown[0].places["item"])
    else:
        source = Candidate("", "page-rule", 0.8, shown[0].places["item"])
    if article.comments:
        article.evidence["comments"] = evidence_for(reader.document, source, ())
