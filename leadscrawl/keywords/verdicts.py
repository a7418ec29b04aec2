"""A verdict for each sentence of a mention, and what they come to together."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import TypedDict

from leadscrawl.keywords.descriptors import descriptors
from leadscrawl.keywords.sentiment.statements import Judge, Statement
from leadscrawl.records.mentions import Mention, MentionSentence, Polarity

MAX_DESCRIPTORS = 50  # of one mention
SNIPPET_REACH = 120  # characters either side of the keyword
BAD_NEWS_WEIGHT = 2  # a recall notice outweighs the praise that stood above it
# Of the sentences, that must lean one way on balance: one warm word does not colour a long report.
MIN_LEANING = 0.2


class MentionSummary(TypedDict):
    """The fields of a mention that follow from its sentences."""

    polarity: Polarity | None
    sentiment: float | None
    descriptors: list[str]
    snippet: str


def judged_sentences(statements: Sequence[Statement], judge: Judge) -> list[MentionSentence]:
    """The statements as they are stored, each with its verdict and describing words."""
    return [
        MentionSentence(
            text=statement.text,
            start=statement.target[0] if statement.target else 0,
            end=statement.target[1] if statement.target else 0,
            language=statement.language,
            polarity=judgement.label if judgement else None,
            sentiment=judgement.score if judgement else None,
            words=descriptors(statement),
            corrected=False,
        )
        for statement, judgement in zip(statements, judge.judge(statements), strict=True)
    ]


def summary(sentences: Sequence[MentionSentence]) -> MentionSummary:
    """The verdict of one or more sentences together, with the sentence that shows it best.

    A positive or negative mention has the mean score of the sentences that make it so.
    """
    polarity = _polarity(sentences)
    behind = [s for s in sentences if polarity == "neutral" or s["polarity"] == polarity]
    scores = [s["sentiment"] for s in behind if s["sentiment"] is not None]
    words = Counter(word for sentence in sentences for word in sentence["words"])
    return MentionSummary(
        polarity=polarity,
        sentiment=round(fmean(scores), 3) if scores else None,
        descriptors=[word for word, _ in words.most_common(MAX_DESCRIPTORS)],
        snippet=snippet(clearest(sentences, polarity)),
    )


def clearest(sentences: Sequence[MentionSentence], polarity: str | None) -> MentionSentence:
    """The strongest sentence of that polarity; of neutral ones, or failing any, the first."""
    alike = [sentence for sentence in sentences if sentence["polarity"] == polarity] or sentences
    if polarity in ("positive", "negative"):
        return max(alike, key=lambda sentence: abs(sentence["sentiment"] or 0))
    return alike[0]


def sentences_of(mention: Mention) -> list[MentionSentence]:
    """A mention's sentences. One of store format 1 has only its snippet."""
    if mention.sentences:
        return list(mention.sentences)
    start, end = Statement.about(mention.snippet, mention.keyword).target or (0, 0)
    only = MentionSentence(
        text=mention.snippet,
        start=start,
        end=end,
        language=mention.language,
        polarity=mention.polarity,
        sentiment=mention.sentiment,
        words=mention.descriptors,
        corrected=False,
    )
    return [only]


def snippet(sentence: MentionSentence) -> str:
    """The sentence on one line. A very long one is cut at word boundaries around the keyword."""
    text, start, end = sentence["text"], sentence["start"], sentence["end"]
    before, after = text[:start], text[end:]
    if len(text) > 3 * SNIPPET_REACH:
        if len(before) > SNIPPET_REACH:
            before = "…" + before[-SNIPPET_REACH:].split(" ", 1)[-1]
        if len(after) > SNIPPET_REACH:
            after = after[:SNIPPET_REACH].rsplit(" ", 1)[0] + "…"
    return " ".join((before + text[start:end] + after).split())


def _polarity(sentences: Sequence[MentionSentence]) -> Polarity | None:
    counts = Counter(sentence["polarity"] for sentence in sentences if sentence["polarity"])
    if not counts:
        return None
    balance = counts["positive"] - BAD_NEWS_WEIGHT * counts["negative"]
    if counts["neutral"] and abs(balance) < MIN_LEANING * counts.total():
        return "neutral"
    return "positive" if balance > 0 else "negative"
