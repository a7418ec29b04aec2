"""Read an article page: by the site's model where it fits, and by the page's own rules."""

from datetime import datetime

from leadscrawl.articles.article import Article
from leadscrawl.articles.bylines import clean_name
from leadscrawl.articles.candidates import WRAPPER_SCORE, ValueCandidate, best, evidence_for
from leadscrawl.articles.comments import declared_comments
from leadscrawl.articles.dates import Notation, days_apart, parse_date
from leadscrawl.articles.fingerprint import fingerprint
from leadscrawl.articles.model import ArticleModel
from leadscrawl.articles.page import ArticlePage
from leadscrawl.html.document import Document
from leadscrawl.html.evidence import Evidence
from leadscrawl.wrappers.model import Match

PIN_SCORE = 2  # above any other
COMMENT_RULE_SCORE = 0.8
# Soft hyphens and their like would hide a keyword.
_INVISIBLE = ("\u00ad", "\u200b", "\ufeff")


def read_article(
    document: Document,
    model: ArticleModel | None = None,
    match: Match | None = None,
    pinned: dict[str, str] | None = None,
) -> Article:
    """`pinned` holds the text that a user's selector found for a field; it wins."""
    page = ArticlePage(document, model or ArticleModel(), is_known=match is not None)
    dates = page.dates()
    fields = {
        "title": page.titles,
        "date": dates.published,
        "updated": dates.updated,
        "author": page.authors(),
        "body": page.bodies(),
    }
    for name, text in (pinned or {}).items():
        fields[name] = [_pin(name, text, page.notation), *fields[name]]
    article = Article()
    for name, candidates in fields.items():
        if (winner := best(candidates)) and (value := _visible(winner.value)):
            setattr(article, name, value)
            article.evidence[name] = evidence_for(document, winner, candidates)
    if article.date and article.updated and not _is_later(article.updated, article.date):
        article.updated = None
        del article.evidence["updated"]
    _add_comments(article, page)
    article.fingerprint = fingerprint(article.body or "")
    return article


def _pin(name: str, text: str, notation: Notation) -> ValueCandidate:
    """A pinned text that holds no date or name is passed over, and the evidence says so."""
    value: str | None = text if name == "body" else " ".join(text.split())
    if name == "date":
        value = parse_date(text, notation)
    elif name == "author":
        value = clean_name(text)
    objection = None if value else f"it holds no {name}"
    return ValueCandidate(value or text, "pin", PIN_SCORE, objection=objection)


def _visible(text: str) -> str:
    for character in _INVISIBLE:
        text = text.replace(character, "")
    return text.strip()


def _is_later(updated: str, published: str) -> bool:
    """Generators fill in the time of an update with that of publication, in any time zone."""
    moments = [datetime.fromisoformat(value) for value in (updated, published)]
    if all(moment.tzinfo for moment in moments):
        return moments[0] > moments[1]
    if days_apart(updated, published):
        return updated > published
    return "T" in updated and "T" in published and updated[:16] > published[:16]


def _add_comments(article: Article, page: ArticlePage) -> None:
    if shown := [remark for remark in page.remarks if remark.said]:
        article.comments = [remark.comment for remark in shown]
        method, score = (
            ("wrapper", WRAPPER_SCORE) if page.model.comments else ("page-rule", COMMENT_RULE_SCORE)
        )
        article.evidence["comments"] = Evidence(method, page.document.path(shown[0].element), score)
    elif declared := declared_comments(page.document, page.notation):
        article.comments = declared
        article.evidence["comments"] = Evidence("json-ld", None, COMMENT_RULE_SCORE)
