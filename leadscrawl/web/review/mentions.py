"""Verdicts on mentions: what a sentence says of the brand, and whether it is about it at all."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from typing import cast, get_args

from leadscrawl import clock
from leadscrawl.ingest.mention_decisions import correct_mention, undo_correction
from leadscrawl.keywords.verdicts import clearest, sentences_of
from leadscrawl.records.mentions import Mention, MentionCorrection, MentionSentence, MentionVerdict
from leadscrawl.reports.filters import choice
from leadscrawl.store.query import Between, Is
from leadscrawl.urls import site_of
from leadscrawl.web import wording
from leadscrawl.web.controls import Button, Done, Posted
from leadscrawl.web.panels import Tone, ViewLink
from leadscrawl.web.review.cases import Case, Decision, Urgency, undo_button
from leadscrawl.web.view_request import ViewRequest, link

RECENT = timedelta(days=30)  # older bad words are no longer acted on
MAX_CASES = 200  # the newest; more come up as these are decided

_VERDICTS = {  # each with its button's label and key
    "negative": ("Negative", "y"),
    "neutral": ("Neutral", "n"),
    "positive": ("Positive", "p"),
    "unrelated": ("Not my brand", "x"),
}


def cases(ask: ViewRequest) -> Iterator[Case]:
    """Recent negative mentions on which the user has not ruled, the newest first."""
    where = [*ask.scope.where(Mention), Is("polarity", "negative")]
    recent = ask.store.scan(
        Mention, [*where, Between("time", clock.now() - RECENT)], order=["-time"]
    )
    found = ((mention, sentences_of(mention)) for mention in recent)
    worst = (
        (one, sentences.index(clearest(sentences, "negative")), sentences)
        for one, sentences in found
    )
    open_ones = (
        case(one, n + 1, sentences[n])
        for one, n, sentences in worst
        if not sentences[n]["corrected"]
    )
    return islice(open_ones, MAX_CASES)


def case(mention: Mention, number: int, sentence: MentionSentence) -> Case:
    """One sentence of a mention, counted from 1, with a button for each verdict."""
    text, start, end = sentence["text"], sentence["start"], sentence["end"]
    polarity = sentence["polarity"]
    about = {"mention": mention.id, "sentence": str(number)}
    marked = wording.evidence_query({"part": mention.part, "mention": mention.id, "snippet": text})
    return Case(
        urgency=Urgency.BAD_WORD,
        stake=f"{wording.term(polarity or 'not judged')}, "
        f"{'as you said' if sentence['corrected'] else 'by the model'}",
        tone=cast(Tone, wording.POLARITY_TONES.get(polarity or "", "plain")),
        title=f"What does this say of {mention.keyword}?",
        site=mention.site,
        time=mention.time,
        quote=(text[:start], text[start:end], text[end:]),
        reason=f"Describing words: {', '.join(sentence['words'])}" if sentence["words"] else "",
        evidence=[
            ViewLink(mention.title or mention.url, link("/evidence", mention.snapshot, **marked))
        ],
        buttons=[
            Button(label, "judge-mention", about | {"verdict": verdict}, key=key)
            for verdict, (label, key) in _VERDICTS.items()
        ],
    )


def decisions(ask: ViewRequest) -> Iterator[Decision]:
    """Every stored verdict on a mention."""
    for said in ask.store.scan(MentionCorrection):
        yield Decision(
            time=said.time,
            decision=_in_words(said),
            about=f"“{said.text}”",
            site=site_of(said.url),
            undo=undo_button("undo-mention", said.id),
        )


def judge(ask: ViewRequest, posted: Posted) -> Done:
    """Stores a verdict on one sentence of a mention."""
    verdict = choice(posted.one("verdict"), "verdict", get_args(MentionVerdict))
    number = int(posted.one("sentence")) if posted.one("sentence").isdecimal() else None
    said = correct_mention(ask.store, posted.one("mention"), cast(MentionVerdict, verdict), number)
    return Done(f"{_in_words(said)}.", undo=undo_button("undo-mention", said.id))


def undo(ask: ViewRequest, posted: Posted) -> Done:
    """Forgets a verdict."""
    undo_correction(ask.store, posted.one("id"), ask.whole.watched)
    return Done("Undone. The model's verdict holds again.")


def _in_words(said: MentionCorrection) -> str:
    if said.verdict == "unrelated":
        return f"Not about {said.keyword}"
    return f"{wording.term(said.verdict)} toward {said.keyword}"
