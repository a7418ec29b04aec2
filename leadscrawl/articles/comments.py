"""Readers' comments: the text, author and date of each."""

import re
from dataclasses import dataclass
from itertools import chain

from leadscrawl.articles.article import Comment
from leadscrawl.articles.bylines import names_after_by, names_in
from leadscrawl.articles.comment_elements import comment_elements, number_of, own_lines
from leadscrawl.articles.dates import Notation, find_dates, parse_date
from leadscrawl.articles.lines import MOSTLY, PROSE_SIZE, Line, holds
from leadscrawl.articles.model import CommentModel
from leadscrawl.articles.part_roles import enclosing, is_named
from leadscrawl.articles.publication import read_dates
from leadscrawl.articles.selectors import select
from leadscrawl.articles.wording import is_only, says
from leadscrawl.html import markup
from leadscrawl.html.document import Document, Element, Text

_MAX_LEVELS = 8  # from a comment's element down to its text
_HEAD_LINES = 3  # a name, a date and a subject may precede the text
_MAX_DETAILS = 30  # texts in which the author and the date are looked for
_DATED_SIZE = 120  # of a line with a name, a date and a time
_DIGIT = re.compile(r"\d")
_DETAIL_TAGS = frozenset({"header", "footer", "time", "button", "form", "dt"})


@dataclass(slots=True)
class Remark:
    """A comment, and the elements that it was read from."""

    comment: Comment
    element: Element
    lines: list[Line]  # all of its element's own
    said: list[Line]  # those of the text
    places: dict[str, Element | None]  # by the fields of `CommentModel`


def read_remarks(
    document: Document,
    notation: Notation,
    model: CommentModel | None = None,
    repeated: frozenset[str] = frozenset(),
) -> list[Remark]:
    """A pingback or an empty comment is a remark without text."""
    elements = select(document.root, model.item) if model else comment_elements(document, notation)
    remarks = []
    for element, lines in own_lines(document, elements).items():
        if not lines:
            continue
        remark = _Reader(document, element, lines, notation, model).read(repeated)
        comment = remark.comment
        if model or number_of(element) or comment.date or (comment.author and comment.text):
            remarks.append(remark)
    return remarks


def declared_comments(document: Document, notation: Notation) -> list[Comment]:
    """For pages that show their comments only after a script has run."""
    return [
        Comment(
            text=text,
            author=markup.text(item, "author", "creator"),
            date=parse_date(markup.text(item, "datePublished", "dateCreated") or "", notation),
        )
        for item in markup.items_of_type(document, "comment")
        if item[markup.SYNTAX] == "json-ld" and (text := markup.text(item, "text", "description"))
    ]


@dataclass(slots=True)
class _Reader:
    document: Document
    element: Element
    lines: list[Line]
    notation: Notation
    model: CommentModel | None

    def read(self, repeated: frozenset[str]) -> Remark:
        holder, dated = self._learned("text"), self._learned("date")
        is_marked = holder is not None and dated is not None
        if holder is None:
            holder = self._text_holder()
        said = self._said(holder, is_marked=is_marked)
        spoken = set(said)
        details = [t for n in self.lines if n not in spoken for t in n.texts][:_MAX_DETAILS]
        author, author_element = self._author(details)
        date, date_element = self._date(details, dated)
        if repeated:
            said = [line for line in said if line.wording not in repeated]
        if self._is_no_comment(said):
            said = []
        comment = Comment(text="\n".join(line.text for line in said), author=author, date=date)
        places = {"text": holder, "author": author_element, "date": date_element}
        return Remark(comment, self.element, self.lines, said, places)

    def _learned(self, part: str) -> Element | None:
        """None if the first match belongs to an answer, and not to this comment."""
        selector = getattr(self.model, part, None)
        for element in select(self.element, selector, 1) if selector else ():
            start, end = self.document.span(element)
            if any(n.texts[0].index < end and start <= n.texts[-1].index for n in self.lines):
                return element
        return None

    def _inside(self, inner: Element, outer: Element | None = None) -> list[Element]:
        """The element and its ancestors below the comment's own, or below `outer`."""
        stops = (self.element, outer, self.element.getparent())
        found: list[Element] = []
        element: Element | None = inner
        while element is not None and element not in stops and len(found) <= _MAX_LEVELS:
            found.append(element)
            element = element.getparent()
        return found

    def _text_holder(self) -> Element | None:
        sizes: dict[Element, int] = {}
        for line in self.lines:
            for element in self._inside(line.texts[0].parent):
                if _is_detail(element):
                    break
                if is_named(element, "comment_text"):
                    sizes[element] = sizes.get(element, 0) + line.size
                    break
        around = {outer for element in sizes for outer in self._inside(element)[1:]}
        innermost = [element for element in sizes if element not in around]
        return max(innermost, key=sizes.__getitem__, default=None)

    def _said(self, holder: Element | None, *, is_marked: bool) -> list[Line]:
        """`is_marked` says that the site's selectors tell the text from its date."""
        inside = [
            n for n in self.lines if holder is None or holds(self.document, holder, n.texts[0])
        ]
        lines = [line for line in inside if not self._is_detail_line(line, holder)]
        while lines and _is_button(lines[-1]):
            lines.pop()
        others = set(self.lines).difference(lines)
        if is_marked or (holder is not None and any(map(self._is_dated, others))):
            return lines
        # The theme marks no details, so they are told by their look.
        heads = [i for i, line in enumerate(lines[:-1][:_HEAD_LINES]) if self._is_head(line)]
        is_headed = bool(heads) and not any(line.is_prose for line in lines[: heads[-1]])
        lines = lines[heads[-1] + 1 :] if is_headed else lines
        dated_before = any(self._is_dated(line) for line in set(self.lines).difference(lines))
        return lines[:-1] if lines[1:] and not dated_before and self._is_dated(lines[-1]) else lines

    def _is_detail_line(self, line: Line, holder: Element | None) -> bool:
        if line.tag == "pre":
            return False
        if line.block is self.element and self.element.tag == "dt":
            return True
        marked = [
            t
            for t in line.texts
            if t.hidden
            or (t.parent is not holder and any(map(_is_detail, self._inside(t.parent, holder))))
        ]
        return bool(marked) and sum(len(t.value) + 1 for t in marked) >= MOSTLY * len(line.text)

    def _is_head(self, line: Line) -> bool:
        if line.size > PROSE_SIZE or any(e.tag == "blockquote" for e in self._inside(line.block)):
            return False
        if line is self.lines[0]:
            last_word = line.text.rpartition(" ")[2]
            is_cited = any(
                e.tag == "cite" or is_named(e, "name") or _is_detail(e)
                for e in self._inside(line.texts[0].parent)
            )
            if (
                is_cited
                or line.is_heading
                or (line.text.endswith(":") and says(last_word, "reply"))
            ):
                return True
        return self._is_dated(line)

    def _is_dated(self, line: Line) -> bool:
        if any(text.parent.tag == "time" for text in line.texts):
            return True
        return line.size <= _DATED_SIZE and bool(find_dates(line.text, self.notation))

    def _author(self, details: list[Text]) -> tuple[str | None, Element | None]:
        learned = self._learned("author")
        if learned is not None and (name := self._name(learned)):
            return name, learned
        around = [e for text in details for e in self._inside(text.parent)]
        places = [e for e in around if is_named(e, "name") or e.tag == "cite"]
        places += [e for e in around if is_named(e, "author")]
        for element in places[:_MAX_LEVELS]:
            if name := self._name(element):
                return name, element
        # Further down, "by" names those who liked or answered the comment.
        shown = set(details)
        heads = [
            n
            for n in self.lines
            if n.texts[0] in shown and (n is self.lines[0] or self._is_dated(n))
        ]
        if name := next(filter(None, (names_after_by(line.texts) for line in heads)), None):
            return name, None
        for text in details[:_MAX_LEVELS]:
            if (
                not is_only(text.value, "reply")
                and not text.value[0].isdigit()
                and (name := names_in([text]))
            ):
                return name, text.parent
        return None, None

    def _name(self, element: Element) -> str | None:
        texts = self.document.texts_in(element)[:_MAX_DETAILS]
        return names_in([text for text in texts if not is_only(text.value, "reply")])

    def _date(
        self, details: list[Text], learned: Element | None
    ) -> tuple[str | None, Element | None]:
        numbered = (text.parent for text in details if _DIGIT.search(text.value))
        others = (parent for parent in numbered if parent is not self.element)
        tried = set()
        for element in others if learned is None else chain([learned], others):
            if element in tried:
                continue
            tried.add(element)
            if found := read_dates(self.document, element, self.notation, "page-rule", 1).published:
                return found[0].value, element
        written = find_dates(" ".join(text.value for text in details), self.notation)
        return (written[0].value if written else None), None

    def _is_no_comment(self, said: list[Line]) -> bool:
        """A pingback, the form for a new comment, or a sidebar's list of the latest ones."""
        if is_named(self.element, "not_comment"):
            return True
        outer = [] if number_of(self.element) else enclosing(self.element, 3)[1:]
        if any(e.tag != "body" and is_named(e, "not_comment") for e in outer):
            return True
        return bool(said) and said[0].text.startswith(("[…]", "[...]", "Pingback:", "Trackback:"))


def _is_button(line: Line) -> bool:
    return (line.linked > MOSTLY or line.tag != "p") and is_only(line.text, "reply")


def _is_detail(element: Element) -> bool:
    return element.tag in _DETAIL_TAGS or is_named(element, "comment_details")
