"""Take out of a body what publishers put among its paragraphs."""

from leadscrawl.articles.bylines import names_after_by
from leadscrawl.articles.dates import Notation, find_dates
from leadscrawl.articles.lines import DETAILS_SIZE, MOSTLY, PROSE_SIZE, Line, lines_of
from leadscrawl.articles.outline import OPENING_LINES, Outline
from leadscrawl.articles.roles import enclosing, is_named
from leadscrawl.articles.wording import is_labelled, is_only, opens_with, says
from leadscrawl.html.document import Document, join
from leadscrawl.text import squash
from leadscrawl.urls import absolute, site_of

HEADLINE_SIZE = 20  # a shorter link is a word in a list, not a headline
MAX_LEAD_DISTANCE = 12  # lines below the title
_CLOSING_LINES = 6

Dropped = dict[Line, str]  # with the reason


def clean(outline: Outline, notation: Notation) -> Dropped:
    """Remove from the outline's lines those that are no body text, and return them."""
    dropped = _related(outline)
    for line in outline.lines:
        if line not in dropped and (reason := _furniture(outline, line)):
            dropped[line] = reason
    dropped |= _opening(outline, [n for n in outline.lines if n not in dropped], notation)
    dropped |= _closing(outline, [n for n in outline.lines if n not in dropped], notation)
    outline.lines = [line for line in outline.lines if line not in dropped]
    return dropped


def find_lead(outline: Outline) -> Line | None:
    """The standfirst, if it stands between the title and the body's element."""
    if outline.title is None or not outline.lines:
        return None
    document, top = outline.document, outline.title.index + 1
    summaries = [
        squash(document.meta.get(name, ""))[:60] for name in ("og:description", "description")
    ]
    for line in lines_of(document)[top : min(outline.lines[0].index, top + MAX_LEAD_DISTANCE)]:
        if 2 * line.size < PROSE_SIZE or line.linked > MOSTLY or outline.roles.of_line(line):
            continue
        is_summary = any(summary and squash(line.text).startswith(summary) for summary in summaries)
        if is_summary or any(is_named(e, "lead") for e in enclosing(line.texts[0].parent, 2)):
            return line
    return None


def repeats_body(lead: Line, body: list[Line]) -> bool:
    """Blogs show a post's first words as its excerpt."""
    return squash(lead.text)[:60] in squash(" ".join(line.text for line in body[:OPENING_LINES]))


def text_of(outline: Outline) -> str:
    """A line for each paragraph, without the words that only a screen reader gets."""
    paragraphs = []
    for line in outline.lines:
        shown = [t for t in line.texts if "hidden" not in outline.roles.of(t.parent)]
        paragraphs.append(line.text if len(shown) == len(line.texts) else join(shown))
    return "\n".join(filter(None, paragraphs))


def _furniture(outline: Outline, line: Line) -> str | None:
    if line.block.tag == "pre":
        return None
    if line.wording in outline.repeated:
        return "the site's other pages have it too"
    if line.size > DETAILS_SIZE or line.block.tag in ("td", "th"):
        return None
    if is_only(line.text, "advert"):
        return "a label"
    is_aside = line.linked > 0 or not line.ends_sentence or line.text.endswith("!")
    if says(line.text, "prompt") and (is_aside or opens_with(line.text, "prompt")):
        return None if line.text[0] in '"“„«' else "a prompt"
    if is_labelled(line.text, "credit") and not line.is_heading or line.text.startswith("©"):
        return "a credit"
    return None


def _related(outline: Outline) -> Dropped:
    """Links to other articles, alone or listed under a heading."""
    document, lines = outline.document, outline.lines
    dropped: Dropped = {}
    announced = False
    for place, line in enumerate(lines):
        is_headline = _opens_with_headline(document, line)
        if line.size <= 2 * DETAILS_SIZE and opens_with(line.text, "related"):
            following = lines_of(document)[line.index + 1 : line.index + 2]
            leads_to_links = any(
                n.texts[0].link is not None or outline.is_foreign(n) for n in following
            )
            is_label = is_labelled(line.text, "related")
            if line.linked > 0 and is_label or line.linked > 0.5:
                dropped[line] = "a related headline"
                continue
            if is_only(line.text, "related") or (
                leads_to_links and not line.is_prose and not line.ends_sentence
            ):
                dropped[line], announced = "the heading of related headlines", True
                continue
        if announced and _is_teaser(document, line, lines[place - 1]):
            dropped[line] = "a related headline"
            continue
        announced = False
        if is_headline and line.linked > 0.9 and line.block.tag != "td":
            dropped[line] = "a related headline"
    return dropped | _closing_headlines(document, lines)


def _is_teaser(document: Document, line: Line, before: Line) -> bool:
    if line.block.tag == "li" or _opens_with_headline(document, line):
        return any(t.link is not None for t in line.texts) or not line.is_prose
    return line.linked > MOSTLY or (line.block is before.block and not line.is_prose)


def _closing_headlines(document: Document, lines: list[Line]) -> Dropped:
    """A last list whose items each open with a link to another article, whatever its heading."""
    count = 0
    for line in reversed(lines):
        if not _opens_with_headline(document, line) or (
            line.ends_sentence and line.block.tag == "p" and line.linked < 0.5
        ):
            break
        count += 1
    if count == len(lines) or (count < 2 and not (count and lines[-2].is_heading)):
        return {}
    before = lines[-count - 1]
    count += not before.is_prose and not before.ends_sentence
    return dict.fromkeys(lines[-count:], "a related headline")


def _opens_with_headline(document: Document, line: Line) -> bool:
    link = next((t.link for t in line.texts if any(map(str.isalpha, t.value))), None)
    if link is None or link.get("href", "").startswith("#"):
        return False
    anchor = sum(len(text.value) for text in line.texts if text.link is link)
    if anchor * line.size < HEADLINE_SIZE * len(line.text) or line.text.startswith("http"):
        return False
    target = absolute(document.base_url, link.get("href", "")) or ""
    is_file = target.lower().endswith((".pdf", ".jpg", ".png", ".zip", ".mp3", ".doc"))
    return (
        site_of(target) == document.site
        and not is_file
        and target.partition("#")[0] != document.url
    )


def _opening(outline: Outline, lines: list[Line], notation: Notation) -> Dropped:
    """The title with all above it, and the byline and date below it."""
    dropped: Dropped = {}
    if (title := outline.title) is not None:
        above = [
            line
            for line in lines
            if line.index < title.index
            or line.block is title.block
            and line.is_heading
            or line is title
        ]
        if 2 * sum(line.size for line in above if line.is_prose) < sum(n.size for n in lines):
            dropped = dict.fromkeys(above, "the title, or above it")
    for line in [n for n in lines if n not in dropped][: OPENING_LINES + 1]:
        if _is_details(line, notation):
            dropped[line] = "a byline or a date"
        elif line.is_prose:
            break
    return dropped


def _closing(outline: Outline, lines: list[Line], notation: Notation) -> Dropped:
    dropped: Dropped = {}
    for line in reversed(lines[1:][-_CLOSING_LINES:]):
        is_filing = is_labelled(line.text, "filed") or (
            opens_with(line.text, "filed") and line.linked > 0
        )
        is_count = line.size < HEADLINE_SIZE and says(line.text, "comments")
        is_posted = opens_with(line.text, "published") and _is_details(line, notation)
        if is_filing or is_count or is_posted:
            dropped[line] = "the post's details"
        elif line.is_heading and _heads_nothing(outline, line):
            dropped[line] = "a heading without text"
        else:
            break
    return dropped


def _heads_nothing(outline: Outline, line: Line) -> bool:
    return not line.ends_sentence and not line.size > PROSE_SIZE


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
