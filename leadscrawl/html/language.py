"""The language of a page's own content."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from types import SimpleNamespace

from langdetect.detector import Detector
from langdetect.lang_detect_exception import LangDetectException

from leadscrawl.html.document import Document, Text, per_document
from leadscrawl.html.ngrams import languages, ngrams
from leadscrawl.html.trigrams import CLEAR_LEAD, leading_language

SAMPLE_LENGTH = 400  # characters; more costs time and rarely changes the answer
TEXT_LENGTH = 160  # of one text, so that a cookie notice or a quotation cannot fill the sample
LEAST_LENGTH = 20  # below it, detection is a guess
SURE_LENGTH = 120  # below it, the declared language wins if the detector finds it possible
TRIALS = 5  # langdetect's random walks over the n-grams; one is enough to confirm a declaration
CONFIRMING_LEAD = 3  # in log-likelihood, for the language that a text is expected to be in
# Where themes put long text that is not the page's own.
_ASIDE_NAMES = re.compile("cookie|consent|gdpr|footer|newsletter")
_ASIDE_DEPTH = 6
# Declared languages that langdetect has no table for, and what it takes them for.
_MISTAKEN_FOR = {
    "nb": {"no", "da"},
    "nn": {"no", "da"},
    "sr": {"hr", "mk", "sl"},
    "bs": {"hr", "sl"},
    "ms": {"id"},
    "gl": {"pt", "es"},
    "be": {"ru", "uk"},
    "kk": {"ru", "uk"},
    "az": {"tr"},
    "is": {"no", "sv", "hu", "da"},
}


@per_document
def language_of(document: Document) -> str | None:
    """An ISO 639-1 code. Themes declare their own language, so the text outranks the tag."""
    declared = _declared(document)
    sample = _sample(document)
    if len(sample) < LEAST_LENGTH:
        return declared
    found = detect(sample, declared)
    if not found:
        return declared
    if declared in found and len(sample) < SURE_LENGTH:
        return declared
    if declared and found[0] in _MISTAKEN_FOR.get(declared, ()):
        return "no" if declared in ("nb", "nn") else declared
    return found[0]


def detect(text: str, expected: str | None = None) -> list[str]:
    """The languages that a text may be in, the likeliest first."""
    # langdetect skips words in capitals, and takes what is left of them for German.
    said = [word.lower() if word.isupper() else word for word in text.split() if "://" not in word]
    text = unicodedata.normalize("NFC", " ".join(said))
    leader, lead = leading_language(text)
    if leader and lead >= (CONFIRMING_LEAD if leader == expected else CLEAR_LEAD):
        return [leader]
    if expected and _walk(text, trials=1) == [expected]:
        return [expected]
    return _walk(text, TRIALS)


def _walk(text: str, trials: int) -> list[str]:
    detector = _Detector(_factory())
    detector.n_trial, detector.text = trials, text
    try:
        found = [guess.lang[:2] for guess in detector.get_probabilities()]
    except LangDetectException:
        return []
    if "ko" in found and not any("\uac00" <= character <= "\ud7af" for character in text):
        found = ["zh" if code == "ko" else code for code in found]  # its Korean table has Han too
    return list(dict.fromkeys(found))


class _Detector(Detector):  # type: ignore[misc]
    """Cuts each word into n-grams once. That is most of langdetect's work, and words recur."""

    def _extract_ngrams(self) -> list[str]:
        return [gram for word in self.text.split() for gram in _ngrams_of(word)]


@lru_cache(maxsize=20_000)
def _ngrams_of(word: str) -> tuple[str, ...]:
    reader = SimpleNamespace(text=f"{word} ", word_lang_prob_map=_factory().word_lang_prob_map)
    return tuple(Detector._extract_ngrams(reader))


class _Shares(dict[str, list[float]]):
    """Each n-gram's share in every language, filled on demand.

    langdetect builds all 88,000 rows at its start, which takes most of a second.
    """

    def __init__(self) -> None:
        self.tables = [ngrams(language) for language in languages()]
        self.known: set[str] = set().union(*(table.counts for table in self.tables))

    def __contains__(self, gram: object) -> bool:
        return gram in self.known

    def __missing__(self, gram: str) -> list[float]:
        self[gram] = [table.share(gram) for table in self.tables]
        return self[gram]


@cache
def _factory() -> SimpleNamespace:
    return SimpleNamespace(word_lang_prob_map=_Shares(), langlist=languages(), seed=0)


def _declared(document: Document) -> str | None:
    code = (document.locale or "").partition("-")[0]
    return code if len(code) == 2 and code.isascii() and code.isalpha() else None


def _sample(document: Document) -> str:
    """The title and the longest texts outside navigation, topped up with the rest."""
    parts = {document.title[:TEXT_LENGTH]: None}
    length = 0
    for text in _longest_first(document.texts):
        if length >= SAMPLE_LENGTH:
            break
        if text.value[:TEXT_LENGTH] not in parts and not _is_aside(text):
            parts[text.value[:TEXT_LENGTH]] = None
            length += len(text.value[:TEXT_LENGTH].encode())  # bytes: a Han character says more
    if length < 2 * LEAST_LENGTH:
        rest = sorted(document.texts, key=lambda text: text.navigation)[:SAMPLE_LENGTH]
        parts.update(dict.fromkeys(text.value for text in rest))
    return " ".join(parts)[:SAMPLE_LENGTH].strip()


def _longest_first(texts: list[Text]) -> Iterator[Text]:
    """The page's own. Those of full length mostly fill the sample, and need no sorting."""
    shorter = []
    for text in texts:
        if not (text.link is not None or text.navigation or text.hidden):
            if len(text.value) >= TEXT_LENGTH:
                yield text
            else:
                shorter.append(text)
    yield from sorted(shorter, key=lambda text: -len(text.value))


def _is_aside(text: Text) -> bool:
    element = text.parent
    for _ in range(_ASIDE_DEPTH):
        parent = element.getparent()
        if parent is None or element.tag == "body":
            break
        names = f"{element.get('class')} {element.get('id')}".lower()
        if element.tag in ("pre", "code") or _ASIDE_NAMES.search(names):
            return True
        element = parent
    return False
