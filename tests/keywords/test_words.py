"""The quick ways to a text's words give what the patterns give."""

import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leadscrawl import lexicons, memo, text
from leadscrawl.keywords import tokens
from leadscrawl.keywords.phrases import WordLists

AWKWARD = (
    "aZ9 _-&+#.\n\0éßİŁœ’…½⑴ªﷺ＋Ａ\u00a0\u00ad\u0301\u200dйΣשָاَकिไ한かー漢ｶﾞ\u3099・。「☀😀\ud800"
)
TEXTS = st.text(st.sampled_from(AWKWARD), max_size=12) | st.text(max_size=12)


@settings(max_examples=1000)
@given(TEXTS)
def test_folded_words(written):
    expected = text._WORD.findall(text.fold(written))
    assert (text.words(written), text.squash(written)) == (expected, "".join(expected))


@settings(max_examples=1000)
@given(TEXTS)
def test_each_token_has_its_place(written):
    found = tokens.Tokens(written)
    assert found.spans == [match.span() for match in tokens._TOKEN.finditer(written)]
    assert found.words == [tokens.normal(written[start:end]) for start, end in found.spans]


@pytest.mark.parametrize("word", ["a", "Donaudampfschiff", "漢字"])
def test_the_first_words_however_long(word):
    written = f"{word} " * 50
    assert tokens.first_words(written, 10) == tokens.words_of(written)[:10]


@pytest.mark.parametrize(
    ("language", "listed", "said", "is_found"),
    [
        ("en", "car", "cars", True),
        ("en", "car", "carpet", False),
        ("en", "ca*", "carpet", True),
        ("en", "carp*", "carpet", True),
        ("en", "carp*", "car", False),
        ("pl", "puma", "pumy", True),
        ("ar", "سيارة", "السيارة", True),
    ],
)
def test_a_words_first_letters_rule_out_none_of_its_forms(language, listed, said, is_found):
    lists = WordLists([{"things": [listed]}], language)
    assert any(lists.find(tokens.words_of(said))) == is_found


def test_a_lexicons_tables_are_the_same_when_read_one_by_one():
    for path in Path(lexicons.__file__).parent.glob("*.toml"):
        for name, lists in tomllib.loads(path.read_text(encoding="utf-8")).items():
            expected = {key: tuple(dict.fromkeys(listed)) for key, listed in lists.items()}
            assert re.fullmatch(r"\w+", name)
            assert lexicons.table(name, path.stem) == expected


def test_a_memo_stays_small(monkeypatch):
    monkeypatch.setattr(memo, "MAX_ENTRIES", 2)
    lengths = memo.Memo(len)
    assert [lengths[key] for key in ("a", "bb", "ccc", "a" * 500)] == [1, 2, 3, 500]
    assert list(lengths) == ["ccc"]
