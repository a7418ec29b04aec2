"""The language of a page's own content."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from langdetect import PROFILES_DIRECTORY, DetectorFactory, LangDetectException

from leadscrawl.html.document import Document, Element, Text, per_document

SAMPLE_LENGTH = 400  # characters; more costs time and rarely changes the answer
TEXT_LENGTH = 160  # of one text, so that a cookie notice or a quotation cannot fill the sample
LEAST_LENGTH = 20  # below it, detection is a guess
SURE_LENGTH = 120  # below it, the declared language wins if the detector finds it possible
# langdetect takes many Chinese texts for Korean, and Georgian for Estonian.
_NEEDED_LETTERS = {"ko": re.compile("[\uac00-\ud7af]"), "et": re.compile("[a-zA-Z]")}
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
    """The ISO 639-1 code of the page's own text, or None if it neither has text nor declares one.

    Themes declare their own language, so the text outranks the tag.
    """
    declared = _declared(document)
    sample = _sample(document)
    if len(sample) < LEAST_LENGTH:
        return declared
    found = detect(sample)
    if not found:
        return declared
    if declared in found and len(sample) < SURE_LENGTH:
        return declared
    if declared and found[0] in _MISTAKEN_FOR.get(declared, ()):
        return "no" if declared in ("nb", "nn") else declared
    return found[0]


def detect(text: str) -> list[str]:
    """The ISO 639-1 codes that a text may be in, the likeliest first. The same on every call."""
    # langdetect skips words in capitals, and takes what is left of them for German.
    said = [word.lower() if word.isupper() else word for word in text.split()]
    detector = _factory().create()
    absent = {name for name, letters in _NEEDED_LETTERS.items() if not letters.search(text)}
    detector.set_prior_map({name: name not in absent for name in _factory().get_lang_list()})
    detector.append(unicodedata.normalize("NFC", " ".join(said)))
    try:
        return list(dict.fromkeys(guess.lang[:2] for guess in detector.get_probabilities()))
    except LangDetectException:  # no letters that it knows
        return []


@cache
def _factory() -> DetectorFactory:
    """Our own, since langdetect's shared one can be used by one thread while another loads it."""
    factory = DetectorFactory()
    factory.load_profile(PROFILES_DIRECTORY)
    factory.set_seed(0)
    return factory


def _declared(document: Document) -> str | None:
    code = (document.locale or "").partition("-")[0]
    return code if len(code) == 2 and code.isascii() and code.isalpha() else None


def _sample(document: Document) -> str:
    """The title and the longest texts outside navigation, topped up with the rest."""
    parts = {document.title[:TEXT_LENGTH]: None}
    asides: dict[tuple[Element, int], bool] = {}
    length = 0
    for text in _longest_first(document.texts):
        if length >= SAMPLE_LENGTH:
            break
        if text.value[:TEXT_LENGTH] not in parts and not _is_aside(text.parent, asides):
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


def _is_aside(element: Element, known: dict[tuple[Element, int], bool], depth: int = 1) -> bool:
    """`known` keeps the answers, since paragraphs share their ancestors."""
    if (element, depth) not in known:
        parent, tag = element.getparent(), element.tag
        known[element, depth] = (
            parent is not None
            and tag != "body"
            and (
                tag in ("pre", "code")
                or _names_an_aside(element.get("class"), element.get("id"))
                or (depth < _ASIDE_DEPTH and _is_aside(parent, known, depth + 1))
            )
        )
    return known[element, depth]


@lru_cache(maxsize=4096)
def _names_an_aside(*names: str | None) -> bool:
    return any(_ASIDE_NAMES.search(name.lower()) for name in names if name)
