"""The words that describe a keyword (D5.4, table 3): adjectives that the grammar ties to it."""

from collections.abc import Iterator

from leadscrawl.keywords.sentiment.opinions import DESCRIBING, Cue, Opinions
from leadscrawl.keywords.sentiment.statements import Statement
from leadscrawl.keywords.sentiment.word_lists import grammar_words, has_word_lists

MAX_NOUNS = 2  # words between the target and its verb, as in "Velmora hiking boots are"
NEAR = (
    2  # words between a target and an adjective after it, in a language whose grammar is not listed
)
_ADJECTIVES_FOLLOW = frozenset({"es", "fr", "it", "pt"})
_JOINED = frozenset({"", ",", "-", "'", "’"})  # what may stand between the words of one phrase
_CHAINING = frozenset({"joining", "contrast", "strengthening", "negating", "negating_either_way"})


def descriptors(statement: Statement) -> list[str]:
    """In lower case and with their negation, such as "not durable", so that they can be counted."""
    return list(dict.fromkeys(_spelling(opinions, cue) for opinions, cue in _describing(statement)))


def written_descriptors(statement: Statement) -> list[str]:
    """As they stand in the text."""
    spans = (
        (opinions, min(cue.first, other.first), max(cue.end, other.end))
        for opinions, cue in _describing(statement)
        for other in [cue.negator or cue]
    )
    return list(dict.fromkeys(opinions.tokens.written(a, b) for opinions, a, b in spans))


def _describing(statement: Statement) -> list[tuple[Opinions, Cue]]:
    if not (statement.target and statement.language and has_word_lists(statement.language)):
        return []
    opinions = Opinions(statement, statement.language)
    return [(opinions, cue) for cue in Description(opinions).adjectives()]


class Description:
    """Reads the phrase around a target: "the light X", "X is light", "une X légère"."""

    def __init__(self, opinions: Opinions) -> None:
        self._opinions, self._words = opinions, opinions.tokens.words
        self._first, self._end = opinions.target or (0, 0)
        self._cues = {index: cue for cue in opinions.cues for index in range(cue.first, cue.end)}

    def adjectives(self) -> list[Cue]:
        """In the order of the text. A question describes nothing by its verb."""
        opinions = self._opinions
        if self._first >= self._end:
            return []
        if not grammar_words(opinions.language, "linking"):
            found = list(self._near())
        else:
            found = [*self._before(), *([] if opinions.is_question else self._after_verb())]
            if opinions.language in _ADJECTIVES_FOLLOW:
                found += self._run(self._end, chained_only=True)
        return sorted({cue.first: cue for cue in found}.values(), key=lambda cue: cue.first)

    def _near(self) -> Iterator[Cue]:
        for cue in self._opinions.cues:
            is_near = cue.end == self._first or self._end <= cue.first <= self._end + NEAR
            if cue.role in DESCRIBING and is_near and self._opinions.weights[cue.first] > 1 / 2:
                yield cue

    def _before(self) -> Iterator[Cue]:
        """Also across a size, as in "the light 12-inch X"."""
        index = self._first - 1
        while index >= 0 and self._gap(index + 1) in _JOINED:
            if (cue := self._cues.get(index)) and cue.role in DESCRIBING:
                if self._gap(cue.end) == "," and cue.end == self._first:
                    return  # "If it is good, X will sell it"
                # "A new X study" says nothing of X, but "comfortable X shoes" does.
                if (cue.valence or not self._qualifies_noun()) and not self._is_part_of_word(cue):
                    yield cue
                index = cue.first - 1
            elif self._words[index].isdigit() or (index and self._words[index - 1].isdigit()):
                index -= 1
            else:
                return

    def _qualifies_noun(self) -> bool:
        index = self._end
        if not self._has(index) or self._gap(index) or index in self._cues:
            return False
        is_grammar = any(
            self._is(index, kind) for kind in ("linking", "between", "places", "owning")
        )
        return not is_grammar and self._opinions.tokens.written(index, index + 1).islower()

    def _after_verb(self) -> list[Cue]:
        if self._is(self._first - 1, "places") and not self._is(self._first - 1, "owning"):
            return []  # in "the shops on X are good", something else is the subject
        nouns = 0
        for index in range(self._end, len(self._words)):
            gap = self._gap(index)
            if gap not in _JOINED - {","} and not self._words[index].isdigit():
                break
            is_possessive = self._words[index] == "s" and gap in ("'", "’")
            if self._is(index, "linking") and not is_possessive:
                return self._run(index + 1)
            cue = self._cues.get(index)
            if self._is(index, "places") or (cue and cue.role in ("joining", "contrast")):
                break
            is_name = not self._opinions.tokens.written(index, index + 1).islower()
            nouns += not (is_name or is_possessive or self._is(index, "between"))
            starts_phrase = self._is(index - 1, "between") and not self._is(index, "between")
            if nouns > MAX_NOUNS or starts_phrase:  # as in "X says the shop is good"
                break
        return []

    def _run(self, index: int, *, chained_only: bool = False) -> list[Cue]:
        """The adjectives from there on, as in "a very light, warm and dry"."""
        found: list[Cue] = []
        while index < len(self._words) and self._gap(index) in _JOINED:
            cue = self._cues.get(index)
            if chained_only and not found and (self._gap(index) or (cue and cue.role == "joining")):
                break
            if cue and cue.role in DESCRIBING:
                found += [] if self._is_part_of_word(cue) else [cue]
            elif not (cue and cue.role in _CHAINING) and (
                chained_only
                or found
                or not (self._is(index, "between") or self._is(index, "linking"))
            ):
                break
            index = cue.end if cue else index + 1
        return found

    def _is_part_of_word(self, cue: Cue) -> bool:
        """As "light" is in "light-blue"."""
        return "-" in (self._opinions.tokens.gap(i) for i in (cue.first, cue.end) if self._has(i))

    def _has(self, index: int) -> bool:
        return 0 <= index < len(self._words)

    def _is(self, index: int, kind: str) -> bool:
        return self._has(index) and self._words[index] in grammar_words(
            self._opinions.language, kind
        )

    def _gap(self, index: int) -> str:
        return self._opinions.tokens.gap(index).strip(" \u00a0®™")


def _spelling(opinions: Opinions, cue: Cue) -> str:
    written = opinions.tokens.written
    word = written(cue.first, cue.end)
    if (negator := cue.negator) and negator.first > cue.first:
        word = written(cue.first, negator.end)
    elif negator:
        space = " " if opinions.tokens.gap(cue.first) else ""
        negation = written(negator.first, negator.end)
        word = ("not" if negation.lower().endswith(("n't", "n’t")) else negation) + space + word
    return " ".join(word.lower().split())
