"""Which words of a sentence bear on its target, from word lists: negation, contrast, comparison."""

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise

from leadscrawl.keywords.phrases import WordLists
from leadscrawl.keywords.sentiment.statements import Statement
from leadscrawl.keywords.sentiment.word_lists import opinion_words
from leadscrawl.keywords.tokens import Tokens, words_of

VALENCE = {"good": 1.0, "bad": -1.0, "praise": 1.0, "blame": -1.0, "plain": 0.0}
DESCRIBING = frozenset({"good", "bad", "plain"})  # the lists of adjectives

NEGATION_REACH = 4  # words
SUBJECT_REACH = 3  # words into a clause within which a pronoun carries the subject on
COMPARISON_REACH = 3  # words between "than" and the target
NEGATED_PRAISE, NEGATED_BLAME = -0.9, -0.6  # "not good" is bad; "not bad" is only fair
STRENGTHENED = 1.4
ASKED = 0.2  # "Is it any good?" is no praise
HALF_WEIGHT = 14  # words from the target at which a word counts half
# How much of a clause's weight passes on to the next, away from the target.
PAST_PAUSE, PAST_NAME, PAST_CONTRAST = 0.7, 0.15, 0.2
BEFORE_CONTRAST = 0.45  # in "nice, but it broke", the second half is the verdict
OWN_CLAUSE_SHIELD = 0.5  # other clauses count less when the target's own has an opinion

_NEGATING = frozenset({"negating", "negating_either_way", "negating_back"})
_CHANGING = _NEGATING | {"strengthening"}
_CLAUSE_BOUND = _NEGATING | {"contrast"}
_PAUSE = re.compile(r"[,;:.!?()…—–，、；。！？،\n]| - ")


@dataclass(slots=True)
class Cue:
    """A phrase of the word lists."""

    first: int
    end: int
    role: str  # the name of its list
    negator: "Cue | None" = None
    valence: float = 0.0


@dataclass(slots=True)
class _Clause:
    first: int
    end: int
    contrast: bool  # it begins with "but"


class Opinions:
    """`weights` says how much each word bears on the target; past "than", it is negative."""

    def __init__(self, statement: Statement, language: str) -> None:
        statement = statement.trimmed()
        self.language = language
        self.is_question = statement.text.rstrip().endswith(("?", "？", "؟"))
        self.tokens = Tokens(statement.text)
        self.target = self.tokens.within(statement.target) if statement.target else None
        self.cues = self._find_cues(opinion_words(language))
        self._roles = {cue.first: cue.role for cue in self.cues}
        self._clauses: list[_Clause] = []
        self._clause_of: list[int] = []
        # Most sentences have nothing whose reach ends with its clause.
        if self.target or not _CLAUSE_BOUND.isdisjoint(self._roles.values()):
            self._clauses = self._find_clauses()
            for number, clause in enumerate(self._clauses):
                self._clause_of += [number] * (clause.end - clause.first)
        self.negated: set[int] = set()
        self._negate()
        self.weights = self._weigh()
        if self.is_question:
            self.weights = [ASKED * weight for weight in self.weights]
        self.valence = sum([cue.valence * self.weights[cue.first] for cue in self.cues])

    def _find_cues(self, lists: WordLists) -> list[Cue]:
        first_of_target, end_of_target = self.target or (0, 0)
        cues: list[Cue] = []
        for first, end, role in lists.find(self.tokens.words):
            in_target = first_of_target <= first and end <= end_of_target  # "Best Buy"
            if not in_target and (not cues or cues[-1].end <= first):
                cues.append(Cue(first, end, role, valence=VALENCE.get(role, 0.0)))
        return cues

    def _find_clauses(self) -> list[_Clause]:
        count = len(self.tokens.words)
        # No word holds a pause, so those before it can be counted without their places.
        pieces = _PAUSE.split(self.tokens.text)[:-1]
        starts = set(accumulate([len(words_of(piece)) if piece else 0 for piece in pieces]))
        starts.update(cue.first for cue in self.cues if cue.role in ("contrast", "joining"))
        inside = range(self.target[0] + 1, self.target[1]) if self.target else ()
        edges = sorted({0, count, *(start for start in starts if start not in inside)})
        return [_Clause(a, b, self._roles.get(a) == "contrast") for a, b in pairwise(edges)]

    def _negate(self) -> None:
        if _CHANGING.isdisjoint(self._roles.values()):
            return
        opinions = {cue.first: cue for cue in self.cues if cue.role in VALENCE}
        by_last_word = {cue.end - 1: cue for cue in opinions.values()}
        for cue in self.cues:
            if cue.role == "strengthening" and cue.end in opinions:
                opinions[cue.end].valence *= STRENGTHENED
            if cue.role not in _NEGATING:
                continue
            clause = self._clauses[self._clause_of[cue.first]]
            reached = []
            if cue.role != "negating_back":
                ahead = range(cue.end, min(clause.end, cue.end + NEGATION_REACH))
                self.negated.update(ahead)
                reached = [opinions[index] for index in ahead if index in opinions]
            if cue.role != "negating" and not reached:
                behind = range(max(clause.first, cue.first - NEGATION_REACH), cue.first)
                reached = [by_last_word[index] for index in behind if index in by_last_word][-1:]
            for opinion in reached:
                if opinion.negator is None:  # "ne ... pas" negates once
                    opinion.negator = cue
                    opinion.valence *= NEGATED_PRAISE if opinion.valence > 0 else NEGATED_BLAME

    def _weigh(self) -> list[float]:
        count = len(self.tokens.words)
        if not self.target or self.target[0] >= count:
            last = max((c.first for c in self._clauses if c.contrast), default=0)
            return [BEFORE_CONTRAST] * last + [1.0] * (count - last)
        first, end = self.target
        shares = self._clause_shares(self._clause_of[first])
        distances = [*range(first, 0, -1), *[0] * (end - first), *range(count - end)]
        weights = [
            shares[clause] * HALF_WEIGHT / (HALF_WEIGHT + distance)
            for clause, distance in zip(self._clause_of, distances, strict=True)
        ]
        for cue in self.cues:
            start = self._clauses[self._clause_of[first]].first
            is_near = start <= cue.first and 0 <= first - cue.end < COMPARISON_REACH
            if cue.role == "comparing" and is_near:
                # "Unlike X, Y is good" has its opinion after the target, "better than X" before.
                turned = range(start, cue.first) if start < cue.first else range(end, count)
                for index in turned:
                    weights[index] = -max(abs(weights[index]), PAST_PAUSE)
        return weights

    def _clause_shares(self, own: int) -> list[float]:
        clauses = self._clauses
        has_opinion = any(c.valence and self._clause_of[c.first] == own for c in self.cues)
        shares = [1.0] * len(clauses)
        shield = OWN_CLAUSE_SHIELD if has_opinion else 1.0
        for index in range(own - 1, -1, -1):
            passing = PAST_CONTRAST if clauses[index + 1].contrast else PAST_PAUSE
            if self._has_name(clauses[index]):
                passing = PAST_NAME
            shares[index] = shares[index + 1] * passing * (shield if index == own - 1 else 1)
        conceded = 0
        for index in range(own + 1, len(clauses)):
            clause = clauses[index]
            if self._has_name(clause):
                passing = PAST_NAME
            elif self._keeps_subject(clause):
                passing = 1.0
                conceded = index if clause.contrast and shares[index - 1] == 1 else conceded
            else:
                passing = PAST_CONTRAST if clause.contrast and has_opinion else PAST_PAUSE * shield
            shares[index] = shares[index - 1] * passing
        if any(cue.valence and self._clause_of[cue.first] >= conceded for cue in self.cues):
            shares[:conceded] = [share * BEFORE_CONTRAST for share in shares[:conceded]]
        return shares

    def _keeps_subject(self, clause: _Clause) -> bool:
        """As in "but they broke" and "cheap but flimsy"."""
        start = clause.first + (self._roles.get(clause.first) in ("contrast", "joining"))
        opening = [self._roles.get(i) for i in range(start, min(clause.end, start + SUBJECT_REACH))]
        return not opening or opening[0] not in (None, "idle") or "referring" in opening

    def _has_name(self, clause: _Clause) -> bool:
        """A capital early in a clause names another subject."""
        for index in range(clause.first, min(clause.end, clause.first + SUBJECT_REACH)):
            word = self.tokens.written(index, index + 1)
            if self._roles.get(index) == "referring":
                return False
            if index > 0 and len(word) > 1 and word[0].isupper() and index not in self._roles:
                return True
        return False
