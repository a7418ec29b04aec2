"""Take out of a body what publishers put among its paragraphs."""

import re

from leadscrawl.articles.bylines import names_after_by
from leadscrawl.articles.dates import Notation, find_dates
from leadscrawl.articles.declared import is_news
from leadscrawl.articles.insets import boxed_lines, pull_quotes
from leadscrawl.articles.lines import (
    DETAILS_SIZE,
    HEADLINE_SIZE,
    MOSTLY,
    PROSE_SIZE,
    Line,
    lines_of,
)
from leadscrawl.articles.outline import OPENING_LINES, Outline
from leadscrawl.articles.part_roles import enclosing, is_named
from leadscrawl.articles.related_links import related_lines
from leadscrawl.articles.wording import is_labelled, is_only, opens_with, says
from leadscrawl.html.document import join
from leadscrawl.text import squash

MAX_LEAD_DISTANCE = 12  # lines below the title
_CLOSING_LINES = 6
_SUMMARY_LETTERS = 60  # a page's description is cut short
_COPYRIGHT = re.compile(r"©|Copyright (?:©|\(c\)|\d{4})", re.IGNORECASE)


Dropped = dict[Line, str]  # with the reason


def clean(outline: Outline, notation: Notation) -> Dropped:
    """Remove from the outline's lines those that are no body text, and return them."""
    dropped = {line: reason for line in outline.lines if (reason := _furniture(outline, line))}
    dropped |= dict.fromkeys(boxed_lines(outline), "a box beside the text")
    dropped |= dict.fromkeys(pull_quotes(outline.lines), "it repeats words of the text")
    dropped |= _opening(outline, [n for n in outline.lines if n not in dropped], notation)
    left = [line for line in outline.lines if line not in dropped]
    related = related_lines(outline, left)
    # A post may be little else than its list of links.
    if any(line.is_prose and line not in related for line in left):
        dropped |= dict.fromkeys(related, "it leads to other articles")
    dropped |= _closing([n for n in left if n not in dropped], notation)
    outline.lines = [line for line in outline.lines if line not in dropped]
    return dropped


def find_lead(outline: Outline) -> Line | None:
    """The standfirst, if it stands between the title and the body's element.

    A news story's summary is its first paragraph. A blog's is an excerpt, written for its lists.
    """
    if outline.title is None or not outline.lines:
        return None
    document, top = outline.document, outline.title.index + 1
    stated = (document.meta.get(name, "") for name in ("og:description", "description"))
    summaries = tuple(filter(None, (squash(text)[:_SUMMARY_LETTERS] for text in stated)))

    for line in lines_of(document)[top : min(outline.lines[0].index, top + MAX_LEAD_DISTANCE)]:
        if 2 * line.size < PROSE_SIZE or line.linked > MOSTLY or outline.roles.of_line(line):
            continue
        around = enclosing(line.texts[0].parent, 2)
        is_summary = squash(line.text).startswith(summaries) or any(
            is_named(e, "summary") for e in around
        )
        if any(is_named(e, "lead") for e in around) or (is_summary and is_news(document)):
            return line
    return None


def repeats_body(lead: Line, body: list[Line]) -> bool:
    """Blogs show a post's first words as its excerpt."""
    return squash(lead.text)[: 3 * _SUMMARY_LETTERS] in squash(
        " ".join(line.text for line in body[:OPENING_LINES])
    )


def text_of(outline: Outline) -> str:
    """A line for each paragraph, without the words that only a screen reader gets."""
    paragraphs = []
    for line in outline.lines:
        shown = line.texts
        if not line.is_bare:
            shown = [t for t in shown if "hidden" not in outline.roles.of(t.parent)]
        paragraphs.append(line.text if len(shown) == len(line.texts) else join(shown))
    return "\n".join(filter(None, paragraphs))


def _furniture(outline: Outline, line: Line) -> str | None:
    if line.tag == "pre":
        return None
    if line.is_among(outline.repeated) and not _heads_text(outline, line):
        return "the site's other pages have it too"
    if line.size > DETAILS_SIZE or line.tag in ("td", "th"):
        return None
    if is_only(line.text, "advert"):
        return "a label"
    is_aside = line.linked > 0 or not line.ends_sentence or line.text.endswith("!")
    if (says if is_aside else opens_with)(line.text, "prompt"):
        return None if line.text[0] in '"“„«' else "a prompt"
    if (is_labelled(line.text, "credit") and not line.is_heading) or _COPYRIGHT.match(line.text):
        return "a credit"
    return None


def _heads_text(outline: Outline, line: Line) -> bool:
    """An author may call a chapter "Introduction" in every post."""
    following = lines_of(outline.document)[line.index + 1 : line.index + 2]
    return line.is_heading and any(
        n.linked < MOSTLY and n.wording not in outline.repeated and not outline.roles.of_line(n)
        for n in following
    )


def _opening(outline: Outline, lines: list[Line], notation: Notation) -> Dropped:
    """The title with all above it, and the byline and date below it."""
    dropped: Dropped = {}
    if (title := outline.title) is not None:
        above = [
            n for n in lines if n.index <= title.index or (n.is_heading and n.block is title.block)
        ]
        if 2 * sum(line.size for line in above if line.is_prose) < sum(n.size for n in lines):
            dropped = dict.fromkeys(above, "it stands above the title")
    for line in [n for n in lines if n not in dropped][: OPENING_LINES + 1]:
        if title and line.is_heading and squash(line.text) == squash(title.text):
            dropped[line] = "it repeats the title"
        elif _is_details(line, notation):
            dropped[line] = "a byline or a date"
        elif line.is_prose and not line.is_heading and line.size > DETAILS_SIZE:
            break
    return dropped


def _closing(lines: list[Line], notation: Notation) -> Dropped:
    dropped: Dropped = {}
    for line in reversed(lines[1:][-_CLOSING_LINES:]):
        is_filing = is_labelled(line.text, "filed") or (
            opens_with(line.text, "filed") and line.linked > 0
        )
        is_count = line.size < HEADLINE_SIZE and says(line.text, "comments")
        is_posted = opens_with(line.text, "published") and _is_details(line, notation)
        if is_filing or is_count or is_posted:
            dropped[line] = "the post's details"
        elif line.is_heading and not line.ends_sentence and line.size <= PROSE_SIZE:
            dropped[line] = "a heading without text"
        else:
            break
    return dropped


def _is_details(line: Line, notation: Notation) -> bool:
    if line.size > DETAILS_SIZE:
        return False
    is_stamped = opens_with(line.text, "published") or opens_with(line.text, "updated")
    if (opens_with(line.text, "by") or not line.ends_sentence) and names_after_by(line.texts):
        return not line.is_prose or not line.ends_sentence
    if not find_dates(line.text, notation):
        return False
    letters = sum(map(str.isalpha, line.text))
    return (
        letters <= HEADLINE_SIZE
        or (is_stamped and line.size <= PROSE_SIZE)
        or any(mark in line.text for mark in "|·•")
    )
