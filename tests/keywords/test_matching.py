import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from leadscrawl.config.analysis import Keyword
from leadscrawl.keywords.matching import Matcher
from leadscrawl.keywords.tokens import Tokens, sentence_spans


def found(keyword, text, language="en", **options):
    hits = Matcher([Keyword(name=keyword, **options)]).search(Tokens(text), language)
    return [text[slice(*o.span)] for hit in hits.values() for o in hit.kept]


@pytest.mark.parametrize(
    ("keyword", "language", "text", "written"),
    [
        ("adidas", "en", "ADIDAS® wins", "ADIDAS"),
        ("adidas", "en", "adidas's results", "adidas"),
        ("adidas", "en", "#adidas", "adidas"),
        ("adidas", "de", "die Adidas-Aktie", "Adidas"),
        ("adidas", "de", "Adi\u00addas", "Adi\u00addas"),
        ("Nike", "en", "my old Nikes", "Nikes"),
        ("running shoes", "en", "a running shoe", "running shoe"),
        ("battery", "en", "two batteries", "batteries"),
        ("Nestlé", "en", "Nestle said", "Nestle"),
        ("Citroën", "fr", "une Citroe\u0308n", "Citroe\u0308n"),
        ("Puma", "pl", "buty Pumy", "Pumy"),
        ("adidas", "pl", "w Adidasie", "Adidasie"),
        ("Skoda", "cs", "se Škodou", "Škodou"),
        ("Сбербанк", "ru", "в Сбербанке", "Сбербанке"),
        ("Nokia", "fi", "Nokian puhelin", "Nokian"),
        ("Adidas", "tr", "ADİDAS'ın", "ADİDAS"),
        ("アディダス", "ja", "新しいアディダスの靴", "アディダス"),
        ("アディダス", "ja", "ｱﾃﾞｨﾀﾞｽの靴", "ｱﾃﾞｨﾀﾞｽ"),
        ("adidas", "ja", "新作ａｄｉｄａｓを買った", "ａｄｉｄａｓ"),
        ("阿迪达斯", "zh", "我买了阿迪达斯的鞋", "阿迪达斯"),
        ("อาดิดาส", "th", "รองเท้าอาดิดาสใหม่", "อาดิดาส"),
        ("삼성", "ko", "삼성은 좋다", "삼성은"),
        ("adidas", "ko", "adidas는", "adidas"),
        ("أديداس", "ar", "حذاء لأديداس", "لأديداس"),
        ("Coca-Cola", "en", "Coca Cola", "Coca Cola"),
        ("New Balance", "en", "#NewBalance", "NewBalance"),
        ("Levi's", "en", "Levi’s jeans", "Levi’s"),
        ("H&M", "en", "at H & M", "H & M"),
        ("C++", "en", "C or C++ or C#", "C++"),
        ("Dr. Martens", "en", "Dr Martens boots", "Dr Martens"),
    ],
)
def test_finds_the_forms_of_a_keyword(keyword, language, text, written):
    assert found(keyword, text, language) == [written]


@pytest.mark.parametrize(
    ("keyword", "language", "text"),
    [
        ("adidas", "en", "superadidas adidasfan adidas2"),
        ("Nike", "en", "Nikon and Nikel and moniker"),
        ("apple", "en", "apply the appliance to a pineapple"),
        ("Audi", "cs", "audio a audit"),
        ("car", "en", "she cares"),
        ("LG", "en", "lgs"),
        ("New Balance", "en", "It is new. Balance matters, new\nbalance"),
        ("H&M", "en", "3 h m"),
        ("パン", "ja", "ジャパン"),
        ("टाटा", "hi", "टाटानगर"),
    ],
)
def test_never_matches_inside_or_across_other_words(keyword, language, text):
    assert found(keyword, text, language) == []


def test_case_sensitivity_keeps_inflection_and_accents():
    assert found("Puma", "a puma, two Pumas, PUMA, Púma", case_sensitive=True) == ["Pumas", "Púma"]


def test_inflection_can_be_switched_off():
    assert found("Gap", "Gaps at Gap", inflect=False) == ["Gap"]


def test_an_alias_that_holds_the_name_counts_once():
    aliases = ["adidas Originals", "three stripes"]
    text = "adidas Originals, the Three Stripes"
    assert found("adidas", text, aliases=aliases) == ["adidas Originals", "Three Stripes"]


def test_an_exclusion_spoils_its_paragraph_only():
    assert found("Puma", "Zoos keep a puma.\nPUMA sells shoes.", exclude="zoo") == ["PUMA"]


def test_an_exclusion_that_holds_the_name_spoils_that_occurrence_only():
    assert found("Puma", "His Ford Puma was full of PUMA shoes", exclude="Ford Puma") == ["PUMA"]


def test_each_of_many_keywords_is_found():
    matcher = Matcher([Keyword(name=f"brand{number} pro") for number in range(2000)])
    hits = matcher.search(Tokens("Brand7 Pro beats brand1999-pro and brand12"), "en")
    assert list(hits) == ["brand7 pro", "brand1999 pro"]


@pytest.mark.parametrize("name", ["", " ", "?!", "x" * 101])
def test_refuses_a_keyword_that_cannot_be_sought(name):
    with pytest.raises(ValidationError):
        Keyword(name=name)


@given(st.text(st.characters(categories=["Lu", "Ll", "Nd"]), min_size=1), st.text(max_size=20))
def test_a_keyword_is_found_in_itself(start, rest):
    name = Keyword(name=start[:20] + rest).name
    assert found(name, f"({name})")


@given(st.text(alphabet='ab A.!?\n。"', max_size=60))
def test_sentences_cover_the_text(text):
    assert "".join(text[start:end] for start, end in sentence_spans(text)) == text


def test_an_abbreviation_ends_no_sentence():
    first, second = "Dr. Smith met J. Doe at H&M. ", "adidas paid 3.5 million."
    assert sentence_spans(first + second) == [(0, len(first)), (len(first), len(first + second))]
